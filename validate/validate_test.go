package validate

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"
)

var notProse = Options{Ignore: []string{"description", "parameter-undescribed", "parameter-unused", "injection-url"}}

var (
	marks = map[Severity]string{Warning: "~", Info: "?"}
	// markedAdvice are the rules whose advice the fixtures mark too.
	markedAdvice = []string{"parameter-packed", "tool-several-jobs", "code-unhandled-error", "code-raw-response"}
)

func faultyToolkits(t *testing.T) map[string]files {
	toolkits := toolkitsOfKind(t, "faults")
	maps.Copy(toolkits, toolkitsOfKind(t, "resolved"))
	return toolkits
}

func TestFaults(t *testing.T) {
	for name, toolkit := range faultyToolkits(t) {
		t.Run(name, func(t *testing.T) {
			var want, got []string
			for file, text := range toolkit {
				for i, line := range strings.Split(text, "\n") {
					if _, rules, found := strings.Cut(line, "# want: "); found && !strings.HasSuffix(file, ".fixed") {
						for rule := range strings.FieldsSeq(rules) {
							want = append(want, fmt.Sprintf("%s:%d %s", file, i+1, rule))
						}
					}
				}
			}
			report := toolkit.lint(t, notProse)
			for _, f := range report.Findings {
				if f.Severity != Info || slices.Contains(markedAdvice, f.Rule) {
					got = append(got, fmt.Sprintf("%s:%d %s%s", f.File, f.Line, marks[f.Severity], f.Rule))
				}
			}
			slices.Sort(want)
			slices.Sort(got)
			if !slices.Equal(got, want) {

				t.Errorf("missed %q and added %q in:\n%s", without(want, got), without(got, want), describe(report.Findings))
			}
		})
	}
}

func TestFixesKeepHowFilesAreSaved(t *testing.T) {
	gbk := func(text string) string {
		encoded, _ := simplifiedchinese.GBK.NewEncoder().String("# coding: gbk\n# 天气\n" + text)
		return encoded
	}
	for form, save := range map[string]func(string) string{
		"plain": func(text string) string { return text }, "GBK": gbk,
		"CRLF and mark":   func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
		"tabs":            func(text string) string { return strings.ReplaceAll(text, "    ", "\t") },
		"no last newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
	} {
		for name, toolkit := range faultyToolkits(t) {
			for file, text := range toolkit {
				if strings.Contains(file, ".py") && file != "pyproject.toml" {
					toolkit[file] = save(text)
				}
			}
			fixed := toolkit.fixed(t, notProse)
			for file, want := range toolkit {
				if source, golden := strings.CutSuffix(file, ".fixed"); golden && fixed[source] != want {
					t.Errorf("%s, %s/%s:\n%s", form, name, source, fixed[source])
				}
			}
			if again := fixed.fixed(t, notProse); fmt.Sprint(again) != fmt.Sprint(fixed) {
				t.Errorf("%s, %s: a second run changes more", form, name)
			}
		}
	}
}

func TestReportedFaults(t *testing.T) {
	toolkits, pairs := toolkitsOfKind(t, "reported"), 0
	for name, folder := range toolkits {
		var fault struct {
			File string
			Line int
		}
		if json.Unmarshal([]byte(folder["case.json"]), &fault) != nil {
			continue
		}
		pairs++
		if bad := toolkits[name+"-bad"].lint(t, Options{}); !slices.ContainsFunc(bad.Findings, func(f Finding) bool {
			return f.File == fault.File && f.Line == fault.Line && f.Severity != Info
		}) {
			t.Errorf("%s has only:\n%s", name, describe(bad.Findings))
		}
		if good := toolkits[name+"-good"].lint(t, Options{}); good.Count(Error)+good.Count(Warning) > 0 {
			t.Errorf("the twin of %s has:\n%s", name, describe(good.Findings))
		}
	}
	if pairs*3 != len(toolkits) {
		t.Errorf("%d pairs were read", pairs)
	}
}

func TestProviders(t *testing.T) {
	list := files{
		"tools.json": `[{"name": "a.b", "inputSchema": {"type": "object", "oneOf": [{}],
			"properties": {"x-y": {"const": 1}}}}]`,
	}
	for provider, want := range map[string]string{
		"openai": "name-invalid schema-root", "anthropic": "name-invalid schema-root", "bedrock": "name-invalid", "mcp": "",
		"gemini": "schema-property-name schema-gemini",
	} {
		var got []string
		for _, f := range list.lint(t, Options{
			Providers: []string{provider}, Select: []string{"name", "schema"}, Ignore: []string{"name-vague"},
		}).Findings {
			got = append(got, f.Rule)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", provider, got, want)
		}
	}
}

func TestWhatIsComputedIsNotJudged(t *testing.T) {
	toolkit := files{
		"toolkit.yaml": "format: 1\nname: x\ntools: [a.py]\n",
		"a.py": "from typing import Annotated\nfrom gettext import gettext\n" +
			"def count(words: Annotated[str, gettext('x')]):\n  data = 'x' * 2_000_000\n  return data\n" +
			"count.__doc__ = gettext('y')\n",
	}
	if report := toolkit.lint(t, Options{}); len(report.Findings) > 0 || report.Scores[0].Score != 100 {
		t.Errorf("it scores %d with:\n%s", report.Scores[0].Score, describe(report.Findings))
	}
}

func TestSecretsAreMaskedInEveryFinding(t *testing.T) {
	toolkit := files{"a.py": "def count(api_key='0a1b2c3d4e5f6a7b'): pass\ntools = [count]\n"}
	report := toolkit.lint(t, Options{})
	text := fmt.Sprintf("%+v", report.Findings)
	if len(of(report, "code-secret-hardcoded")) != 1 || regexp.MustCompile("0a1b|6a7b").MatchString(text) {
		t.Error(text)
	}
}

func scoreOf(t *testing.T, description string, options Options) int {
	t.Helper()
	text, _ := json.Marshal([]any{map[string]any{"name": "get_forecast", "description": description}})
	score, sum := files{"tools.json": string(text)}.lint(t, options).Scores[0], 0
	for _, part := range score.Parts() {
		sum += part.Points
	}
	if sum != score.Score {
		t.Errorf("the parts of %d are %v", score.Score, score.Parts())
	}
	return score.Score
}

func TestScoreRewardsContentAndNotLength(t *testing.T) {
	padding := []string{
		" This powerful tool delivers reliable results in many situations.", " Use it whenever you need it.",
		" When the moment comes, it will not let you down.", " Seasoned practitioners swear by it.", " 该工具功能强大，适用于各种场景。",
	}
	for _, base := range []string{
		"Give the week's forecast for a city", "Give the week's forecast for a city.", "查询指定城市未来七天的天气预报。",
	} {
		for _, sentence := range padding {
			if gain := scoreOf(t, base+sentence, Options{}) - scoreOf(t, base, Options{}); gain > 2 {
				t.Errorf("%q gains %d from %q", base, gain, sentence)
			}
		}
	}
	complete := scoreOf(t,
		"Forecast rain for a city. Use when planning trips, not for past dates. Returns daily millimetres.", Options{})
	vacuous := scoreOf(t, "Forecast rain for a city."+strings.Join(padding, ""), Options{})
	if complete < 75 || vacuous > 45 {
		t.Errorf("the complete one scores %d, and the padded one %d", complete, vacuous)
	}
	if scoreOf(t, "Does stuff.", Options{Ignore: []string{"description"}}) != 10 {
		t.Error("a vague description earns points")
	}
}

func TestALibraryIsNotOneToolkit(t *testing.T) {
	shelf := files{}
	for i := range 129 {
		shelf[fmt.Sprintf("a/t%d.py", i)] = fmt.Sprintf("from crewai.tools import tool\n@tool\ndef tide_%d(): pass\n", i)
	}
	for want, toolkit := range map[Severity]files{Warning: shelf, Info: shelf.with("b/t.py", shelf["a/t0.py"])} {
		if found := of(toolkit.lint(t, Options{}), "toolkit-too-large"); len(found) != 1 || found[0].Severity != want {
			t.Errorf("want one %s, got:\n%s", want, describe(found))
		}
	}
}

func TestAPrintIsNotSentToASysThatIsNotBoundYet(t *testing.T) {
	toolkit := toolkitsIn(t, "testdata/faults.txtar")["mcp-split"]
	if fixed := toolkit.fixed(t, notProse); fixed["boats.py"] != toolkit["boats.py"] {
		t.Errorf("got:\n%s", fixed["boats.py"])
	}
}

func TestABrokenProjectFileIsReportedAtItsLine(t *testing.T) {
	sample := readSamples(t)["mcp"]
	delete(sample, "requirements.txt")
	for text, line := range map[string]int{
		"[project]\rname = 'a'\r": 1, "```toml\n[project]\n```\n": 1, "[project]\nname\u00a0= 'a'\n": 2,
	} {
		alone := sample.with("pyproject.toml", text)
		for severity, toolkit := range map[Severity]files{Error: alone, Warning: alone.with("requirements.txt", "mcp")} {
			found := of(toolkit.lint(t, Options{}), "dependency-invalid")
			want := fmt.Sprintf("pyproject.toml:%d: %s: ", line, severity)
			if len(found) != 1 || !strings.HasPrefix(describe(found), want) || !strings.Contains(found[0].Message, "toml: ") {
				t.Errorf("%q: want %s, got:\n%s", text, want, describe(found))
			}
		}
	}
}

func TestALibrarysSettingsClassMayReadAnyKey(t *testing.T) {
	for base, want := range map[string]int{"ShopBaseSettings": 0, "Record": 1} {
		toolkit := files{
			"toolkit.yaml": "format: 1\nname: shop\ntools: [tools.py:price]\nconfig:\n  SHOP_REGION: {}\n",
			"tools.py":     "import shop\nclass Settings(shop." + base + "):\n    shop_region: str\ndef price(): return 1\n",
		}
		if found := of(toolkit.lint(t, Options{}), "config-unused"); len(found) != want {
			t.Errorf("%s: got:\n%s", base, describe(found))
		}
	}
}
