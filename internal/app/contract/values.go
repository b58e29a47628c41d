package contract

import (
	"cmp"
	"fmt"
	"slices"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/python/hints"
	"toolkit/spec"
)

// compare finds the changes to what the parameter or field at a path accepts.
func (s *schemaDiff) compare(path string, old, now spec.Object) (found findings) {
	difference := textDiff(s.old.resolve(old).Text("description"), s.now.resolve(now).Text("description"))
	if difference != "" && s.old.knowsDescription(path, old) && s.now.knowsDescription(path, now) {
		found.add(Patch, "the description of %s changed%s", path, difference)
	}
	if !hasReference(old) && !hasReference(now) {
		return append(found, s.compareValues(path, old, now)...)
	}
	pair := string(jsondata.Encode([]any{old, now}))
	if _, isKnown := s.compared[pair]; !isKnown {
		s.compared[pair] = nil
		s.compared[pair] = s.compareValues(path, old, now).distinct()
	}
	return append(found, s.compared[pair]...)
}

func (s *schemaDiff) compareValues(path string, old, now spec.Object) (found findings) {
	if len(old) == 0 && len(now) == 0 {
		return found
	}
	before, after := s.old.accepted(old), s.now.accepted(now)
	if s.isUnknown(!before.isAnything(), !after.isAnything()) {
		return found
	}
	if before.marks() != after.marks() {
		found.add(None, "%s changed, and cannot be read (%s)", path, cmp.Or(after.marks(), before.marks()))
		if before.hasUnknownMember() || after.hasUnknownMember() {
			return found
		}
	} else if len(after.unread) > 0 {
		s.noteUnread(path, after)
	}
	if s.isResult {
		return slices.Concat(found, compareResultValues(path, before, after), s.compareResultForms(path, before, after))
	}
	lostTypes, gainedTypes := before.typesNotIn(after), after.typesNotIn(before)
	lost, gained := before.valuesNotIn(after), after.valuesNotIn(before)
	gainedNonNull := len(gained) > 0 && !slices.Equal(gained, []any{nil})
	switch {
	case lostTypes && (gainedTypes || gainedNonNull), gainedTypes && len(lost) > 0:
		found.add(Major, "the type of %s changed from %s to %s", path, before, after)
	case lostTypes:
		found.add(Major, "%s narrowed from %s to %s", path, before, after)
	case gainedTypes:
		found.add(Minor, "%s widened from %s to %s", path, before, after)
	default:
		if len(lost) > 0 {
			found.add(Major, "%s no longer takes %s", path, formatValues(lost...))
		}
		if len(gained) > 0 {
			found.add(Minor, "%s now also takes %s", path, formatValues(gained...))
		}
	}
	return append(found, s.compareAlternatives(path, before, after)...)
}

func (s *schemaDiff) noteUnread(path string, a accepted) {
	if part := fmt.Sprintf("%s (%s)", path, a.marks()); !slices.Contains(s.unread, part) {
		s.unread = append(s.unread, part)
	}
	s.hasOwnUnread = s.hasOwnUnread ||
		slices.ContainsFunc(a.unread, func(member spec.Object) bool { return member.Get(hints.Unresolved) != nil })
}

// knowsDescription is false if a description may be missing only because reading could not settle it.
func (s side) knowsDescription(path string, schema spec.Object) bool {
	isUnknown := func(p spec.Param) bool { return p.Name == path && p.DescriptionUnknown }
	return schema.Text("description") != "" || !s.isPartial && !s.isTerse && !slices.ContainsFunc(s.params, isUnknown)
}

func (s *schemaDiff) compareSameType(path string, old, now spec.Object) findings {
	found := s.compareBounds(path, old, now)
	if old.Text("type") != now.Text("type") {
		return found
	}
	switch old.Text("type") {
	case "object":
		if s.isResult {
			return append(found, s.compareResultFields(path, old, now)...)
		}
		found = append(found, s.compareObjects(path, old, now)...)
	case "array":
		before, _ := old.Get("prefixItems").([]any)
		after, _ := now.Get("prefixItems").([]any)
		for i := range max(len(before), len(after)) {
			found = append(found, s.compare(fmt.Sprintf("%s[%d]", path, i), itemAt(old, before, i), itemAt(now, after, i))...)
		}
		if len(before)+len(after) == 0 || old.Get("maxItems") == nil && now.Get("maxItems") == nil {
			found = append(found, s.compare(path+"[]", schemaOf(old.Get("items")), schemaOf(now.Get("items")))...)
		}
	}
	return found
}

func itemAt(list spec.Object, fixed []any, i int) spec.Object {
	if i < len(fixed) {
		return schemaOf(fixed[i])
	}
	return schemaOf(list.Get("items"))
}
