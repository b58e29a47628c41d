// Package jsondata reads and compares JSON values, with their keys in order and their numbers' digits kept.
package jsondata

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/big"

	"toolkit/spec"
)

// Decode returns a value of the types that a spec.Member has, and false if the text is not JSON.
func Decode(text []byte) (any, bool) {
	if !json.Valid(text) {
		return nil, false
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decodeValid(decoder), true
}

func decodeValid(decoder *json.Decoder) any {
	token, _ := decoder.Token()
	switch token {
	case json.Delim('{'):
		object := spec.Object{}
		for decoder.More() {
			key, _ := decodeValid(decoder).(string)
			object = append(object, spec.Member{Key: key, Value: decodeValid(decoder)})
		}
		_, _ = decoder.Token()
		return object
	case json.Delim('['):
		items := []any{}
		for decoder.More() {
			items = append(items, decodeValid(decoder))
		}
		_, _ = decoder.Token()
		return items
	}
	return token
}

// Encode writes a value compactly, with <, > and & as they are.
func Encode(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // All that Decode and the YAML readers give can be written.
	return bytes.TrimSpace(text.Bytes())
}

// MapTexts returns a copy of a value in which each string, keys aside, is changed.
func MapTexts(value any, change func(string) string) any {
	switch v := value.(type) {
	case string:
		return change(v)
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = MapTexts(item, change)
		}
		return items
	case spec.Object:
		object := make(spec.Object, len(v))
		for i, member := range v {
			object[i] = spec.Member{Key: member.Key, Value: MapTexts(member.Value, change)}
		}
		return object
	}
	return value
}

// Map gives an object's members by key.
func Map(object spec.Object) map[string]any {
	members := make(map[string]any, len(object))
	for _, member := range object {
		members[member.Key] = member.Value
	}
	return members
}

// Difference is the first place at which a value is not what was wanted.
type Difference struct {
	// Path is as in .items[0].name, and "" for the whole value.
	Path      string
	Want, Got any
	// Missing is set if there is nothing at the path.
	Missing bool
}

// Subset lets objects have more keys than were asked for. Lists must have the same length. It returns nil for a match.
func Subset(want, got any) *Difference {
	within := func(step string, d *Difference) *Difference {
		d.Path = step + d.Path
		return d
	}
	object, isObject := got.(spec.Object)
	items, isList := got.([]any)
	switch w := want.(type) {
	case spec.Object:
		if !isObject {
			break
		}
		members := Map(object)
		for _, member := range w {
			if other, present := members[member.Key]; !present {
				return &Difference{Path: "." + member.Key, Want: member.Value, Missing: true}
			} else if d := Subset(member.Value, other); d != nil {
				return within("."+member.Key, d)
			}
		}
		return nil
	case []any:
		if !isList || len(items) != len(w) {
			break
		}
		for i := range w {
			if d := Subset(w[i], items[i]); d != nil {
				return within(fmt.Sprintf("[%d]", i), d)
			}
		}
		return nil
	default:
		if !isObject && !isList && (want == got || sameNumber(want, got)) {
			return nil
		}
	}
	return &Difference{Want: want, Got: got}
}

// Equal ignores the order of keys and the spelling of numbers.
func Equal(a, b any) bool { return Subset(a, b) == nil && Subset(b, a) == nil }

// sameNumber has the precision to tell long ids apart.
func sameNumber(a, b any) bool {
	read := func(value any) *big.Float {
		text, _ := value.(json.Number)
		number, _ := new(big.Float).SetPrec(256).SetString(string(text))
		return number
	}
	x, y := read(a), read(b)
	return x != nil && y != nil && x.Cmp(y) == 0
}
