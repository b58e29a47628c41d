package git

import "strings"

// Refs maps full names, and HEAD, to what they point at.
type Refs map[string]Ref

// Ref is the object that a ref names, and the commit behind it. They differ only for an annotated tag.
type Ref struct{ Object, Commit string }

// HasTag takes a tag's short name.
func (r Refs) HasTag(tag string) bool { return r["refs/tags/"+tag] != Ref{} }

// add records one line of a ref listing, in which NAME^{} is the commit behind a tag.
func (r Refs) add(name, hash string) {
	name, isPeeled := strings.CutSuffix(name, "^{}")
	ref := r[name]
	if isPeeled || ref.Commit == "" {
		ref.Commit = hash
	}
	if !isPeeled {
		ref.Object = hash
	}
	r[name] = ref
}

func parseRefs(listing string) Refs {
	refs := Refs{}
	for line := range strings.Lines(listing) {
		if fields := strings.Fields(line); len(fields) == 2 {
			refs.add(fields[1], fields[0])
		}
	}
	return refs
}
