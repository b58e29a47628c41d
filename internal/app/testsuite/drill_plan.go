package testsuite

import (
	"fmt"
	"maps"
	"net/http"
	"slices"

	"toolkit/internal/data/schematext"
	"toolkit/internal/exec"
	"toolkit/spec"
)

// The names of drills are public: manifests exempt them by name.
const (
	missingConfig  = "missing-config"
	nullOptional   = "null-optional"
	numberAsString = "number-as-string"
	emptyString    = "empty-string"
	socketRefused  = "socket-refused"
	madeUpValues   = "made-up-values"
	// These only warn.
	noSuccess    = "no-success"
	nextPage     = "next-page"
	broadQuery   = "broad-query"
	falseSuccess = "false-success"
	wrongEffect  = "effect"
)

func answering(status int, contentType, body string, headers ...string) exec.Fault {
	response := spec.MockResponse{Status: status, Headers: http.Header{"Content-Type": {contentType}}, Body: []byte(body)}
	for pair := range slices.Chunk(headers, 2) {
		response.Headers.Set(pair[0], pair[1])
	}
	return exec.Fault{Response: response}
}

var httpFaults = []struct {
	name, situation string
	fault           exec.Fault
}{
	{"http-timeout", "meets a timeout", exec.Fault{Timeout: true}},
	{"http-refused", "meets a refused connection", exec.Fault{Refused: true}},
	{"http-401", "gets 401 Unauthorized", answering(401,
		"application/json", `{"error":"unauthorized","message":"The credentials were not accepted."}`)},
	{"http-429", "gets 429 Too Many Requests", answering(429,
		"application/json", `{"error":"rate_limited","message":"Too many requests."}`, "Retry-After", "1")},
	{"http-500", "gets 500 Internal Server Error", answering(500, "text/plain; charset=utf-8", "Internal Server Error")},
	{"http-html", "gets 200 with an HTML body", answering(200, "text/html; charset=utf-8",
		"<!DOCTYPE html>\n<html><head><title>Maintenance</title></head><body><h1>Maintenance</h1><p>We will be back "+
			"soon.</p></body></html>\n")},
	{"http-empty-json", "gets 200 with an empty JSON object", answering(200, "application/json", "{}")},
}

// drill is one kind of fault, and the calls that meet it. The first of them to fail fails the drill.
type drill struct {
	kind, detail string
	attempts     []attempt
}

type attempt struct {
	request exec.Request
	from    *baseCall
	// situation completes "when ...".
	situation string
}

// maxPositions bounds the requests of one call that each get their turn to be the first that fails.
const maxPositions = 5

func (s *testedTool) plannedDrills() (drills []drill) {
	for _, f := range httpFaults {
		d := drill{kind: f.name}
		for i, b := range s.baseCalls {
			for spared := range min(len(b.exchanges), maxPositions) {
				a := s.baseCalls[i].attempt("its request " + f.situation)
				a.request.Drill.Fault, a.request.Drill.Spared = &f.fault, spared
				if len(b.exchanges) > 1 {
					a.situation = fmt.Sprintf("request %d of its %d %s", spared+1, len(b.exchanges), f.situation)
				}
				d.attempts = append(d.attempts, a)
			}
		}
		drills = append(drills, d)
	}
	for _, key := range s.baseCalls[0].required {
		d := drill{kind: missingConfig, detail: key}
		for i := range s.baseCalls {
			a := s.baseCalls[i].attempt(key + " is not set")
			a.request.Config = withEntry(a.request.Config, key, nil)
			d.attempts = append(d.attempts, a)
		}
		drills = append(drills, d)
	}
	for _, kind := range []string{nullOptional, numberAsString, emptyString} {
		for _, param := range s.params {
			drills = append(drills, s.mistakeDrill(kind, param))
		}
	}
	return slices.DeleteFunc(drills, func(d drill) bool { return len(d.attempts) == 0 })
}

// mistakeDrill skips a tool that makes no request. Such a tool works on files or commands, where "" can mean
// everything.
func (s *testedTool) mistakeDrill(kind string, param spec.Param) drill {
	d := drill{kind: kind, detail: param.Name}
	hasType := func(names ...string) bool {
		return slices.ContainsFunc(schematext.Alternatives(param.Schema),
			func(schema spec.Object) bool { return slices.Contains(names, schema.Text("type")) })
	}
	for i, b := range s.baseCalls {
		var value any
		switch {
		case len(b.exchanges) == 0:
			continue
		case kind == nullOptional && !param.Required:
		case kind == numberAsString && hasType("integer", "number") && !hasType("string"):
			if value = b.request.Arguments[param.Name]; value == nil {
				value = madeUp(param.Name, param.Schema, 0)
			}
			value = fmt.Sprint(value)
		case kind == emptyString && hasType("string"):
			value = ""
		default:
			continue
		}
		a := s.baseCalls[i].attempt(fmt.Sprintf("the model sends %s for %s", jsonText(value), param.Name))
		a.request.Arguments = withEntry(a.request.Arguments, param.Name, value)
		d.attempts = append(d.attempts, a)
	}
	return d
}

func withEntry[Value any](entries map[string]Value, key string, value Value) map[string]Value {
	copied := map[string]Value{}
	maps.Copy(copied, entries)
	copied[key] = value
	return copied
}
