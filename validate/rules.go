package validate

import (
	"cmp"
	"strings"
)

// rule is a value: it reports and never prints, and says nothing of what is unresolved.
type rule struct {
	name     string
	severity Severity
	// cost and fix are shown under each finding.
	cost, fix string
	check     func(*pass)
}

func (r *rule) inFamily(name string) bool {
	return r.name == name || strings.HasPrefix(r.name, name+"-")
}

// configuredSeverity lets the rule's own setting win over its family's.
func (r *rule) configuredSeverity(settings map[string]string) Severity {
	family, _, _ := strings.Cut(r.name, "-")
	return Severity(cmp.Or(settings[r.name], settings[family], string(r.severity)))
}

var rules = []*rule{
	syntaxError, sourceLimit,
	nameInvalid, nameDuplicate, nameVague, nameShadowsModule,
	descriptionMissing, descriptionVague,
	parameterUndescribed,
	configUndeclared, mockInvalid, toolUnimplemented,
	openmanusTutorialAPI, openmanusRegistration,
}
