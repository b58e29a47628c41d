package openapi

import (
	"regexp"
	"strings"
	"sync"
)

// This file reads paths that are written as a server's router has them, and not as OpenAPI asks.

var (
	// routerStep is as in /pets/:id and /pets/<int:id>.
	routerStep = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`/(?::([A-Za-z_]\w*)|<(?:\w+:)?([A-Za-z_]\w*)>)`)
	})
	// queryTemplate is as in /pets{?size,page}, whose parameters are declared as any others.
	queryTemplate = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{[?&][^{}]*\}`) })
	// decoratedName is as in {+name}, {name*}, {name+}, {name=files/*} and {id:[0-9]{4}}.
	decoratedName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{([+*]*)([\w.-]+)([+*]|\s*[:=](?:[^{}]|\{[^{}]*\})+)?\}`)
	})
)

// plainPath writes each parameter of a path as {name}. It also gives the names of those that may span several steps.
func plainPath(written string) (path string, spansSteps map[string]bool) {
	spansSteps = map[string]bool{}
	path = queryTemplate().ReplaceAllString(routerStep().ReplaceAllString(written, "/{$1$2}"), "")
	path = decoratedName().ReplaceAllStringFunc(path, func(placeholder string) string {
		parts := decoratedName().FindStringSubmatch(placeholder)
		prefix, name, suffix := parts[1], parts[2], parts[3]
		// With no sign of a pattern, a colon is part of the name.
		if suffix != "" && !strings.ContainsAny(suffix, `*+[\(`) {
			return placeholder
		}
		spansSteps[name] = prefix != "" || len(suffix) == 1 || strings.HasPrefix(suffix, "=") ||
			strings.HasSuffix(suffix, ".*") || strings.HasSuffix(suffix, ".+")
		return "{" + name + "}"
	})
	return path, spansSteps
}

// plainName is plainPath for the declared name of a parameter, which may have the same decoration.
func plainName(written string) string {
	path, _ := plainPath("{" + written + "}")
	if len(path) < 2 {
		return written
	}
	return path[1 : len(path)-1]
}
