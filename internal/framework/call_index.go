package framework

import (
	"cmp"
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// callIndex finds calls by the last name of the callee. Few names are ever asked for, so sites are made only then.
type callIndex struct {
	modules []*python.Module
	// The calls of one name form a chain in links, from the latest back. Position 0 ends every chain.
	latest map[syntax.CallKey]int32
	links  []callLink
	sites  map[string][]*Site
}

type callLink struct{ module, call, previous int32 }

func newCallIndex(expected []*python.Module) callIndex {
	count := 0
	for _, module := range expected {
		count += len(module.File.Calls)
	}
	return callIndex{
		latest: make(map[syntax.CallKey]int32, count/4), links: make([]callLink, 1, count+1), sites: map[string][]*Site{},
	}
}

func (x *callIndex) add(module *python.Module) {
	for i, entry := range module.File.Calls {
		x.links = append(x.links, callLink{int32(len(x.modules)), int32(i), x.latest[entry.Key]})
		x.latest[entry.Key] = int32(len(x.links) - 1)
	}
	x.modules = append(x.modules, module)
	clear(x.sites)
}

// named lists calls in source order, with an outer call before those inside it.
func (x *callIndex) named(name string) []*Site {
	if sites, known := x.sites[name]; known {
		return sites
	}
	var links []callLink
	for i := x.latest[syntax.KeyOfCalls(name)]; i != 0; i = x.links[i].previous {
		links = append(links, x.links[i])
	}
	slices.SortFunc(links, func(a, b callLink) int {
		return cmp.Or(int(a.module-b.module), x.call(a).Start-x.call(b).Start, x.call(b).End-x.call(a).End)
	})
	var sites []*Site
	for _, link := range links {
		module, call := x.modules[link.module], x.call(link)
		site := locateCall(module, call, module.File.Body, nil)
		// The key is a hash, which another name may share.
		if site != nil && syntax.LastName(call.Func) == name {
			sites = append(sites, site)
		}
	}
	x.sites[name] = sites
	return sites
}

func (x *callIndex) call(link callLink) *syntax.Call {
	return x.modules[link.module].File.Calls[link.call].Call
}

// locateCall finds the site of a call in a body. It returns nil for a call in a decorator or a signature.
func locateCall(module *python.Module, call *syntax.Call, body []syntax.Stmt, within *Site) (site *Site) {
	i := syntax.FirstReaching(body, call.End)
	if i == len(body) {
		return nil
	}
	variable := ""
	syntax.Walk(body[i], func(node syntax.Node) bool {
		if !node.Range().Contains(call.Span) {
			return false
		}
		switch n := node.(type) {
		case *syntax.ClassDef:
			site = locateCall(module, call, n.Body, &Site{Module: module, Node: n, Within: within})
			return false
		case *syntax.FunctionDef:
			site = locateCall(module, call, n.Body, &Site{Module: module, Node: n, Within: within})
			return false
		case *syntax.Assign, *syntax.AnnAssign:
			if name, value := Assignment(n); name != nil && value == call {
				variable = name.ID
			}
		case *syntax.Call:
			if n == call {
				site = &Site{Module: module, Node: call, Variable: variable, Within: within}
			}
		}
		return site == nil
	})
	return site
}
