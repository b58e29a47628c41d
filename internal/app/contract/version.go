package contract

import (
	"reflect"

	"toolkit/internal/framework"
)

// versionThatChangedSchema names the framework's new version, if that alone has changed the schema that is sent.
func versionThatChangedSchema(before, after framework.Tool) string {
	if before.Send == nil || after.Send == nil || !reflect.DeepEqual(before.InputSchema, after.InputSchema) {
		return ""
	}
	old, now := before.Send(), after.Send()
	if old.Version == now.Version || reflect.DeepEqual(old.Schema, now.Schema) {
		return ""
	}
	return now.Version
}
