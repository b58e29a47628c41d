package toolname

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"toolkit/spec"
)

var tools = []*spec.Tool{
	{Name: "Get Weather", ModelName: "GetWeather", Location: spec.Location{
		File: "sky/forecast_tool.py",
	}, Symbol: "WeatherTool"},
	{Name: "get_time", ModelName: "get_time", Location: spec.Location{File: "clock.py"}, Symbol: "Clock.now"},
	{Name: "set/alarm", ModelName: "set_alarm", Location: spec.Location{File: "clock.py"}, Symbol: "Clock.alarm"},
}

func TestFindReference(t *testing.T) {
	for reference, want := range map[string]string{
		"get_time": "get_time", "GET-WEATHER": "Get Weather", "set_alarm": "set/alarm", "now": "get_time",
		"WeatherTool": "Get Weather", "forecast": "Get Weather", "time": "get_time",
		"./sky/forecast_tool.py": "Get Weather", "clock.py:Clock.alarm": "set/alarm",
	} {
		if tool, err := FindReference(tools, reference); err != nil || tool.Name != want {
			t.Errorf("%s: got %v, %v", reference, tool, err)
		}
	}
}

func TestAnUnclearNameListsTheCandidates(t *testing.T) {
	for reference, want := range map[string]string{
		"get":            "FILE.py:SYMBOL:\n  Get Weather  (sky/forecast_tool.py:WeatherTool)\n  get_time  (",
		"clock.py:Clock": "FILE.py:SYMBOL:\n  get_time  (clock.py:Clock.now)\n  set/alarm  (",
		"get_tme":        `there is no tool "get_tme"; did you mean get_time?`,
		"calendar":       "there is no tool \"calendar\"\nThe tools are:\n  Get Weather",
		"clock.py:Clo":   "there is no tool at clock.py:Clo\n",
	} {
		if _, err := FindReference(tools, reference); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", reference, err)
		}
	}
	_, err := Find(slices.Repeat(tools, 8), "calendar")
	if !strings.HasSuffix(fmt.Sprint(err), "\n  and 4 more; see toolkit list") {
		t.Errorf("got %v", err)
	}
}

func TestFilter(t *testing.T) {
	for _, c := range []struct{ include, exclude, want string }{
		{"", "", "Get Weather, get_time, set/alarm"},
		{"s*/alarm weather", "", "Get Weather, set/alarm"},
		{"clock.py", "set?alarm", "get_time"},
		{"", "Get*", "get_time, set/alarm"},
		{"", "*", "--exclude leaves no tool"},
		{"", "delete_*", `--exclude: there is no tool "delete_*"`},
	} {
		kept, err := Filter{strings.Fields(c.include), strings.Fields(c.exclude)}.Apply(tools)
		var names []string
		for _, tool := range kept {
			names = append(names, tool.Name)
		}
		got := strings.Join(names, ", ")
		if err != nil {
			got, _, _ = strings.Cut(err.Error(), "\n")
		}
		if got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
