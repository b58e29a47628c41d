package spec

import (
	"bytes"
	"encoding/json"
	"slices"
)

// Object is a JSON object that keeps the order of its keys, as authors and models see it.
type Object []Member

// Member is one key of an Object. Its value is nil, a bool, number, string, []any or Object.
type Member struct {
	Key   string
	Value any
}

// Lookup returns the value under a key.
func (o Object) Lookup(key string) (any, bool) {
	for _, member := range o {
		if member.Key == key {
			return member.Value, true
		}
	}
	return nil, false
}

// Get returns the value under a key, or nil.
func (o Object) Get(key string) any {
	value, _ := o.Lookup(key)
	return value
}

// Text returns the string under a key, or "".
func (o Object) Text(key string) string {
	text, _ := o.Get(key).(string)
	return text
}

// With returns a copy in which the key has the value.
func (o Object) With(key string, value any) Object {
	copied := slices.Clone(o)
	for i := range copied {
		if copied[i].Key == key {
			copied[i].Value = value
			return copied
		}
	}
	return append(copied, Member{key, value})
}

// MarshalJSON writes the keys in order.
func (o Object) MarshalJSON() ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	out.WriteByte('{')
	for i, member := range o {
		if i > 0 {
			out.WriteByte(',')
		}
		if err := encoder.Encode(member.Key); err != nil {
			return nil, err
		}
		out.WriteByte(':')
		if err := encoder.Encode(member.Value); err != nil {
			return nil, err
		}
	}
	out.WriteByte('}')
	return out.Bytes(), nil
}
