// Package mcp holds the rules for MCP servers.
package mcp

import (
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/mcp"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/lint"
)

const serverDies = "Importing the file fails, so the server never starts."

// eachRegistration visits each place where a tool is registered. The tool is nil for one that is turned off.
func eachRegistration(p *lint.Pass, each func(mcp.Registration, *lint.Tool)) {
	tools := map[*python.Function]*lint.Tool{}
	for _, t := range p.ToolsOf(&mcp.Framework) {
		tools[t.Entry] = t
	}
	if len(tools) > 0 {
		for _, r := range lint.Cached(p, func(p *lint.Pass) []mcp.Registration { return mcp.Registrations(p.Code.Source) }) {
			each(r, tools[r.Function])
		}
	}
}

// serving is how the toolkit's servers are started.
type serving struct {
	// modules are the files that importing their tools runs.
	modules []*python.Module
	// starts are the calls of run, and overStdio those that are sure to use that transport.
	starts, overStdio []*framework.Site
	// overHTTP is set if they are started, and never over stdio.
	overHTTP bool
}

func readServing(p *lint.Pass) (s serving) {
	tools := p.ToolsOf(&mcp.Framework)
	if len(tools) == 0 {
		return s
	}
	var own []*python.Module
	for _, t := range tools {
		if t.Entry != nil {
			own = append(own, t.Entry.Scope.Module)
		}
		own = append(append(own, p.Code.Project.Module(t.File)), t.Loads...)
	}
	s.modules = python.LoadedBy(own...)
	servers := mcp.FindServers(p.Code.Source)
	usesHTTP := false
	for _, name := range []string{
		"run", "run_async", "run_stdio_async", "run_http_async", "http_app", "sse_app", "streamable_http_app",
	} {
		for _, site := range p.Code.CallsNamed(name) {
			call := site.Node.(*syntax.Call)
			method, ok := call.Func.(*syntax.Attribute)
			if !ok {
				continue
			}
			if _, isServer := servers.Of(site.Scope(), method.Value); !isServer {
				continue
			}
			written := call.Argument(0, "transport")
			transport, known := site.Scope().Eval(written).(string)
			if strings.HasPrefix(name, "run") {
				s.starts = append(s.starts, site)
			}
			if strings.Contains(name, "http") || name == "sse_app" || known && transport != "stdio" {
				usesHTTP = true
			} else if known || written == nil && call.Keyword("") == nil && call.Keyword("port") == nil {
				s.overStdio = append(s.overStdio, site)
			}
		}
	}
	// A low-level Server is given its transport.
	isTransport := framework.NamedLike("mcp.*")
	s.overStdio = append(s.overStdio, p.Code.Calls("stdio_server", isTransport)...)
	for _, name := range []string{"SseServerTransport", "StreamableHTTPSessionManager", "StreamableHTTPServerTransport"} {
		usesHTTP = usesHTTP || len(p.Code.Calls(name, isTransport)) > 0
	}
	usesHTTP = usesHTTP || len(p.Code.CallsNamed("streamable_http_app")) > 0
	s.overHTTP = usesHTTP && len(s.overStdio) == 0
	return s
}
