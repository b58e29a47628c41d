package runner

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/data/dotenv"
	"toolkit/runner/internal/worker"
	"toolkit/spec"
)

// maxSuspects keeps the advice readable for a server that looks up dozens of variables.
const maxSuspects = 6

// configAdvice names the variables whose absence or placeholder may be why a mocked call failed, or is "".
func (c *call) configAdvice(failure *fault.Error) string {
	if failure == nil || c.options.Live || c.request.Drill != nil || !c.mayBeForConfig(failure) {
		return ""
	}
	var advice []string
	placeholders := slices.DeleteFunc(slices.Clone(c.config.placeholders), func(name string) bool {
		return failure.Kind == fault.MockMiss || !c.isBlamed(name, failure)
	})
	if len(placeholders) > 0 {
		advice = append(advice, fmt.Sprintf("There is only a placeholder for %s; pass %s.",
			strings.Join(placeholders, ", "), setFlags(placeholders)))
	}
	names := c.unsetSuspects(failure.Message)
	shown := names[:min(len(names), maxSuspects)]
	switch {
	case len(names) == 1:
		advice = append(advice,
			fmt.Sprintf("It looked up %s, which is unset in mock mode. If it needs that, pass %s.", names[0], setFlags(names)))
	case len(names) > 1:
		list := strings.Join(shown, ", ")
		if len(names) > len(shown) {
			list += fmt.Sprintf(" and %d more", len(names)-len(shown))
		}
		advice = append(advice,
			fmt.Sprintf("It looked up %s, which are unset in mock mode. Pass those that it needs: %s", list, setFlags(shown)))
	}
	return strings.Join(advice, "\n")
}

// mayBeForConfig is false for a failure that has a known cause.
func (c *call) mayBeForConfig(failure *fault.Error) bool {
	switch failure.Kind {
	case fault.Environment, fault.Manifest, fault.Interrupted:
		return false
	case fault.MockMiss, fault.Blocked:
		request, _, _ := strings.Cut(failure.Message, "\n")
		return strings.Contains(strings.ToLower(request), "none")
	}
	return !c.result.Evidence.Rejected && (c.exception == nil || c.exception.MissingVariable == "")
}

// isBlamed reports whether a failure quotes a key's placeholder, or names the key as pydantic does.
func (c *call) isBlamed(name string, failure *fault.Error) bool {
	value := c.config.values[name]
	return strings.Contains(value, "mock-placeholder") && strings.Contains(failure.Message, value) ||
		mentions(withoutFrames(failure.Message), name)
}

// withoutFrames drops the lines of a message that show the author's code.
func withoutFrames(message string) string {
	return regexp.MustCompile(`(?m)^  \S.*:\d+.*\n?(    .*\n?)?`).ReplaceAllString(message, "")
}

func mentions(text, name string) bool {
	return regexp.MustCompile(`\b` + regexp.QuoteMeta(strings.ToValidUTF8(name, "")) + `\b`).MatchString(text)
}

// unsetSuspects picks from the variables that were looked up in vain, the likeliest first.
func (c *call) unsetSuspects(message string) []string {
	var named, likely, others []string
	for _, lookup := range c.unsetLookups() {
		isConfigLike := spec.SecretName(lookup.Name) || configLike().MatchString(lookup.Name)
		switch {
		case dotenv.IsSystemVariable(lookup.Name) && !slices.Contains(c.tool.Config, lookup.Name):
		case mentions(message, lookup.Name):
			named = append(named, lookup.Name)
		case lookup.HasDefault:
		case lookup.Package == "" && isConfigLike:
			likely = append(likely, lookup.Name)
		case lookup.Package == "":
			others = append(others, lookup.Name)
		case isFrameworkSetting().MatchString(lookup.Name):
		case lookup.Package == "botocore" && !c.wasRaisedIn(lookup.Package): // Each of its clients looks up dozens.
		case c.wasRaisedIn(lookup.Package) && isConfigLike:
			likely = append(likely, lookup.Name)
		case !lookup.OnImport && (isConfigLike || c.wasRaisedIn(lookup.Package)):
			others = append(others, lookup.Name)
		}
	}
	if len(named) > 0 {
		return named
	}
	return append(likely, others...)
}

// wasRaisedIn reports whether the call's exception, or one of its causes, started in an installed package.
func (c *call) wasRaisedIn(name string) bool {
	isFramework := slices.ContainsFunc(c.framework.Host.Modules,
		func(module string) bool { return strings.HasPrefix(module+".", name+".") })
	for e := c.exception; e != nil && !isFramework; e = e.Cause {
		if len(e.Frames) > 0 {
			_, module, _ := strings.Cut(filepath.ToSlash(e.Frames[len(e.Frames)-1].File), "-packages/")
			if module == name+".py" || strings.HasPrefix(module, name+"/") {
				return true
			}
		}
	}
	return false
}

// unsetLookups adds the keys that the source reads from a copy of the environment, where no lookup can be seen.
func (c *call) unsetLookups() (lookups []worker.Lookup) {
	isCopied := false
	for _, lookup := range c.unset {
		if lookup.Name == "*" {
			isCopied = lookup.Package == ""
		} else {
			lookups = append(lookups, lookup)
		}
	}
	for _, key := range c.config.keys {
		isSeen := slices.ContainsFunc(lookups, func(lookup worker.Lookup) bool { return key.IsNamed(lookup.Name) })
		isSet := c.config.values[key.Name] != "" || givenAs(key, c.config.values) != ""
		if isCopied && !isSeen && !isSet && slices.Contains(c.tool.Config, key.Name) {
			lookups = append(lookups, worker.Lookup{Name: key.Name, HasDefault: key.FallbackText != ""})
		}
	}
	return lookups
}

// configLike matches the names of credentials and addresses. A library's other variables tune the library.
var configLike = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|_)(URL|URI|DSN|HOSTS?|ENDPOINT|CREDENTIALS|USER(NAME)?|EMAIL|ACCOUNT|REGION|` +
		`PROJECT|(KEY|CLIENT|TENANT)_ID|SID)$`)
})

// isFrameworkSetting matches what frameworks and the libraries under them look up on every run.
var isFrameworkSetting = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^_?(FASTMCP|MCP|LANGCHAIN|LANGSMITH|LANGGRAPH|LANGFUSE|CREWAI|AGENTICA|OTEL|PYDANTIC|` +
		`LITELLM|CHROMA|POSTHOG|SENTRY|LOGFIRE|HF|HUGGINGFACE|SUDO|WEBSOCKETS|DOCKET)_`)
})

// setFlags writes the flags that give the keys values.
func setFlags(names []string) string {
	flags := make([]string, len(names))
	for i, name := range names {
		flags[i] = "--set " + shell.Quote(name+"=VALUE")
	}
	return strings.Join(flags, " ")
}
