package toolargs

import (
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"toolkit/internal/base/fault"
	"toolkit/internal/data/jsondata"
	"toolkit/spec"
)

func toolOf(t *testing.T, properties string) *spec.Tool {
	decoded, isJSON := jsondata.Decode([]byte(properties))
	if !isJSON {
		t.Fatalf("%s is not JSON", properties)
	}
	tool := &spec.Tool{Name: "forecast"}
	for _, property := range decoded.(spec.Object) {
		tool.Params = append(tool.Params, spec.Param{Name: property.Key, Schema: property.Value.(spec.Object)})
	}
	return tool
}

const forecast = `{"city_name": {"type": "string"}, "max_days": {"type": "integer"}, "max_wind": {"type": "number"},
	"hourly": {"type": "boolean"}, "tags": {"type": "array", "items": {"type": "string"}}, "from_": {},
	"units": {"enum": ["metric", 1]}, "zip": {"type": ["integer", "string"]}, "timeout": {"default": 1.5}}`

func ownFlags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.StringP("format", "f", "", "")
	flags.String("timeout", "", "")
	flags.Bool("live", false, "")
	return flags
}

func TestFlagsBecomeArguments(t *testing.T) {
	for _, c := range []struct{ line, arguments, ours, note string }{
		{line: "--city-name Oslo --max_days=007", arguments: `{"city_name":"Oslo","max_days":7}`},
		{line: "--max-days 12345678901234567890", arguments: `{"max_days":12345678901234567890}`},
		{line: "--max-wind -1.5 --hourly", arguments: `{"hourly":true,"max_wind":-1.5}`},
		{line: "--hourly False --units 1", arguments: `{"hourly":false,"units":1}`},
		{line: `--hourly --tags a --tags ["b","c"]`, arguments: `{"hourly":true,"tags":["a","b","c"]}`},
		{line: `--from {"a":1} --city-name [1]`, arguments: `{"city_name":"[1]","from_":{"a":1}}`},
		{line: "--zip 02134", arguments: `{"zip":"02134"}`},
		{line: "--zip 2134", arguments: `{"zip":2134}`},
		{line: "--city Oslo", arguments: `{"city_name":"Oslo"}`, note: "--city was taken as --city-name"},
		{line: "--live -f json --format=text --hourly", arguments: `{"hourly":true}`, ours: "--live -f json --format=text"},
		{line: "-- --timeout 2", arguments: `{"timeout":2}`},
		{
			line: "--timeout 2", arguments: `{"timeout":2}`,
			note: "--timeout went to the tool; put toolkit's own --timeout before the tool's name",
		},
	} {
		parsed, err := Parse(toolOf(t, forecast), ownFlags(), strings.Fields(c.line))
		if err != nil || string(jsondata.Encode(parsed.Arguments)) != c.arguments ||
			strings.Join(parsed.Ours, " ") != c.ours || strings.Join(parsed.Notes, "\n") != c.note {
			t.Errorf("%s: got %+v, %v", c.line, parsed, err)
		}
	}
}

func TestAMistakeIsExplainedAndOurFlagsAreStillRead(t *testing.T) {
	for line, want := range map[string]string{
		"Oslo":                 `"Oslo" is not a flag; forecast takes --city-name <string>, `,
		"--max 1":              "--max could be --max-days or --max-wind",
		"--no-hourly":          "unknown flag --no-hourly; write --hourly=false",
		"--hourley":            "unknown flag --hourley; did you mean --hourly?",
		"--formt":              "unknown flag --formt; did you mean --format?",
		"--something-else":     "unknown flag --something-else; forecast takes ",
		"--city-name":          "--city-name needs a value: --city-name <string>",
		"--city-name --hourly": "--city-name needs a value",
		"--max-days 1.5":       `--max-days must be an integer, not "1.5"`,
		"--max-wind NaN":       `--max-wind must be a number, not "NaN"`,
		"--units kelvin":       `--units must be one of metric, 1, not "kelvin"`,
		"--tags [a]":           `--tags must be a list of string, not "[a]"`,
		"--zip 1 --zip 2":      "--zip is given twice, and takes one value",
	} {
		parsed, err := Parse(toolOf(t, forecast), ownFlags(), strings.Fields(line+" --live"))
		if err == nil || fault.Of(err).Kind != fault.Usage || !strings.HasPrefix(err.Error(), want) ||
			!slices.Equal(parsed.Ours, []string{"--live"}) {
			t.Errorf("%s: got %+v, %v", line, parsed, err)
		}
	}
}

func TestAnUnknownFlagGoesToKwargsAsText(t *testing.T) {
	tool := &spec.Tool{InputSchema: spec.Object{{Key: "additionalProperties", Value: true}}}
	parsed, err := Parse(tool, ownFlags(), []string{"--page-size", "5"})
	if err != nil || parsed.Arguments["page_size"] != "5" || len(parsed.Notes) != 1 {
		t.Errorf("got %+v, %v", parsed, err)
	}
}
