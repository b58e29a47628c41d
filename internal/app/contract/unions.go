package contract

import (
	"slices"

	"toolkit/internal/data/jsondata"
	"toolkit/spec"
)

// This file pairs the members of two versions of a union.

// maxPairings bounds the search for like members in one schema, which multiplies in unions within unions.
const maxPairings = 20_000

// pairing is a member of one union with the member of the other that is most like it, and what differs between them.
type pairing struct {
	// partner is -1 if no member is of a like type.
	partner int
	found   findings
}

// pair finds a partner among the others for each member. Compare takes a member and a candidate.
func (s *schemaDiff) pair(members, others []spec.Object, compare func(own, other spec.Object) findings) []pairing {
	places := map[string]int{}
	for i := 0; len(others) > 1 && i < len(others); i++ {
		places[string(jsondata.Encode(others[i]))] = i
	}
	pairings := make([]pairing, len(members))
	for i, own := range members {
		// The likeliest partner is written in the same way, or else stands in the same place.
		first := i
		if len(places) > 0 {
			if twin, has := places[string(jsondata.Encode(own))]; has {
				first = twin
			}
		}
		pairings[i] = s.bestPartner(own, others, first, compare)
	}
	return pairings
}

func (s *schemaDiff) bestPartner(
	own spec.Object, others []spec.Object, first int, compare func(own, other spec.Object) findings,
) pairing {
	best, least := pairing{partner: -1}, 0
	for offset := range others {
		i := (first + offset) % len(others)
		if !covers(others[i], own) && !covers(own, others[i]) {
			continue
		}
		if best.partner >= 0 {
			s.pairings++
			if s.pairings > maxPairings {
				break
			}
		}
		found := compare(own, others[i])
		cost := found.cost()
		if !covers(others[i], own) {
			cost += 1 << 20
		}
		if best.partner < 0 || cost < least {
			best, least = pairing{i, found}, cost
		}
		if least == 0 {
			break
		}
	}
	return best
}

// cost ranks a pairing: the more and the graver its findings, the higher.
func (f findings) cost() (cost int) {
	for _, each := range f {
		cost += 1 << (4 * each.level)
	}
	return cost
}

// compareAlternatives compares each old member of a parameter's union with the new member that is most like it.
func (s *schemaDiff) compareAlternatives(path string, before, after accepted) (found findings) {
	paired := map[int]bool{}
	compare := func(old, now spec.Object) findings { return s.compareSameType(path, old, now) }
	for _, p := range s.pair(before.types, after.types, compare) {
		if p.partner >= 0 {
			paired[p.partner] = true
		}
		found = append(found, p.found...)
	}
	if len(paired) < len(after.types) && len(after.types) > len(before.types) && !after.typesNotIn(before) {
		found.add(Minor, "%s takes a further form", path)
	}
	return found.distinct()
}

// compareResultForms compares each new member of a result's union with the old member that is most like it.
func (s *schemaDiff) compareResultForms(path string, before, after accepted) (found findings) {
	compare := func(now, old spec.Object) findings { return s.compareSameType(path, old, now) }
	pairings := s.pair(after.types, before.types, compare)
	// successors has, for each old member, the new one that is nearest to it.
	successors := map[int]int{}
	for i, p := range pairings {
		rival, isTaken := successors[p.partner]
		if p.partner >= 0 && (!isTaken || p.found.cost() < pairings[rival].found.cost()) {
			successors[p.partner] = i
		}
	}
	var orphans []spec.Object
	for i, old := range before.types {
		if _, isTaken := successors[i]; !isTaken {
			orphans = append(orphans, old)
		}
	}
	for i, p := range pairings {
		if p.partner < 0 || successors[p.partner] == i {
			found = append(found, p.found...)
			continue
		}
		// A model that has lost a field may now be nearest to a looser member, as Detail is to Summary, or to a dict.
		switch again := s.bestPartner(after.types[i], orphans, 0, compare); {
		case again.partner >= 0:
			found = append(found, again.found...)
			orphans = slices.Delete(orphans, again.partner, again.partner+1)
		case p.found.hasMajor():
			found.add(Major, "%s may now have a further form", path)
		default:
			found = append(found, p.found...)
		}
	}
	if len(orphans) > 0 && len(after.types) < len(before.types) && !before.typesNotIn(after) {
		found.add(Minor, "%s has fewer forms", path)
	}
	return found.distinct()
}
