package prose

import (
	"strings"
	"testing"
)

func TestVagueness(t *testing.T) {
	for want, descriptions := range map[string][]string{
		"says nothing": {"Does stuff.", "A useful tool that handles things.", "A powerful, flexible solution for " +
			"many different scenarios.", "一个非常强大好用的工具"},
		"only repeats": {"Gets weather.", "This tool gets the weather data"},
		"too short":    {"Sky report", "获取天气信息", "这是一个工具", "发送邮件"},
		"placeholder":  {"TODO", "TODO: describe the forecast tool", "_summary_", "...", "待补充"},
		"": {
			"Get the weather in a city.", "Add two numbers.", "Todo items due today, by project.", "Get the system time.",
			"Get the weather. Use this when the user asks for it.", "查询指定城市的实时天气",
			"Погода", "Liefert Wettervorhersage", "天気を取得",
		},
	} {
		for _, description := range descriptions {
			if got := Read(description, "get_weather").Vague; !strings.Contains(got, want) || want == "" && got != "" {
				t.Errorf("%q: got %q, want %q", description, got, want)
			}
		}
	}
}

func TestCues(t *testing.T) {
	for want, sentences := range map[Cues][]string{
		{}: {"Data comes from the national office.", "Use it when needed.", "Use it whenever you need it.", "当前时间以北京为准。"},
		{When: true}: {
			"Use this when the user asks what they need to do.", "Call this when you are done.",
			"Required before calling get_route.",
			"In case a trip is planned, call this.", "遇到出行类问题请优先选择本工具。",
			"Call this before planning a picnic.", "Handy for questions about umbrellas.",
			"Reach for it if someone wonders what to wear.",
			"Best suited to trip planning.", "When to use:\n- the user mentions rain", "当用户询问是否下雨时使用。", "适用于出行规划。",
		},
		{
			Boundary: true,
		}: {"Do not use it when the user asks for history.", "Not suitable for marine forecasts.",
			"For tides, use next_tide.", "不支持海外城市。"},
		{
			Returns: true,
		}: {"Returns an error when the city is unknown.", "You get back degrees Celsius.", "Returns a number.",
			"记录不存在时返回错误。", "返回摄氏温度。"},
	} {
		for _, sentence := range sentences {
			if got := Read("Give the forecast for a city. "+sentence, "forecast").Likely; got != want {
				t.Errorf("%q: got %+v", sentence, got)
			}
		}
	}
}

func TestOtherLanguagesAreNotJudged(t *testing.T) {
	for _, description := range []string{
		"Liefert die Wettervorhersage für eine Stadt.", "Devuelve el clima actual de una ciudad.",
		"Donne la météo pour une ville.",
		"指定した都市の天気を取得します。", "Mencari cuaca untuk kota yang dipilih.", "Возвращает погоду в городе по API.",
	} {
		if reading := Read(description, "weather"); reading.Judged || reading.Vague != "" {
			t.Errorf("%q: %+v", description, reading)
		}
	}
}

func TestJobs(t *testing.T) {
	for description, want := range map[string]int{
		"Gets the weather, sends an email and books a flight.":            3,
		"Fetch a page, extract its text and return a summary.":            0,
		"List orders with the order date, report name and upload status.": 0,
	} {
		if got := Read(description, "x").Jobs; len(got) != want {
			t.Errorf("%q: %v", description, got)
		}
	}
}

func TestAlike(t *testing.T) {
	const cue = " Use it when the user plans a long journey abroad."
	for pair, want := range map[[2]string]bool{
		{"Search the timetable.", "Look up the timetable."}:                  true,
		{"Convert Celsius to Fahrenheit.", "Convert Fahrenheit to Celsius."}: false,
		{"List flights to an airport.", "List flights from an airport."}:     false,
		{"Compile a C file.", "Compile a C++ file."}:                         false,
		{"Create a booking.", "Delete a booking."}:                           false,
	} {
		if Alike(Read(pair[0]+cue, "a"), Read(pair[1]+cue, "b")) != want {
			t.Errorf("%q: want %v", pair, want)
		}
	}
}

func TestValues(t *testing.T) {
	for description, want := range map[string]string{
		"Either celsius or fahrenheit.": "celsius fahrenheit", "Valid values: 1d, 5d": "1d 5d",
		"Priority (low/medium/high).": "low medium high",
		"Format: json | csv":          "json csv", "Branch, usually 'main' or 'master'.": "", "Ticker ('AAPL', 'MSFT')": "",
		`Coins: "BTC", "ETH"; stocks: "IBM"`:   "",
		"Due (YYYY-MM-DD or description)":      "",
		"Start time (HH:MM:SS or seconds).":    "",
		"A question that takes 'yes' or 'no'.": "",
		"A date (yyyy/mm/dd)":                  "", "Format: 'city|country|date'": "", "lat,lon": "",
	} {
		if got := strings.Join(Choices(description), " "); got != want {
			t.Errorf("%q has the choices %q", description, got)
		}
	}
	for description, want := range map[string]bool{
		"Format: 'city|country|date'": true, "lat,lon": true, "用逗号分隔的标签": true, "A JSON string with keys a and b.": true,
		"MAC address, colon-separated.": false, "A city, such as Paris,FR.": false,
	} {
		if IsPacked(description) != want {
			t.Errorf("%q: want packed to be %v", description, want)
		}
	}
}

func TestNoWordHasTwoKinds(t *testing.T) {
	seen := map[string]bool{}
	for word := range strings.FieldsSeq(emptyWords + " " + abstractWords + " " + praisingWords) {
		if seen[word] {
			t.Errorf("%q is listed twice", word)
		}
		seen[word] = true
	}
}
