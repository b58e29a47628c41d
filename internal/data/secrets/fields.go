package secrets

import (
	"slices"
	"strings"
)

// field is a named place in a document.
type field struct {
	parent *field
	// name is what a placeholder is called after. Written is the name just before the value, if that is another.
	name, written string
	folded        string
	kind          kind
	// isInherited marks a kind that is that of an object further up.
	isInherited bool
	isRedacted  bool
	// inErrors marks what lies below "errors", where a field's name leads to a complaint about it.
	inErrors bool
}

// judgedName is what is worked out once for each name.
type judgedName struct {
	folded string
	kind   kind
	// isPath marks a name such as customer.phone or customer[phone].
	isPath bool
}

func isPathSeparator(r rune) bool { return r == '.' || r == '[' || r == ']' }

func (s *scanner) judge(name string) judgedName {
	judged, isKnown := s.names[name]
	if isKnown || len(name) > 2*maxName {
		return judged
	}
	judged = judgedName{fold(name), kindOf(name), strings.ContainsFunc(name, isPathSeparator)}
	// Keys may be ids, and then have no end.
	if len(s.names) >= 1<<14 {
		clear(s.names)
	}
	s.names[strings.Clone(name)] = judged
	return judged
}

// enter gives the field of a name within another, which may be nil.
func (s *scanner) enter(parent *field, name string) field {
	judged := s.judge(name)
	if !judged.isPath {
		return s.child(parent, name, judged)
	}
	f := s.child(parent, "", judgedName{})
	for step := range strings.FieldsFuncSeq(name, isPathSeparator) {
		if lengthWhile(step, isDigit) == len(step) {
			continue
		}
		if f.name != "" {
			outer := f
			parent = &outer
		}
		f = s.child(parent, step, s.judge(step))
	}
	// In text, a.b may as well be a file or a module, so only the whole name says what it holds.
	f.kind, f.isInherited = judged.kind, false
	return f
}

func (s *scanner) child(parent *field, name string, judged judgedName) field {
	f := field{parent: parent, name: name, folded: judged.folded, kind: judged.kind, inErrors: judged.folded == "errors"}
	if parent != nil {
		f.isRedacted, f.inErrors = parent.isRedacted, f.inErrors || parent.inErrors
		if f.folded == "token" && isOneOf(parent.folded, cursorWords) {
			f.kind = descriptive
		}
		if parent.kind >= possible && (f.kind == ordinary || f.kind == inURLs) {
			f.kind, f.isInherited = inheritedKind(parent, f.folded), true
			if isOneOf(f.folded, valueNames) {
				f.name, f.written = parent.name, name
			}
		}
	}
	f.isRedacted = f.isRedacted || slices.ContainsFunc(s.redact, f.endsWith)
	return f
}

const valueNames = " value values text plain plaintext current new old s n "

// inheritedKind is that of a member, with a name that says nothing, of an object that is named as a credential.
func inheritedKind(parent *field, folded string) kind {
	switch {
	case isOneOf(folded, " default example examples const "):
		return possible
	case parent.kind >= authorization:
		return likely
	case parent.kind >= certain || isOneOf(folded, valueNames):
		return parent.kind
	case parent.kind == likely && (strings.Contains(parent.folded, "cred") || isOneOf(folded, " key access refresh ")):
		return likely
	case parent.kind == likely:
		return possible
	}
	return ordinary
}

// endsWith reports whether the field and those above it have the folded names of a path.
func (f field) endsWith(path []string) bool {
	at := &f
	for _, step := range slices.Backward(path) {
		for at != nil && at.name == "" {
			at = at.parent
		}
		if at == nil || at.folded != step {
			return false
		}
		at = at.parent
	}
	return true
}

// pair collects the two halves of {"name": N, "value": V}, which may come in either order.
type pair struct {
	name, value string
	// written is the name of the half that holds the value.
	written string
	from    source
	// isJWK marks a JSON Web Key, whose private parts have names that say nothing by themselves.
	isJWK   bool
	private []string
}

func (p *pair) note(folded, value string, from source) {
	switch folded {
	case "name", "key", "parameterkey", "header", "field":
		p.name = value
	case "value", "content", "parametervalue", "stringvalue":
		p.value, p.written, p.from = value, folded, from
	case "kty":
		p.isJWK = true
	case "d", "p", "q", "dp", "dq", "qi", "k":
		if !IsShort(value) && len(p.private) < 8 {
			p.private = append(p.private, value)
		}
	}
}

// finish reports the value of a pair under its name.
func (s *scanner) finish(p pair, parent *field) {
	for i := 0; p.isJWK && i < len(p.private); i++ {
		s.visitor.LearnSecret("jwk", p.private[i])
	}
	if p.name == "" || p.value == "" {
		return
	}
	f := s.enter(parent, p.name)
	f.written = p.written
	s.visitor.field(f, p.value, p.from)
}
