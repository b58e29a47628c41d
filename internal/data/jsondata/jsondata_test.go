package jsondata

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func decode(t *testing.T, text string) any {
	t.Helper()
	value, isJSON := Decode([]byte(text))
	if !isJSON {
		t.Fatalf("%s is not JSON", text)
	}
	return value
}

func TestOrderAndDigitsSurviveARoundTrip(t *testing.T) {
	for _, text := range []string{`{"z":1.50,"a":[12345678901234567890,{},[]],"<":"&"}`, `null`, `"天"`, `[true]`} {
		if got := Encode(decode(t, text)); string(got) != text {
			t.Errorf("%s became %s", text, got)
		}
	}
	for _, text := range []string{"", "{", "1 2", "{'a': 1}", "NaN"} {
		if _, isJSON := Decode([]byte(text)); isJSON {
			t.Errorf("%q was read", text)
		}
	}
}

func TestSubsetNamesTheFirstDifference(t *testing.T) {
	for _, c := range []struct{ want, got, difference string }{
		{`{"a": 1}`, `{"b": 2, "a": 1.0}`, ""},
		{`{"a": [{"b": 1}]}`, `{"a": [{"b": 2}]}`, ".a[0].b 1 2 false"},
		{`{"a": null}`, `{}`, ".a null null true"},
		{`[1]`, `[1, 2]`, " [1] [1,2] false"},
		{`{}`, `[]`, " {} [] false"},
		{`[]`, `null`, " [] null false"},
		{`1`, `"1"`, ` 1 "1" false`},
		{`9007199254740993`, `9007199254740992`, " 9007199254740993 9007199254740992 false"},
	} {
		difference := ""
		if d := Subset(decode(t, c.want), decode(t, c.got)); d != nil {
			difference = fmt.Sprintf("%s %s %s %v", d.Path, Encode(d.Want), Encode(d.Got), d.Missing)
		}
		if difference != c.difference {
			t.Errorf("%s in %s: got %q, want %q", c.want, c.got, difference, c.difference)
		}
	}
}

func TestEqualIgnoresOnlyOrderAndSpelling(t *testing.T) {
	value := decode(t, `{"a": 100, "b": 2}`)
	if !Equal(value, decode(t, `{"b": 2, "a": 1e2}`)) || Equal(decode(t, `{"a": 100}`), value) {
		t.Error("the comparison is wrong")
	}
}

func TestMapTextsLeavesKeysAndTheOriginalAlone(t *testing.T) {
	const text = `{"a":["b",1,{"c":"d"}]}`
	value := decode(t, text)
	got := Encode(MapTexts(value, strings.ToUpper))
	if string(got) != `{"a":["B",1,{"c":"D"}]}` || string(Encode(value)) != text {
		t.Errorf("got %s from %s", got, Encode(value))
	}
}

func FuzzDecodeAgreesWithTheStandardLibrary(f *testing.F) {
	for _, text := range []string{
		` { "a" : [ 1 , -2e3 , [ ] , { } ] ,	"\u0061\"" : null }`, `["1",1,"1",true,false,"\\","\ud800"]`, "\"\xff\"", `7 `,
	} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		read := func(text []byte) (value any) {
			decoder := json.NewDecoder(bytes.NewReader(text))
			decoder.UseNumber()
			_ = decoder.Decode(&value)
			return value
		}
		if value, isJSON := Decode(text); isJSON && !reflect.DeepEqual(read(Encode(value)), read(text)) {
			t.Errorf("%s became %s", text, Encode(value))
		}
	})
}

func TestAListOfSmallNumbersTakesOneSlotForEach(t *testing.T) {
	text := []byte("[" + strings.Repeat("1,", 100_000) + "1]")
	if count := testing.AllocsPerRun(1, func() { Decode(text) }); count > 20 {
		t.Errorf("it took %v allocations", count)
	}
}
