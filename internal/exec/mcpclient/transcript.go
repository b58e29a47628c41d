package mcpclient

import (
	"bytes"
	"sync"

	"toolkit/internal/base/bounded"
	"toolkit/internal/data/jsondata"
	"toolkit/spec"
)

// transcript keeps what a server sends in answer to one request. The SDK's own decoding loses the order
// of parameters and the digits of large numbers, and gives up on a whole result for one odd field.
type transcript struct {
	mutex sync.Mutex
	// text is nil while nothing is kept.
	text []byte
}

func (t *transcript) Write(data []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.text != nil && len(t.text) < maxMessage {
		t.text = append(t.text, data...)
	}
	return len(data), nil
}

// add takes a whole message, which may span lines.
func (t *transcript) add(message []byte) {
	_, _ = t.Write(append(bytes.ReplaceAll(message, []byte("\n"), []byte(" ")), '\n'))
}

func (t *transcript) start() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.text = []byte{}
}

// result stops recording, and finds the JSON-RPC result that has a key. Where there is none, it falls back on what
// the SDK decoded.
func (t *transcript) result(key string, decoded any, err error) (spec.Object, error) {
	t.mutex.Lock()
	text := t.text
	t.text = nil
	t.mutex.Unlock()
	for line := range bytes.Lines(text) {
		if bounded.CheckJSON(line, bounded.MaxValues) != nil {
			continue // The transport has refused it, and err says so.
		}
		message, _ := jsondata.Decode(line)
		// A result that asks a question is followed by the real one.
		result := objectOf(objectOf(message).Get("result"))
		if result.Get(key) != nil && result.Get("inputRequests") == nil {
			return result, nil
		}
	}
	if err != nil {
		return nil, err
	}
	result, _ := jsondata.Decode(jsondata.Encode(decoded))
	return objectOf(result), nil
}

func objectOf(value any) spec.Object {
	object, _ := value.(spec.Object)
	return object
}

// listOf takes a lone value for a list of one.
func listOf(value any) []any {
	if list, isList := value.([]any); isList || value == nil {
		return list
	}
	return []any{value}
}
