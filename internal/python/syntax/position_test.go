package syntax

import (
	"strings"
	"testing"
)

func TestColumnsOnALongLine(t *testing.T) {
	file := &File{Text: "é\r\n" + strings.Repeat("a天", 3000) + "\n"}
	for pairs := range 3000 {
		if line, column := file.Position(4 + 4*pairs); line != 2 || column != 2*pairs+1 {
			t.Fatalf("after %d pairs: %d:%d", pairs, line, column)
		}
	}
	if file.Line(1) != "é" || len(file.Line(2)) != 12000 || file.Line(3) != "" {
		t.Error("the lines are cut wrongly")
	}
}
