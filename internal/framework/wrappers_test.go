package framework_test

import (
	"strings"
	"testing"

	"toolkit/internal/framework"
	"toolkit/internal/testing/readertest"
)

func TestWrappersAreJudgedByStructure(t *testing.T) {
	const inner = "    def inner(*a, **k):\n        return f(*a, **k)\n"
	for name, test := range map[string]struct{ decorator, use, want string }{
		"starred by other names": {"def d(f):\n" + inner + "    return inner", "d", "replaced bare sync"},
		"only keywords": {
			"def d(f):\n    async def w(**k):\n        return await f(**k)\n    return w", "d", "replaced bare",
		},
		"fixed parameters": {"def d(f):\n    async def w(q):\n        return await f(q)\n    return w", "d", "replaced"},
		"lambda":           {"def d(f):\n    return lambda *a: f(*a)", "d", "replaced bare sync"},
		"words in a comment": {
			"def d(f):\n    # wraps, async, __signature__\n" + inner + "    return inner", "d", "replaced bare sync",
		},
		"factory": {
			"def d(n):\n  def e(f):\n" + inner + "    return inner\n  return e", "d(3)", "replaced bare sync",
		},
		"delegate": {"def e(f):\n" + inner + "    return inner\ndef d(g):\n    return e(g)", "d", "replaced bare sync"},
		"one in each branch": {
			"def d(f):\n    if inspect.iscoroutinefunction(f):\n        async def w(*a): return await f(*a)\n" +
				"    else:\n        def w(*a): return f(*a)\n    return w", "d", "replaced bare",
		},
		"wraps under an alias": {"def d(f):\n    @keep(f)\n" + inner + "    return inner", "d", "sync"},
		"wraps as a call":      {"def d(f):\n" + inner + "    return keep(f)(inner)", "d", "sync"},
		"update_wrapper": {
			"def d(f):\n" + inner + "    functools.update_wrapper(inner, f)\n    return inner", "d", "sync",
		},
		"runs the coroutine": {
			"def d(f):\n    @keep(f)\n    def w(*a):\n        return finish(f(*a))\n    return w", "d", "",
		},
		"new signature": {
			"def d(f):\n" + inner + "    setattr(inner, '__signature__', s)\n    return inner", "d", "rewrites sync",
		},
		"only registers": {"def d(f, *args):\n    seen.append((f, *args))\n    return f", "d", ""},
		"factory that only registers": {
			"def d(*args):\n    def e(f):\n        seen[f] = args\n        return f\n    return e", "d(1)", "",
		},
		"optional arguments": {
			"def d(g=None, n=1):\n  def e(f):\n    @keep(f)\n" + inner + "    return inner\n  return e(g) if g else e",
			"d", "sync",
		},
		"optional arguments, without wraps": {
			"def d(g=None, n=1):\n  def e(f):\n" + inner + "    return inner\n  return e(g) if g else e",
			"d(n=2)", "replaced bare sync",
		},
		"wraps on either of two": {
			"def d(f):\n" + inner + "    async def other(*a): return await f(*a)\n" +
				"    w = other if is_async(f) else inner\n    return keep(f)(w)", "d", "",
		},
		"wraps of a rebound function": {"def d(f):\n    f = traced(f)\n    @keep(f)\n" + inner + "    return inner", "d", ""},
		"wraps kept in a variable": {
			"def d(f):\n    same = keep(f)\n    @same\n" + inner + "    return inner", "d", "sync",
		},
		"update_wrapper with keywords": {
			"def d(f):\n" + inner + "    functools.update_wrapper(wrapper=inner, wrapped=f)\n    return inner", "d", "sync",
		},
		"wraps around a delegate": {
			"def e(f):\n" + inner + "    return inner\ndef d(g):\n    return keep(g)(e(g))", "d", "sync",
		},
		"a delegate for each kind": {
			"def e(f):\n    @keep(f)\n" + inner + "    return inner\n" +
				"def d(g):\n    return other(g) if inspect.iscoroutinefunction(g) else e(g)", "d", "",
		},
		"options by partial": {
			"def d(f=None, **o):\n    if f is None:\n        return functools.partial(d, **o)\n    seen.append(f)\n    return f",
			"d(n=2)", "",
		},
		"options by partial, with wraps": {
			"def d(f=None, n=1):\n    if f is None:\n        return functools.partial(d, n=n)\n    @keep(f)\n" + inner +
				"    return inner", "d", "sync",
		},
		"cached": {"def d(f):\n" + inner + "    return functools.lru_cache(inner)", "d", "replaced bare sync"},
		"uses the result": {
			"def d(f):\n    @keep(f)\n    def w(*a):\n        r = f(*a)\n        log.info(r)\n        return {'r': str(r)}\n" +
				"    return w", "d", "sync",
		},
		"runs the result if it must": {
			"def d(f):\n    @keep(f)\n    def w(*a):\n        r = f(*a)\n        return finish(r) if is_pending(r) else r\n" +
				"    return w", "d", "",
		},
		"signature by __dict__": {
			"def d(f):\n" + inner + "    inner.__dict__['__signature__'] = s\n    return inner", "d", "rewrites sync",
		},
		"signature with a hint": {
			"def d(f):\n" + inner + "    inner.__signature__: S = s\n    return inner", "d", "rewrites sync",
		},
		"signature by a helper": {
			"def e(w):\n    w.__signature__ = s\ndef d(f):\n" + inner + "    e(inner)\n    return inner", "d", "rewrites sync",
		},
		"own decorator called tool": {"def tool(f):\n" + inner + "    return inner", "tool", "replaced bare sync"},
		"calls itself":              {"def d(f):\n    return d(f)", "d", ""},
		"from a library":            {"from tenacity import retry", "retry", ""},
	} {
		text := "import functools, inspect\nfrom functools import wraps as keep\n" + test.decorator +
			"\n@" + test.use + "\nasync def search(q): pass\n"
		function := readertest.Source(t, map[string]string{"a.py": text}).Modules[0].Scope().OwnFunction("search")
		found := framework.FindWrappers(function, nil)
		var got []string
		for i, is := range []bool{found.Replaced, found.RewritesSignature, found.Bare != nil, found.Sync != nil} {
			if is {
				got = append(got, []string{"replaced", "rewrites", "bare", "sync"}[i])
			}
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
		if above := framework.FindWrappers(function, function.Def.Decorators[0]); above != (framework.Wrappers{}) {
			t.Errorf("%s: the framework's own decorator counts as %+v", name, above)
		}
	}
}

func TestImportsComeFromCode(t *testing.T) {
	source := readertest.Source(t, map[string]string{"a.py": `
"""from crewai_tools import X"""
import os, langchain as chains
from mcp.server import fastmcp
from .agentica import x
`})
	for name, want := range map[string]bool{
		"langchain": true, "mcp.server.fastmcp": true, "mcp": true, "lang": false, "crewai_tools": false, "agentica": false,
	} {
		if source.Imports(name) != want {
			t.Errorf("Imports(%q) is not %v", name, want)
		}
	}
}
