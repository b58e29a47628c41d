package testsuite

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"toolkit/internal/exec"
)

// transportErrors are the HTTP clients' bases for a timeout and a refused connection alike.
var transportErrors = []string{
	"httpx.TransportError", "httpx2.TransportError", "requests.RequestException", "aiohttp.ClientError",
}

// valueErrors come from using a value that is not as the code assumed.
var valueErrors = []string{"KeyError", "IndexError", "TypeError", "AttributeError"}

// adviseOn gives the narrowest fix for an exception that left a tool. A handler around the whole tool would pass every
// drill too, and hide its bugs.
func adviseOn(evidence exec.Evidence, expected []string) string {
	exception := evidence.Exception
	if len(exception.Classes) == 0 || evidence.Place.File == "" {
		return "Return an error that tells the model what went wrong and what to try."
	}
	class, isBuiltIn := strings.CutPrefix(exception.Classes[0], builtinsPrefix)
	if exception.OwnClass != "" || exception.Deliberate && !isBuiltIn {
		class = cmp.Or(exception.OwnClass, class)
		return fmt.Sprintf("If raising %s is how the toolkit reports a failure, say so in toolkit.yaml:\n"+
			"  test:\n    expected_errors: [%s]", class, strings.Join(append(slices.Clone(expected), class), ", "))
	}
	report := "Say what went wrong and what to try: return that, or raise a class of your own from test.expected_errors."
	if len(expected) > 0 {
		report = "Raise " + expected[0] + " there, and say what went wrong and what to try."
	}
	line := fmt.Sprintf("line %d of %s", evidence.Place.Line, path.Base(evidence.Place.File))
	switch {
	case exception.Deliberate:
		return fmt.Sprintf("A bug could raise %s too, so replace it at %s.\n%s", class, line, report)
	case slices.Contains(valueErrors, class):
		return fmt.Sprintf("Check the value before %s uses it, or catch %s around that line alone.\n%s", line, class, report)
	}
	for _, base := range transportErrors {
		if class != base && slices.Contains(exception.Classes, base) {
			class += ", or its base " + base + ","
		}
	}
	return fmt.Sprintf("Catch %s around %s alone.\n%s", class, line, report)
}
