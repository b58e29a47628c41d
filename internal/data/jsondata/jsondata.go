// Package jsondata reads and compares JSON values, with their keys in order and their numbers' digits kept.
package jsondata

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/big"

	"toolkit/spec"
)

// Encode writes a value compactly, with <, > and & as they are.
func Encode(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // All that Decode and the YAML readers give can be written.
	return bytes.TrimSpace(text.Bytes())
}

// StringLength measures the string literal, quotes included, that a piece of valid JSON starts with.
func StringLength[Text string | []byte](text Text) int {
	i := 1
	for ; text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i + 1
}

// MapTexts returns a copy of a value with change applied to each string, but not to keys.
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

// IsEmpty holds for null, false, and an empty text, list or object.
func IsEmpty(value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) == 0
	case spec.Object:
		return len(value) == 0
	}
	return value == nil || value == false || value == ""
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

// Subset compares values, and returns nil if they match. An object in got may have extra keys; a list may not have
// extra items.
func Subset(want, got any) *Difference {
	wantObject, wantsObject := want.(spec.Object)
	gotObject, isObject := got.(spec.Object)
	wantItems, wantsList := want.([]any)
	gotItems, isList := got.([]any)
	switch {
	case wantsObject && isObject:
		members := Map(gotObject)
		for _, member := range wantObject {
			value, isPresent := members[member.Key]
			if !isPresent {
				return &Difference{Path: "." + member.Key, Want: member.Value, Missing: true}
			}
			if d := Subset(member.Value, value); d != nil {
				d.Path = "." + member.Key + d.Path
				return d
			}
		}
	case wantsList && isList && len(wantItems) == len(gotItems):
		for i := range wantItems {
			if d := Subset(wantItems[i], gotItems[i]); d != nil {
				d.Path = fmt.Sprintf("[%d]%s", i, d.Path)
				return d
			}
		}
	case isObject || isList || want != got && !sameNumber(want, got):
		return &Difference{Want: want, Got: got}
	}
	return nil
}

// Equal ignores the order of keys and the spelling of numbers.
func Equal(a, b any) bool { return Subset(a, b) == nil && Subset(b, a) == nil }

// sameNumber compares two json.Numbers with 256 bits, since float64 would take long ids for equal.
func sameNumber(a, b any) bool {
	read := func(value any) *big.Float {
		text, _ := value.(json.Number)
		number, _ := new(big.Float).SetPrec(256).SetString(string(text))
		return number
	}
	x, y := read(a), read(b)
	return x != nil && y != nil && x.Cmp(y) == 0
}
