package taint

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// Unknown stands for a part of a text that is not known, and WorkingFolder for the process's own folder.
const (
	Unknown       = "\x00"
	WorkingFolder = "\x01"
)

// AnyKey stands for an index, or for a key that is not known.
const AnyKey = "*"

// ownKey is where a dict holds its keys.
const ownKey = "\x02"

// These limits keep the work linear in the size of the code.
const (
	maxFlows = 40
	maxKeys  = 4
	maxText  = 400
	maxSteps = 6
)

// Source is a parameter, or a part of one.
type Source struct {
	Param string
	keys  keyPath
}

// Keys are the fields and items that lead from the parameter to the part.
func (s Source) Keys() []string { return s.keys.list() }

// whole takes off the indexes at the end, since a test of each character or item is a test of all.
func (s Source) whole() Source {
	for strings.HasSuffix(string(s.keys), separator+AnyKey) || strings.HasSuffix(string(s.keys), separator+ownKey) {
		s.keys = s.keys[:len(s.keys)-len(separator+AnyKey)]
	}
	return s
}

// keyPath is a list of keys that can be compared. A separator stands before each.
type keyPath string

const separator = "\x1f"

func pathOf(key string) keyPath { return keyPath(separator + key) }

func (p keyPath) list() []string { return strings.Split(string(p), separator)[1:] }

// value is what is known of an expression. Neither it nor its flows are ever changed.
type value struct {
	text  string
	flows []*flow
}

var unknown = value{text: Unknown}

// flow is one way in which a value holds the text of a parameter.
type flow struct {
	Source
	// under is where it is, if the value is a container.
	under         keyPath
	before, after string
	leads         []Source
	// safe holds the kinds for which it has been checked or escaped.
	safe Kind
	// resolved is set for a path from which ".." has been worked out.
	resolved bool
	// isVariadic is set if the parameter is *args, whose items are told apart by position.
	isVariadic bool
	// sites holds, for each kind, where it first became part of such a text.
	sites [5]Place
	steps []Step
}

func (k Kind) index() int { return bits.TrailingZeros8(uint8(k)) }

// changed gives a value whose flows are edited copies. It leaves out those for which edit returns false.
func (v value) changed(edit func(*flow) bool) value {
	result := value{text: v.text}
	for _, old := range v.flows {
		next := *old
		if edit(&next) {
			result.flows = append(result.flows, &next)
		}
	}
	return result
}

func (v value) safeFor(kinds Kind) value {
	return v.changed(func(f *flow) bool {
		f.safe |= kinds
		return f.safe&everyKind != everyKind
	})
}

func (v value) through(step Step) value {
	return v.changed(func(f *flow) bool {
		f.addSteps(step)
		return true
	})
}

// addSteps keeps the first and the last steps of a long way, with a nameless one between them.
func (f *flow) addSteps(steps ...Step) {
	f.steps = slices.Concat(f.steps, steps)
	if len(f.steps) > maxSteps {
		f.steps = slices.Replace(f.steps, maxSteps/2-1, len(f.steps)-maxSteps/2, Step{})
	}
}

// heldUnder gives a container that holds the value.
func (v value) heldUnder(key string) value {
	v.text = Unknown
	return v.changed(func(f *flow) bool {
		f.under = pathOf(key) + f.under
		return strings.Count(string(f.under), separator) <= maxKeys
	})
}

func tupleOf(items []value) value {
	held := make([]value, len(items))
	for i, item := range items {
		held[i] = item.heldUnder(strconv.Itoa(i))
	}
	return either(held...)
}

// reordered gives a value whose items may no longer be where *args had them.
func (v value) reordered() value {
	return v.changed(func(f *flow) bool {
		f.isVariadic = false
		return true
	})
}

// item gives what the value has under a key, an index or an attribute.
func (v value) item(key string) value {
	v.text = Unknown
	isIndex := key == AnyKey || strings.Trim(key, "0123456789") == ""
	return v.changed(func(f *flow) bool {
		switch {
		case f.under != "":
			first := f.under.list()[0]
			f.under = f.under[len(pathOf(first)):]
			return first == key || (first == AnyKey || key == AnyKey) && first != ownKey && key != ownKey
		case f.before+f.after != "":
			return isIndex
		case isIndex && (f.keys != "" || !f.isVariadic):
			f.keys += pathOf(AnyKey)
		default:
			f.keys += pathOf(key)
		}
		return strings.Count(string(f.keys), separator) <= maxKeys
	})
}

// either gives a value that may be any of several. Its text is the start that they share.
func either(values ...value) value {
	if len(values) == 0 {
		return unknown
	}
	result := values[0]
	for _, v := range values[1:] {
		if v.text != result.text {
			shared := 0
			for shared < min(len(v.text), len(result.text)) && v.text[shared] == result.text[shared] {
				shared++
			}
			result.text = strings.TrimSuffix(v.text[:shared], Unknown) + Unknown
		}
		for _, f := range v.flows {
			result.flows = withFlow(result.flows, f)
		}
	}
	return result
}

func withFlow(flows []*flow, f *flow) []*flow {
	isKnown := slices.ContainsFunc(flows, func(other *flow) bool {
		return other == f || other.Source == f.Source && other.under == f.under && other.safe == f.safe &&
			other.sites == f.sites && other.resolved == f.resolved && (other.before == "") == (f.before == "")
	})
	if isKnown || len(flows) >= maxFlows {
		return flows
	}
	return append(slices.Clip(flows), f)
}

// concat gives the text that some pieces make at a place.
func concat(at Place, pieces ...value) (result value) {
	var whole strings.Builder
	for _, piece := range pieces {
		whole.WriteString(piece.text)
	}
	text, start := whole.String(), 0
	var leads []Source
	for _, piece := range pieces {
		before, after := text[:start], text[start+len(piece.text):]
		for _, old := range piece.flows {
			next := *old
			next.surround(before, after, leads)
			next.noteSite(at)
			result.flows = withFlow(result.flows, &next)
		}
		if start == 0 {
			leads = piece.leads()
		}
		start += len(piece.text)
	}
	result.text = shorten(text)
	return result
}

// leads lists the parameters with which the value's text may start.
func (v value) leads() (sources []Source) {
	for _, f := range v.flows {
		if f.before == "" {
			sources = append(sources, f.Source)
		}
	}
	return sources
}

func (f *flow) surround(before, after string, leads []Source) {
	if before != "" {
		f.leads = leads
	}
	if before+after != "" {
		f.under, f.resolved = "", false
	}
	f.before, f.after = shorten(before+f.before), shorten(f.after+after)
}

func (f *flow) noteSite(at Place) {
	note := func(kind Kind, applies bool) {
		if applies && f.sites[kind.index()].Module == nil {
			f.sites[kind.index()] = at
		}
	}
	note(Shell, strings.Contains(f.before+f.after, " "))
	note(Eval, f.before+f.after != "")
	note(SQL, f.sites[SQL.index()].Module == nil && IsSQL(f.before))
	note(Path, strings.ContainsAny(f.before, `/\`))
	note(URL, strings.Contains(f.before+f.after, "/"))
}

// shorten keeps both ends of a long text.
func shorten(text string) string {
	if len(text) <= maxText {
		return text
	}
	return text[:maxText/3] + Unknown + text[len(text)-maxText/3:]
}
