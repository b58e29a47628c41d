package contract

import (
	"fmt"
	"slices"

	"toolkit/internal/data/jsondata"
	"toolkit/spec"
)

// compare is about the values that one place takes.
func (s *schemas) compare(path string, old, now spec.Object) (found findings) {
	difference := textDiff(s.old.resolved(old).Text("description"), s.now.resolved(now).Text("description"))
	if difference != "" && s.describesBoth(path, old, now) {
		found.add(Patch, "the description of %s changed%s", path, difference)
	}
	if refers(old) || refers(now) {
		pair := string(jsondata.Encode([]any{old, now}))
		if s.visited[pair] {
			return found
		}
		s.visited[pair] = true
	}
	if len(old) == 0 && len(now) == 0 {
		return found
	}
	before, after := s.old.accepted(old), s.now.accepted(now)
	if before.isAnything() && s.old.isPartial || after.isAnything() && s.now.isPartial {
		return found
	}
	lostKinds, gainedKinds := before.kindsNotIn(after), after.kindsNotIn(before)
	lost, gained := before.valuesNotIn(after), after.valuesNotIn(before)
	switch {
	case lostKinds && (gainedKinds || len(gained) > 0 && !slices.Equal(gained, []any{nil})):
		found.add(Major, "the type of %s changed from %s to %s", path, before, after)
	case lostKinds:
		found.add(Major, "%s narrowed from %s to %s", path, before, after)
	case gainedKinds && len(lost) > 0:
		found.add(Major, "the type of %s changed from %s to %s", path, before, after)
	case gainedKinds:
		found.add(Minor, "%s widened from %s to %s", path, before, after)
	default:
		if len(lost) > 0 {
			found.add(Major, "%s no longer takes %s", path, spelled(lost...))
		}
		if len(gained) > 0 {
			found.add(Minor, "%s now also takes %s", path, spelled(gained...))
		}
	}
	return append(found, s.compareKinds(path, before, after)...)
}

func (s *schemas) describesBoth(path string, old, now spec.Object) bool {
	isUnknown := func(side side, schema spec.Object) bool {
		return schema.Text("description") == "" &&
			(side.isPartial ||
				slices.ContainsFunc(side.tool.Params, func(p spec.Param) bool { return p.Name == path && p.DescriptionUnknown }))
	}
	return !isUnknown(s.old, old) && !isUnknown(s.now, now)
}

// compareKinds holds each old alternative to the new one that suits it best, as among a union of models.
func (s *schemas) compareKinds(path string, before, after accepted) (found findings) {
	paired := map[int]bool{}
	for _, old := range before.kinds {
		var best findings
		chosen := -1
		for i, now := range after.kinds {
			if !covers(now, old) && !covers(old, now) {
				continue
			}
			own := s.compareAlike(path, old, now)
			if chosen < 0 || own.weight(old, now) < best.weight(old, after.kinds[chosen]) {
				best, chosen = own, i
			}
		}
		paired[chosen] = true
		for _, each := range best {
			found.add(each.level, "%s", each.message)
		}
	}
	paired[-1] = true
	if len(paired) <= len(after.kinds) && len(after.kinds) > len(before.kinds) && !after.kindsNotIn(before) {
		found.add(Minor, "%s takes a further form", path)
	}
	return found
}

func (f findings) weight(old, now spec.Object) (weight int) {
	if !covers(now, old) {
		weight = 1 << 20
	}
	for _, each := range f {
		weight += 1 << (4 * each.level)
	}
	return weight
}

func (s *schemas) compareAlike(path string, old, now spec.Object) findings {
	found := s.compareBounds(path, old, now)
	if old.Text("type") != now.Text("type") {
		return found
	}
	switch old.Text("type") {
	case "object":
		found = append(found, s.compareObjects(path, old, now)...)
	case "array":
		before, _ := old.Get("prefixItems").([]any)
		after, _ := now.Get("prefixItems").([]any)
		for i := range max(len(before), len(after)) {
			found = append(found, s.compare(fmt.Sprintf("%s[%d]", path, i), itemAt(old, before, i), itemAt(now, after, i))...)
		}
		if len(before)+len(after) == 0 || old.Get("maxItems") == nil && now.Get("maxItems") == nil {
			found = append(found, s.compare(path+"[]", objectOf(old.Get("items")), objectOf(now.Get("items")))...)
		}
	}
	return found
}

func itemAt(list spec.Object, fixed []any, i int) spec.Object {
	if i < len(fixed) {
		return objectOf(fixed[i])
	}
	return objectOf(list.Get("items"))
}
