package contract

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/schematext"
	"toolkit/internal/data/secrets"
	"toolkit/internal/framework"
	"toolkit/internal/python/hints"
	"toolkit/spec"
)

// finding is a change to a schema. At the level None, it is one that cannot be judged.
type finding struct {
	level   Level
	message string
	// isSteady marks a part that is unread in the same way on both sides. It may hide a change only if code changed, and
	// then only if isOwn is set, since the part is in the toolkit's own code.
	isSteady, isOwn bool
}

type findings []finding

func (f *findings) add(level Level, format string, args ...any) {
	if found := (finding{level: level, message: fmt.Sprintf(format, args...)}); !slices.Contains(*f, found) {
		*f = append(*f, found)
	}
}

func (f findings) hasMajor() bool {
	return slices.ContainsFunc(f, func(each finding) bool { return each.level == Major })
}

// distinct drops the repeats.
func (f findings) distinct() findings {
	seen := map[finding]bool{}
	return slices.DeleteFunc(slices.Clone(f), func(each finding) bool {
		isRepeat := seen[each]
		seen[each] = true
		return isRepeat
	})
}

// side is one version of a tool's schema.
type side struct {
	root   spec.Object
	params []spec.Param
	// isPartial is set if reading could not settle the schema. A missing keyword is then unknown, and not absent.
	isPartial bool
	// knowsParams is set if its parameters are known, even where their types are not.
	knowsParams bool
	// isTerse is set for a hint that is compared with a written schema, in which pydantic says more of the same type.
	isTerse bool
}

type schemaDiff struct {
	old, now side
	// isResult is set for what a tool returns, and not for what it takes.
	isResult bool
	// compared has the findings for each pair of references. They are nil while the pair is being compared, which ends
	// the work on a schema that refers to itself.
	compared map[string]findings
	// unread lists the parts that are unread in the same way on both sides. hasOwnUnread is as finding.isOwn.
	unread       []string
	hasOwnUnread bool
	// pairings counts towards maxPairings.
	pairings int
}

func newSchemaDiff(old, now side) *schemaDiff {
	return &schemaDiff{old: old, now: now, compared: map[string]findings{}}
}

// doubts says what the comparison could not do, with one finding for all the unread parts.
func (s *schemaDiff) doubts() (found findings) {
	if s.pairings > maxPairings {
		found.add(None, "its unions are too large to match in full, so some members were compared by their places")
	}
	if len(s.unread) == 0 {
		return found
	}
	const most = 3
	parts := strings.Join(s.unread[:min(most, len(s.unread))], ", ")
	if len(s.unread) > most {
		parts += fmt.Sprintf(" and %d more", len(s.unread)-most)
	}
	return append(found, finding{None, parts + " cannot be read, so a change there may be missed", true, s.hasOwnUnread})
}

func sideOf(tool framework.Tool) side {
	knowsParams := tool.Input != nil && !tool.Input.Incomplete && len(tool.Params) > 0 &&
		!slices.Contains(tool.Unresolved, "name")
	isPartial := slices.Contains(tool.Unresolved, "input_schema")
	return side{root: tool.InputSchema, params: tool.Params, isPartial: isPartial, knowsParams: knowsParams}
}

// isUnknown reports whether a keyword is missing from a side that is partial, and so cannot be compared.
func (s *schemaDiff) isUnknown(oldHasIt, newHasIt bool) bool {
	return !oldHasIt && s.old.isPartial || !newHasIt && s.now.isPartial
}

func compareSchemas(old, now framework.Tool) findings {
	s := newSchemaDiff(sideOf(old), sideOf(now))
	before := s.old.resolve(old.InputSchema).With("type", "object")
	after := s.now.resolve(now.InputSchema).With("type", "object")
	found := s.compareSameType("", before, after)
	if hints.IsUnread(before) || hints.IsUnread(after) {
		found = findings{{message: "its schema is a reference that cannot be followed"}}
	}
	return append(found, s.doubts()...)
}

func (s *schemaDiff) compareObjects(path string, old, now spec.Object) (found findings) {
	noun, prefix := "parameter", ""
	if path != "" {
		noun, prefix = "field", path+"."
	}
	before, _ := old.Get("properties").(spec.Object)
	after, _ := now.Get("properties").(spec.Object)
	wasRequired, isRequired := requiredKeys(old), requiredKeys(now)
	removed, added := without(before, after), without(after, before)
	if s.now.isPartial && (path != "" || !s.now.knowsParams) {
		removed = nil
	}
	if s.old.isPartial && (path != "" || !s.old.knowsParams) {
		added = nil
	}
	if len(removed) == 1 && len(added) == 1 &&
		schematext.Type(objectOf(removed[0].Value)) == schematext.Type(objectOf(added[0].Value)) {
		found.add(Major, "the %s %s was renamed to %s", noun, prefix+removed[0].Key, added[0].Key)
		removed, added = nil, nil
	}
	for _, gone := range removed {
		found.add(Major, "the %s %s was removed", noun, prefix+gone.Key)
	}
	for _, arrived := range added {
		if isRequired[arrived.Key] {
			found.add(Major, "the required %s %s is new", noun, prefix+arrived.Key)
		} else {
			found.add(Minor, "the optional %s %s is new", noun, prefix+arrived.Key)
		}
	}
	for _, kept := range after {
		earlier, isShared := before.Lookup(kept.Key)
		if !isShared {
			continue
		}
		if isRequired[kept.Key] && !wasRequired[kept.Key] {
			found.add(Major, "the %s %s is now required", noun, prefix+kept.Key)
		} else if wasRequired[kept.Key] && !isRequired[kept.Key] {
			found.add(Minor, "the %s %s is now optional", noun, prefix+kept.Key)
		} else {
			found = append(found, s.compareDefaults(prefix+kept.Key, objectOf(earlier), objectOf(kept.Value))...)
		}
		found = append(found, s.compare(prefix+kept.Key, schemaOf(earlier), schemaOf(kept.Value))...)
	}
	for _, name := range slices.Sorted(maps.Keys(isRequired)) {
		if after.Get(name) == nil && !wasRequired[name] && !s.old.isPartial {
			found.add(Major, "the %s %s is now required", noun, prefix+name)
		}
	}
	return append(found, s.compareAdditional(path, old, now)...)
}

// compareAdditional compares additionalProperties: the keys that an object's schema does not name.
func (s *schemaDiff) compareAdditional(path string, old, now spec.Object) (found findings) {
	isOpen := func(schema spec.Object) bool { return hasFurtherKeys(path, schema) }
	subject := cmp.Or(path, "it")
	switch {
	case isOpen(old) && isOpen(now):
		return s.compare(subject+".*", objectOf(old.Get("additionalProperties")), objectOf(now.Get("additionalProperties")))
	case s.old.isPartial || s.now.isPartial:
	case isOpen(old):
		found.add(Major, "%s no longer takes keys other than those it names", subject)
	case isOpen(now):
		found.add(Minor, "%s now takes further keys", subject)
	}
	return found
}

// hasFurtherKeys reports whether a schema invites keys that it does not name. Models send only those they are shown.
func hasFurtherKeys(path string, schema spec.Object) bool {
	others := schema.Get("additionalProperties")
	return others != false && (others != nil || path != "" && schema.Get("properties") == nil)
}

// requiredKeys lists the keys that a caller must give: those that are required and have no default.
func requiredKeys(schema spec.Object) map[string]bool {
	required := schematext.Required(schema)
	for _, property := range objectOf(schema.Get("properties")) {
		if _, hasDefault := objectOf(property.Value).Lookup("default"); hasDefault {
			delete(required, property.Key)
		}
	}
	return required
}

func objectOf(value any) spec.Object {
	object, _ := value.(spec.Object)
	return object
}

func without(members, others spec.Object) spec.Object {
	keys := jsondata.Map(others)
	return slices.DeleteFunc(slices.Clone(members), func(member spec.Member) bool {
		_, isShared := keys[member.Key]
		return isShared
	})
}

func (s *schemaDiff) compareDefaults(path string, old, now spec.Object) (found findings) {
	before, had := old.Lookup("default")
	after, has := now.Lookup("default")
	switch {
	case equalJSON(before, after) || s.isUnknown(had, has):
	case secrets.IsSecretKey(path):
		found.add(Minor, "the default of %s changed", path)
	case !has:
		found.add(Minor, "the schema no longer gives %s the default %s", path, formatValues(before))
	case !had:
		found.add(Minor, "the schema now gives %s the default %s", path, formatValues(after))
	default:
		found.add(Minor, "the default of %s changed from %s to %s", path, formatValues(before), formatValues(after))
	}
	return found
}

func equalJSON(a, b any) bool {
	x, _ := jsondata.Decode(jsondata.Encode(a))
	y, _ := jsondata.Decode(jsondata.Encode(b))
	return jsondata.Equal(x, y)
}

func formatValues(values ...any) string {
	const most = 10
	var texts []string
	for _, value := range values[:min(len(values), most)] {
		texts = append(texts, fmt.Sprintf("%.100s", jsondata.Encode(value)))
	}
	if len(values) > most {
		texts = append(texts, fmt.Sprintf("and %d more", len(values)-most))
	}
	return strings.Join(texts, ", ")
}
