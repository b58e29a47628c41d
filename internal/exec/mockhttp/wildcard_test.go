package mockhttp

import "testing"

func TestAStarInAPathIsAnyText(t *testing.T) {
	mocks := readMocks(t, `
- {request: {url: "https://api.test/sites/*"}, response: {body: site}}
- {request: {url: "https://api.test/sites/*/plots"}, response: {body: plots}}
- {request: {url: "https://api.test/sites/7/plots"}, response: {body: seven}}
- {request: {url: "https://api.test/find?q=*"}, response: {body: star}}
- {request: {}, response: {body: other}}
`)
	for target, want := range map[string]string{
		"sites/1": "site", "sites/1/plots": "plots", "sites/*/plots": "plots", "sites/7/plots": "seven",
		"sites/1/gates": "site", "sites": "other", "find?q=*": "star", "find?q=oak": "other",
	} {
		if got := string(Match(mocks, parseRequest(t, get+target)).Response.Body); got != want {
			t.Errorf("%s gets %s, want %s", target, got, want)
		}
	}
}

func TestAStandInIsForTheSamePage(t *testing.T) {
	mocks := readMocks(t, `
- {request: {url: "https://api.test/a?q=gone"}, response: {status: 404}}
- {request: {url: "https://api.test/a?q=oak&cursor=2"}, response: {body: second}}
- {request: {url: "https://api.test/a?q=oak"}, response: {body: first}}
`)
	for target, want := range map[string]string{"a?q=elm": "first", "a?q=elm&cursor=2": "second"} {
		if got := string(StandIn(mocks, parseRequest(t, get+target)).Response.Body); got != want {
			t.Errorf("%s gets %q, want %s", target, got, want)
		}
	}
}
