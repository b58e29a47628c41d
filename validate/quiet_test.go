package validate

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"toolkit/internal/data/baseline"
)

func shown(report *Report) string {
	return describe(slices.DeleteFunc(slices.Clone(report.Findings), func(f Finding) bool { return f.Severity == Info }))
}

// listOf makes a JSON list from pairs of a name and a description.
func listOf(pairs ...string) files {
	var tools []any
	for pair := range slices.Chunk(pairs, 2) {
		tools = append(tools, map[string]any{"name": pair[0], "description": pair[1]})
	}
	text, _ := json.Marshal(tools)
	return files{"tools.json": string(text)}
}

func server(tools string) files {
	return files{"server.py": "from typing import Annotated, Literal\nfrom fastmcp import FastMCP\n" +
		"from pydantic import Field\nmcp = FastMCP('x')\n" + tools}
}

func TestOnlyAnEmptyDescriptionIsAnError(t *testing.T) {
	for description, want := range map[string]Severity{
		"TODO": Error, "Does stuff.": Error, "A useful tool.": Error, "Shelves": Warning, "Shelves tool": Warning,
		"Process data.": Warning, "Lists shelves.": Warning,
		"List all shelves.": Info, "Returns information about the shelves.": Info,
		"Lists bookcases": Info, "列出书架": Info,
	} {
		found := of(listOf("list_shelves", description).lint(t, Options{}), "description-vague")
		if len(found) != 1 || found[0].Severity != want {
			t.Errorf("%q: want one %s, got:\n%s", description, want, describe(found))
		}
	}
}

func TestOnlyLookAlikesMustSayWhen(t *testing.T) {
	const first, second = "Give one order with its lines and total.", "Show the delivery state of a purchase."
	for want, lists := range map[Severity][]files{
		Warning: {
			listOf("get_order", first, "fetch_order_details", second), listOf("get_order", first, "find_order", second),
			listOf("search_orders", first, "find_order", second),
			listOf("forecast", "Get the weather for a city.", "conditions", "Retrieves a given city's weather."),
		},
		Info: {
			listOf("get_order", first, "search_orders", second), listOf("get_order", first, "get_orders", second),
			listOf("lpush", "Push a value onto the left of a list.", "rpush", "Push a value onto the right of a list."),
			listOf("sinh", "Performs hyperbolic sine on the list of input angles x, in radians.",
				"cosh", "Performs hyperbolic cosine on the list of input angles x, in radians."),
			listOf("draw_arc", "在图纸中绘制弧", "draw_circle", "在图纸中绘制圆"),
			listOf("warm", "Convert degrees Celsius to Fahrenheit.", "cool", "Convert degrees Fahrenheit to Celsius."),
		},
	} {
		for _, list := range lists {
			report := list.lint(t, Options{})
			found := of(report, "description-when")
			if len(found) != 2 || found[0].Severity != want || found[1].Severity != want || want == Info && shown(report) != "" {
				t.Errorf("%s: want %s, got:\n%s", list, want, describe(report.Findings))
			}
		}
	}
}

const labels = `@mcp.tool
def print_label(
    text: str,
    bold: bool,
    copies_count: int,
    printer_id: str,
    paper: Literal["a4", "a5"],
    font_size: int,
    due_date: Annotated[str | int, Field(title="Due")],
    session_id: str,
):
    """Print a sticky label on the office printer."""
    return str(locals())
`

func TestUndescribedParametersAreOneFinding(t *testing.T) {
	found := of(server(labels).lint(t, Options{}), "parameter-undescribed")
	const want = "server.py:12: warning: the parameters font_size, due_date and session_id of print_label are not"
	if len(found) != 1 || !strings.HasPrefix(describe(found), want) ||
		!strings.Contains(found[0].Fix, "font_size: Annotated[int, Field(") {
		t.Errorf("got %+v", found)
	}
}

func TestCommentsHideParametersOneByOne(t *testing.T) {
	const comment = "  # toolkit: ignore[parameter-undescribed]"
	source := strings.NewReplacer("bold: bool,", "bold: bool,"+comment, "font_size: int,", "font_size: int,"+comment).
		Replace(labels)
	report := server(source).lint(t, Options{})
	const want = "server.py:13: warning: the parameters due_date and session_id of print_label are not described " +
		"[parameter-undescribed]"
	if shown(report) != want || !strings.Contains(of(report, "parameter-undescribed")[0].Fix, "Annotated[str | int, F") {
		t.Errorf("got:\n%s", shown(report))
	}
	needless := strings.Replace(labels, "str(locals())", "str(locals())"+comment, 1)
	if len(of(server(needless).lint(t, Options{}), "ignore-unused")) != 1 {
		t.Error("a comment that never hid anything is not reported")
	}
}

func TestTheBaselineHoldsParametersOneByOne(t *testing.T) {
	counts := baseline.Counts{}
	for _, f := range of(server(labels).lint(t, Options{Unmerged: true}), "parameter-undescribed") {
		counts[baseline.KeyOf(f.File, f.Rule, f.Tool, f.Source)]++
	}
	report := server(labels).with(baseline.File, string(counts.Text())).lint(t, Options{})
	if shown(report) != "" || len(report.Baselined) != 1 || counts.Total() != 1 {
		t.Errorf("%d are accepted, and left is:\n%s", len(report.Baselined), shown(report))
	}
	grown := server(strings.Replace(labels, "):\n", "    margin: float,\n):\n", 1)).
		with(baseline.File, string(counts.Text()))
	if got := shown(grown.lint(t, Options{})); !strings.Contains(got, "the parameter margin of print_label has no") {
		t.Errorf("got:\n%s", got)
	}
}

func TestWhatOnlyLooksLikeAFault(t *testing.T) {
	for name, toolkit := range toolkitsOfKind(t, "quiet") {
		want := strings.TrimSpace(toolkit["want.txt"])
		if got := shown(toolkit.lint(t, Options{})); got != want {
			t.Errorf("%s has:\n%s", name, got)
		}
	}
}

func TestAHabitIsShownAFewTimes(t *testing.T) {
	var tools strings.Builder
	for i := range 12 {
		fmt.Fprintf(&tools, "@mcp.tool\ndef ring_%d(realm: str = ''):\n  'Ring bell %d.'\n  return realm\n", i, i)
	}
	report := server(tools.String()).lint(t, Options{Select: []string{"parameter-undescribed"}})
	if report.Count(Warning) != 5 || report.Count(Info) != 7 || !strings.Contains(report.Findings[4].Message, "7 more") {
		t.Errorf("got:\n%s", describe(report.Findings))
	}
	counts := baseline.Counts{}
	for _, f := range server(tools.String()).lint(t, Options{Unmerged: true}).Findings {
		if f.Severity != Info {
			counts[baseline.KeyOf(f.File, f.Rule, f.Tool, f.Source)]++
		}
	}
	mended := strings.Replace(tools.String(), "realm: str = ''", "realm: Literal['a'] = 'a'", 1)
	if got := shown(server(mended).with(baseline.File, string(counts.Text())).lint(t, Options{})); got != "" {
		t.Errorf("mending one brought out:\n%s", got)
	}
}

func TestIndentationCountsOnlyBeforePython313(t *testing.T) {
	source := "from mcp.server.fastmcp import FastMCP\nmcp = FastMCP('x')\n@mcp.tool()\ndef ring():\n" +
		"    '''Ring a bell.\n" + strings.Repeat("    Then rest.\n", 80) + "    '''\n    return 1\n"
	for python, want := range map[string]Severity{">=3.10": Warning, ">=3.13": Info} {
		project := "[project]\nname = 'x'\ndependencies = ['mcp<2']\nrequires-python = '" + python + "'\n"
		found := of(files{"server.py": source, "pyproject.toml": project}.lint(t, Options{}), "description-too-long")
		if len(found) != 1 || found[0].Severity != want {
			t.Errorf("%s: got:\n%s", python, describe(found))
		}
	}
}
