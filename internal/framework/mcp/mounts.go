package mcp

import (
	"cmp"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// mount is a call by which one server offers another's tools.
type mount struct {
	parent Server
	site   *framework.Site
	// prefix is nil if there is none.
	prefix python.Value
}

// maxMounts limits a chain of mounts, and so ends a cycle.
const maxMounts = 8

// findMounts indexes the mounts by the call that makes the mounted server. Of two for one server, the first counts.
func (s *Servers) findMounts(source *framework.Source) map[syntax.Node]mount {
	mounts := map[syntax.Node]mount{}
	for _, name := range []string{"import_server", "mount"} {
		for _, site := range source.CallsNamed(name) {
			call, scope := site.Node.(*syntax.Call), site.Scope()
			method, isMethod := call.Func.(*syntax.Attribute)
			child := call.Argument(0, "server")
			prefix := cmp.Or(call.Argument(1, "namespace"), call.Keyword("prefix"))
			if _, prefixFirst := scope.Eval(child).(string); prefixFirst { // in FastMCP's early versions
				child, prefix = prefix, child
			}
			if !isMethod || child == nil {
				continue
			}
			parent, _ := s.Of(scope, method.Value)
			mounted, _ := s.Of(scope, child)
			if parent.site == nil || mounted.site == nil || parent.site == mounted.site ||
				mounts[mounted.site.Node].site != nil {
				continue
			}
			m := mount{parent: parent, site: site}
			if value := scope.Eval(prefix); prefix != nil && value != (python.None{}) && value != "" {
				m.prefix = python.Opaque{Scope: scope, Expr: prefix}
				if text, known := value.(string); known {
					m.prefix = text
				}
			}
			mounts[mounted.site.Node] = m
		}
	}
	return mounts
}

// above lists the mounts from a server up to the one that clients talk to.
func above(server Server, mounts map[syntax.Node]mount) (chain []mount) {
	for server.site != nil && mounts[server.site.Node].site != nil && len(chain) < maxMounts {
		chain = append(chain, mounts[server.site.Node])
		server = chain[len(chain)-1].parent
	}
	return chain
}
