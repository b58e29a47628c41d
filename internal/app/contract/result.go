package contract

import (
	"strings"

	"toolkit/internal/data/schematext"
	"toolkit/internal/framework"
	"toolkit/internal/python/hints"
	"toolkit/spec"
)

// This file has what differs for a result. Its reader relies on what it was promised, so the levels are the other way
// round: a wider type breaks it, and a narrower one does not.

const resultPath = "result"

func compareResults(old, now framework.Result) (found findings) {
	s := newSchemaDiff(side{root: old.Schema, isTerse: now.IsWritten && !old.IsWritten},
		side{root: now.Schema, isTerse: old.IsWritten && !now.IsWritten})
	s.isResult = true
	before, wasWrapped := unwrap(old, now)
	after, isWrapped := unwrap(now, old)
	wasDeclared, isDeclared := isDeclared(before), isDeclared(after)
	switch {
	case !wasDeclared && !isDeclared:
	case hints.IsUnread(before) && !isDeclared, hints.IsUnread(after) && !wasDeclared:
		found.add(None, "the declared type of its result changed, and one of the two cannot be read")
	case !isDeclared:
		found.add(Major, "its result no longer has a declared type")
	case !wasDeclared:
		found.add(Minor, "its result now has a declared type")
	default:
		found = s.compare(resultPath, before, after)
		// A narrower type breaks a client too, if the server then moves it into or out of its wrapper.
		switch {
		case found.hasMajor():
		case wasWrapped == true && isWrapped == false:
			found.add(Major, `its server no longer wraps its result in {"result": ...}`)
		case wasWrapped == false && isWrapped == true:
			found.add(Major, `its server now wraps its result in {"result": ...}`)
		case wasWrapped != nil && isWrapped == nil && !old.IsWritten && !hints.IsUnread(after):
			found.add(Major, "its server no longer sends its result as structured content")
		}
	}
	return append(found, s.doubts()...)
}

func isDeclared(schema spec.Object) bool {
	return len(schema.Without("title", "description", "$schema")) > 0
}

// unwrap gives the schema of the value itself, and true, false or nil as in framework.WrappedKeyword. A server's own
// schema is unwrapped only to be compared with a hint.
func unwrap(result, other framework.Result) (schema spec.Object, isWrapped any) {
	if !result.IsWritten {
		return result.Schema.Without(framework.WrappedKeyword), result.Schema.Get(framework.WrappedKeyword)
	}
	properties := objectOf(result.Schema.Get("properties"))
	if other.Schema.Get(framework.WrappedKeyword) == true && len(properties) == 1 && properties[0].Key == "result" {
		return schemaOf(properties[0].Value), true
	}
	return result.Schema, false
}

// compareResultValues judges the types and choices at a path.
func compareResultValues(path string, before, after accepted) (found findings) {
	lostTypes, gainedTypes := before.typesNotIn(after), after.typesNotIn(before)
	lost, gained := before.valuesNotIn(after), after.valuesNotIn(before)
	switch {
	case gainedTypes && (lostTypes || len(lost) > 0), lostTypes && len(gained) > 0:
		found.add(Major, "the type of %s changed from %s to %s", path, before, after)
	case gainedTypes:
		found.add(Major, "%s widened from %s to %s", path, before, after)
	case lostTypes:
		found.add(Minor, "%s narrowed from %s to %s", path, before, after)
	default:
		if len(gained) > 0 {
			found.add(Major, "%s may now be %s", path, formatValues(gained...))
		}
		if len(lost) > 0 {
			found.add(Minor, "%s is no longer ever %s", path, formatValues(lost...))
		}
	}
	return found
}

func (s *schemaDiff) compareResultFields(path string, old, now spec.Object) (found findings) {
	before, after := objectOf(old.Get("properties")), objectOf(now.Get("properties"))
	wasRequired, isRequired := schematext.Required(old), schematext.Required(now)
	removed, added := without(before, after), without(after, before)
	// The field may be in the part that was not read.
	if now.Get(hints.Unresolved) != nil || now.Get(hints.External) != nil && markOf(now) != markOf(old) {
		removed = nil
	}
	if len(removed) == 1 && len(added) == 1 && equalJSON(typeOf(removed[0].Value), typeOf(added[0].Value)) {
		found.add(Major, "the field %s.%s was renamed to %s", path, removed[0].Key, added[0].Key)
		removed, added = nil, nil
	}
	for _, gone := range removed {
		found.add(Major, "the field %s.%s was removed", path, gone.Key)
	}
	others := objectOf(old.Get("additionalProperties"))
	for _, arrived := range added {
		found.add(Minor, "the field %s.%s is new", path, arrived.Key)
		if len(others) > 0 { // Its key was one of a mapping's.
			found = append(found, s.compare(path+"."+arrived.Key, others, schemaOf(arrived.Value))...)
		}
	}
	for _, kept := range after {
		earlier, isShared := before.Lookup(kept.Key)
		if !isShared {
			continue
		}
		field := path + "." + kept.Key
		if wasRequired[kept.Key] && !isRequired[kept.Key] {
			found.add(Major, "the field %s is now optional", field)
		} else if isRequired[kept.Key] && !wasRequired[kept.Key] {
			found.add(Minor, "the field %s is now always present", field)
		}
		found = append(found, s.compare(field, schemaOf(earlier), schemaOf(kept.Value))...)
	}
	promised, _ := old.Get("required").([]any)
	for _, item := range promised {
		if name, isText := item.(string); isText && before.Get(name) == nil && !isRequired[name] {
			found.add(Major, "the field %s.%s is now optional", path, name)
		}
	}
	switch wasOpen, isOpen := hasFurtherKeys(path, old), hasFurtherKeys(path, now); {
	case wasOpen && isOpen:
		found = append(found, s.compare(path+".*", others, objectOf(now.Get("additionalProperties")))...)
	case isOpen:
		found.add(Minor, "%s may now have further keys", path)
	case wasOpen:
		found.add(Minor, "%s no longer has keys other than those it names", path)
	}
	return found
}

// typeOf is a field's schema without what follows from its name.
func typeOf(schema any) spec.Object { return objectOf(schema).Without("title", "description") }

// markOf says why a schema could not be read, or is "".
func markOf(schema spec.Object) string {
	return strings.TrimSpace(schema.Text(hints.External) + " " + schema.Text(hints.Unresolved))
}
