package syntax

import (
	"bytes"
	"errors"
	"strings"
)

// Reencode gives new text for a file in the encoding, and with the byte-order mark, that its old bytes have.
func Reencode(old []byte, text string) ([]byte, error) {
	oldText, _ := decodeSource(old)
	if mark, found := bytes.CutSuffix(old, []byte(oldText)); found && strings.Trim(string(mark), "\uFEFF") == "" {
		return append(bytes.Clone(mark), text...), nil
	}
	name, _ := declaredEncoding(oldText)
	if codec := lookupEncoding(name); codec != nil {
		if again, err := codec.NewEncoder().String(oldText); err == nil && again == string(old) {
			return codec.NewEncoder().Bytes([]byte(text))
		}
	}
	return nil, errors.New("its encoding cannot be written back unchanged; save it as UTF-8")
}
