package secrets

import "strings"

// element is an open element of XML that has others in it.
type element struct {
	tag   string
	field *field
	pair  pair
}

func isTagByte(c byte) bool { return isNameByte(c) || c == ':' }

func withoutNamespace(name string) string { return name[strings.LastIndexByte(name, ':')+1:] }

// tag reads the tag of XML or HTML at hand, with its attributes and any text that is all of its content.
func (r *reader) tag() {
	rest := r.text[r.at+1:]
	r.at++
	if strings.HasPrefix(rest, "/") {
		r.closeElement(rest[1 : 1+lengthWhile(rest[1:], isTagByte)])
		return
	}
	tag := rest[:lengthWhile(rest, isTagByte)]
	after := rest[len(tag):]
	if tag == "" || !isLetter(tag[0]) || !startsWithAny(after, " \t\r\n>") && !strings.HasPrefix(after, "/>") {
		return
	}
	r.at += len(tag)
	r.value(field{}, tag, quoted)
	parent := r.top.field
	if len(r.elements) > 0 {
		parent = r.elements[len(r.elements)-1].field
	}
	f := r.enter(parent, withoutNamespace(tag))
	attributes := r.attributes(&f)
	r.finish(attributes, parent)
	if !strings.HasPrefix(r.text[r.at:], ">") {
		return
	}
	r.at++
	if text, isLeaf := r.content(tag); isLeaf {
		if len(r.elements) > 0 {
			r.elements[len(r.elements)-1].pair.note(f.folded, text, quoted)
		}
		// XML-RPC wraps a member's value in its type, as in <value><string>.
		if len(r.elements) > 1 && parent.folded == "value" {
			r.elements[len(r.elements)-2].pair.note(parent.folded, text, quoted)
		}
		r.finish(pair{name: attributes.name, value: text, written: f.name}, parent)
		r.value(f, text, quoted)
		return
	}
	r.skipSpace()
	isVoid := isOneOf(f.folded, " input meta link br img hr ")
	if strings.HasPrefix(r.text[r.at:], "<") && !isVoid && len(r.elements) < maxOpen {
		r.elements = append(r.elements, element{tag: tag, field: &f})
	}
}

// attributes reads up to the end of a tag, or to what is no attribute.
func (r *reader) attributes(owner *field) (found pair) {
	for {
		r.skipSpace()
		start := r.at
		name := r.text[start : start+lengthWhile(r.text[start:], isTagByte)]
		rest := r.text[start+len(name):]
		var value string
		switch {
		case name == "":
			return found
		case startsWithAny(rest, " \t\r\n>"):
			r.at += len(name)
			r.value(field{}, name, quoted)
			continue
		case !strings.HasPrefix(rest, "="):
			return found
		case startsWithAny(rest[1:], `"'`):
			value = before(rest[2:], rest[1:2])
			r.at = min(start+len(name)+len(value)+len(`=""`), len(r.text))
		default:
			value = before(rest[1:], " \t\r\n>")
			r.at += len(name) + 1 + len(value)
		}
		value = unescape(value, '&')
		f := r.enter(owner, withoutNamespace(name))
		if strings.HasPrefix(name, "xmlns") {
			continue
		}
		found.note(f.folded, value, quoted)
		if f.folded == "type" && value == "password" && found.name == "" {
			found.name = value
		}
		r.value(f, value, quoted)
	}
}

// content reads the text of an element, and its end tag, if there is nothing else in it.
func (r *reader) content(tag string) (text string, isLeaf bool) {
	rest := r.text[r.at:]
	text = before(rest, "<")
	rest = rest[len(text):]
	if data, isData := strings.CutPrefix(rest, "<![CDATA["); isData {
		text, rest, _ = strings.Cut(data, "]]>")
		r.at = len(r.text) - len(rest)
		if rest = strings.TrimLeft(rest, " \t\r\n"); strings.HasPrefix(rest, "</"+tag+">") {
			r.at = len(r.text) - len(rest) + len("</>") + len(tag)
		}
		return text, true
	}
	if !strings.HasPrefix(rest, "</"+tag+">") {
		return "", false
	}
	r.at += len(text) + len("</>") + len(tag)
	return unescape(text, '&'), true
}

// closeElement also closes those within it, which HTML may leave open.
func (r *reader) closeElement(tag string) {
	for i := len(r.elements) - 1; i >= max(len(r.elements)-8, 0); i-- {
		if closed := r.elements[i]; closed.tag == tag {
			r.finish(closed.pair, closed.field.parent)
			r.elements = r.elements[:i]
			return
		}
	}
}
