package spec

import (
	"bytes"
	"cmp"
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
	var err error
	// Nested values are written here, since the encoder would validate the output of each nested MarshalJSON again.
	var write func(value any)
	write = func(value any) {
		switch v := value.(type) {
		case Object:
			out.WriteByte('{')
			for i, member := range v {
				if i > 0 {
					out.WriteByte(',')
				}
				write(member.Key)
				out.WriteByte(':')
				write(member.Value)
			}
			out.WriteByte('}')
		case []any:
			out.WriteByte('[')
			for i, item := range v {
				if i > 0 {
					out.WriteByte(',')
				}
				write(item)
			}
			out.WriteByte(']')
		default:
			err = cmp.Or(err, encoder.Encode(v))
		}
	}
	write(o)
	return out.Bytes(), err
}

// Without returns a copy that lacks the keys.
func (o Object) Without(keys ...string) Object {
	return slices.DeleteFunc(append(Object{}, o...), func(m Member) bool { return slices.Contains(keys, m.Key) })
}
