package injection

import (
	"strings"

	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/taint"
)

var URL = &lint.Rule{
	Name: "injection-url", Severity: lint.Warning,
	Finds: "A model's argument in a URL's host, or unquoted in its path, unless the tool is there to fetch any URL",
	Cost:  "A value with /, ?, # or .. in it sends the request, and its credentials, to another endpoint or host.",
	Fix:   `in a path, write urllib.parse.quote(value, safe=""); check a host against a list`,
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
 from urllib.parse import quote


 def harbour_depth(port: str) -> str:
     """Give the depth of a port's harbour. Use it when the user asks if a boat can enter."""
-    url = f"https://tides.test/ports/{port}/depth"
+    url = f"https://tides.test/ports/{quote(port, safe='')}/depth"
     return requests.get(url, timeout=10).json()["metres"]`},
	Check: eachArrival(taint.URL, judgeURL),
}

func judgeURL(a arrival) string {
	_, afterScheme, hasScheme := strings.Cut(a.Before, "://")
	if !hasScheme {
		afterScheme = a.Before
	}
	switch {
	case strings.ContainsAny(a.Before, "?# \n"):
	case afterScheme == "" && a.SendsSecret:
		return "chooses the host that a credential is sent to"
	case afterScheme == "" && (!hasScheme || !strings.HasPrefix(a.After, ".") && !strings.HasPrefix(a.After, "-")):
		// It is there to go to any address.
	case hasScheme && !strings.Contains(afterScheme, "/") && !strings.Contains(afterScheme, taint.Unknown):
		return "can change a URL's host"
	case strings.Contains(afterScheme, "/") && !a.isNamed("path", "endpoint", "route", "url", "uri"):
		return "is put unquoted into a URL's path"
	}
	return ""
}
