package apitools

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/data/openapi"
	"toolkit/spec"
)

// Verbs that tell an effect. Those that are as often nouns, such as "order" and "run", are left out.
const (
	readingVerbs = "get list retrieve return search find fetch check describe show view read query lookup download"
	writingVerbs = "create add update set send resend login logout reset enable disable save put modify insert rename " +
		"move upload submit register unregister subscribe unsubscribe activate deactivate approve reject invite assign " +
		"unassign attach detach start stop restart reboot shutdown pause resume trigger execute publish unpublish " +
		"regenerate refresh confirm unlock uninstall toggle open push share"
	destroyingVerbs = "delete remove destroy purge revoke erase wipe terminate cancel"
)

// effectOf goes by the method, unless the document owns up to more. A POST that only searches still counts as a write.
func effectOf(op *openapi.Operation, name string) string {
	isDestroying := func(word string) bool { return verbEffect(word) == spec.EffectDestructive }
	isRead := slices.Contains([]string{"GET", "HEAD", "OPTIONS", "TRACE", "QUERY"}, op.Method)
	switch {
	case op.Method == "DELETE", !isRead && slices.ContainsFunc(words.Split(name), isDestroying):
		return spec.EffectDestructive
	case !isRead:
		return spec.EffectWrite
	}
	return effectOfGet(op)
}

// effectOfGet is for the APIs that change things with a GET. Its signs are in the order in which they can be trusted.
func effectOfGet(op *openapi.Operation) string {
	action := firstWordOf(actionIn(op.Path))
	said := firstWordOf(plainText(cmp.Or(op.Summary, op.Description)))
	signs := []string{strings.TrimSuffix(said, "s"), action}
	// In an id such as GET_DeleteQueue, the method is no verb.
	signs = append(signs, words.Split(strings.TrimPrefix(op.ID, op.Method))...)
	// Where the query names the action, the method says nothing.
	if strings.Contains(strings.ToLower(op.Path), "action=") {
		return cmp.Or(verbEffect(action), spec.EffectWrite)
	}
	for _, word := range signs {
		if effect := verbEffect(word); effect != "" {
			return effect
		}
	}
	return spec.EffectRead
}

// actionIn gives the last fixed part of a path, as in /pets/delete/{id}, /pets.delete and /pets/{id}:cancel.
func actionIn(path string) string {
	path = strings.TrimRight(placeholder().ReplaceAllString(path, ""), "/.")
	for _, extension := range []string{".json", ".xml", ".php"} {
		path = strings.TrimSuffix(path, extension)
	}
	return path[strings.LastIndexAny(path, "/.:=")+1:]
}

func firstWordOf(text string) string { return append(words.Split(text), "")[0] }

// verbEffect is "" for any other word.
func verbEffect(word string) string {
	isAmong := func(verbs string) bool { return strings.Contains(" "+verbs+" ", " "+word+" ") }
	switch {
	case isAmong(readingVerbs):
		return spec.EffectRead
	case isAmong(writingVerbs):
		return spec.EffectWrite
	case isAmong(destroyingVerbs):
		return spec.EffectDestructive
	}
	return ""
}
