package discover

import (
	"cmp"
	"strings"

	"toolkit/internal/python/callflow"
	"toolkit/spec"
)

// evidence is what all the reads of a key say about the value that mock mode should give it.
type evidence struct {
	use callflow.Use
	// typed is a value of the type that the code takes, or "".
	typed string
	// isDirect is set if the usual placeholder is given for a direct read of the environment.
	isDirect bool
}

// weigh adds a read to the evidence on its key.
func (keys *configKeys) weigh(read callflow.Read) {
	e := keys.evidence[read.Key]
	// A secret gets its placeholder whatever its use, which takes time to follow.
	e.use = max(e.use, read.Use)
	if callflow.IsURLName(read.Key) {
		e.use = max(e.use, keys.finder.UseOf(read))
	}
	e.isDirect = e.isDirect || !read.Indirect && !read.Fallback && (read.Required || read.IsSecret())
	if read.Placeholder != callflow.Placeholder(read.Key) {
		e.typed = cmp.Or(e.typed, read.Placeholder)
	}
	keys.evidence[read.Key] = e
}

// isNeeded reports whether the code fails without a value, or takes for granted that it has one.
func isNeeded(use callflow.Use) bool { return use == callflow.Passed || use == callflow.Demanded }

// settlePlaceholder gives a key a placeholder of its own, if the usual one does not fit or would not be given.
func (keys *configKeys) settlePlaceholder(key *spec.ConfigKey) {
	e := keys.evidence[key.Name]
	getsUsual := (key.Required || key.Secret) && !key.Fallback
	switch {
	case getsUsual && (key.Declared || e.isDirect):
		key.Placeholder = e.typed // Stored mocks and cases hold the usual one.
	case getsUsual, !key.Declared && isNeeded(e.use) && !isMonitoring(key.Name):
		key.Placeholder = cmp.Or(e.typed, callflow.Placeholder(key.Name))
	}
}

// isMonitoring recognises the address of a proxy or of a service for logs, which is passed on to a library untested.
func isMonitoring(name string) bool {
	for word := range strings.SplitSeq(strings.ToUpper(name), "_") {
		switch word {
		case "PROXY", "OTEL", "OTLP", "TRACING", "TELEMETRY", "COLLECTOR":
			return true
		}
	}
	return strings.EqualFold(name, "SENTRY_DSN")
}
