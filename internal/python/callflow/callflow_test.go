package callflow

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// load parses t.py, beside a library in lib.py, and returns its function f.
func load(t *testing.T, source string) *python.Function {
	t.Helper()
	const library = "import os, requests\nfetch = requests.get\ndef outside(): return os.environ['OUTSIDE']"
	files := fstest.MapFS{"t.py": {Data: []byte(source)}, "lib.py": {Data: []byte(library)}}
	module := python.NewProject(files).Module("t.py")
	if module.Err != nil {
		t.Fatalf("%s: %v", source, module.Err)
	}
	return module.Scope().OwnFunction("f")
}

func isLibrary(module *python.Module) bool { return module.Path == "lib.py" }

func mark(flag bool, word string) string {
	if flag {
		return ":" + word
	}
	return ""
}

// check compares what describe says of each source's function f.
func check(t *testing.T, header string, cases [][2]string, describe func(f *python.Function) []string) {
	t.Helper()
	for _, c := range cases {
		if got := strings.Join(describe(load(t, header+"\n"+c[0])), " "); got != c[1] {
			t.Errorf("%s\n got %q\nwant %q", c[0], got, c[1])
		}
	}
}

func TestRequestsAndWhatGuardsThem(t *testing.T) {
	check(t, "import requests, httpx, lib, contextlib", [][2]string{
		{"from requests import post as send\ndef f(): send(u)", "requests"},
		{"def f(): lib.fetch(u)", "requests"},
		{"def f(requests): requests.get(u)", ""},
		{"def f():\n s = requests.Session()\n s.get(u)", "requests.Session"},
		{"async def f():\n async with httpx.AsyncClient() as c: await c.get(u)", "httpx.AsyncClient:awaited"},
		{"def f():\n try: httpx.get(u)\n except Exception: httpx.get(v)", "httpx:guarded httpx"},
		{"def f():\n try: httpx.get(u)\n except Exception: raise", "httpx"},
		{"def f():\n try: httpx.get(u)\n except (KeyError, ValueError): pass", "httpx"},
		{"from json import JSONDecodeError as Bad\ndef f():\n try: httpx.get(u)\n except Bad: pass", "httpx"},
		{"def f():\n with contextlib.suppress(OSError): httpx.get(u)\n httpx.get(v)", "httpx:guarded httpx"},
		{"def f(): retry(lambda: httpx.get(u))", "httpx:guarded"},
		{"def f():\n def inner(): httpx.get(u)", ""},
	}, func(f *python.Function) (requests []string) {
		for _, call := range New(isLibrary).Body(f).Calls {
			if call.Client() != "" {
				requests = append(requests, call.Client()+mark(call.Guarded, "guarded")+mark(call.Awaited, "awaited"))
			}
		}
		return requests
	})
}

func TestReach(t *testing.T) {
	const catching = "def d(fn):\n def inner():\n  try: fn()\n  except OSError: pass\n return inner\n"
	check(t, "import asyncio, lib\ndef g(): pass", [][2]string{
		{"def f(): g(); f(); lib.outside()", "f g"},
		{"def f():\n g()\n try: g()\n except OSError: pass", "f g g:guarded"},
		{"class C:\n def a(me): me.b()\n def b(me): pass\ndef f(): C().a()", "f a b"},
		{"async def f(): g()", "f:loop g:loop"},
		{"async def f(): await asyncio.to_thread(g)", "f:loop g"},
		{"from asyncio import to_thread as off\nasync def f(): await off(g)", "f:loop g"},
		{catching + "@d\ndef f(): g()", "f:guarded g:guarded"},
		{"def d(fn):\n 'Logs all except secrets.'\n return fn  # no exceptions\n@d\ndef f(): g()", "f g"},
	}, func(f *python.Function) (reached []string) {
		for _, v := range New(isLibrary).Reach([]*python.Function{f}) {
			reached = append(reached, v.Function.Def.Name.ID+mark(v.Guarded, "guarded")+mark(v.OnLoop, "loop"))
		}
		return reached
	})
}

func describeReads(reads []Read) (described []string) {
	for _, r := range reads {
		described = append(described,
			r.Key+mark(r.Required, "required")+mark(r.Fallback, "or "+r.FallbackText)+mark(r.ByCall, "call"))
	}
	return described
}

func TestReadsInACall(t *testing.T) {
	const client = "class C:\n def __init__(s): os.getenv('A')\n def b(s): os.getenv('B')\n def c(s): os.getenv('C')\n"
	check(t, "import os, lib", [][2]string{
		{"from os import environ as e\ndef f(): e['A'], e.get('B', 'x'), e[name()]", "A:required B:or x :required"},
		{"def f(): os.getenv('A') or 'x', os.getenv('B') or '', os.environ['C'] or 'x'", "A:or x B C:required"},
		{"def f(): os.getenv('A') or (os.getenv('B') or 'b') or 'a'", "A:or a B:or b"},
		{"def f():\n if 'A' in os.environ: os.environ['A']", "A A"},
		{"def f():\n os.environ['A'] = '1'\n os.environ['A']\n del os.environ['B']", ""},
		{"def f():\n try: os.environ['A']\n except KeyError: pass", "A:or "},
		{"def f():\n try: os.environ['A']\n except KeyError: return 'unset'", "A"},
		{"def f():\n try: os.environ['A']\n except KeyError: raise Unset()", "A:required"},
		{"def get(k, d=None): return os.getenv(k, d)\ndef f(): get('A'), get(d='x', k='B')", "A B:or x"},
		{"K = os.getenv('A')\nunused = os.getenv('B')\ndef f(p=os.getenv('C')): return K", "C A"},
		{client + "def f(): C().b()", "A B"},
		{"def f(tool): tool.get_config('A')", "A:call"},
		{"def f(): lib.outside()", ""},
	}, func(f *python.Function) []string {
		finder := NewFinder("get_config")
		finder.Outside = isLibrary
		finder.InCall(f, nil) // An earlier search must leave nothing behind.
		return describeReads(finder.InCall(f, nil))
	})
}

func TestReadsOnImport(t *testing.T) {
	check(t, "import os\ndef f(): os.getenv('IN_CALL')", [][2]string{
		{"class C:\n a = os.environ['A']\nb = os.getenv('B')", "A:required B"},
		{"if __name__ == '__main__': os.getenv('A')\nelse: os.getenv('B')", "B"},
	}, func(f *python.Function) []string { return describeReads(NewFinder().OnImport(f.Scope.Module)) })
}

func TestSecretsThatEscapeInAURL(t *testing.T) {
	check(t, "import os, requests", [][2]string{
		{"def f(): requests.get(f'{u}?k={os.environ[\"API_KEY\"]}')", "API_KEY"},
		{"from os import getenv as env\ndef f(): requests.get(u, {'k': env('API_KEY')})", "API_KEY"},
		{"from urllib.parse import quote as q\ndef f(api_key): requests.get(u + q(api_key))", "api_key"},
		{"from requests import request as r\ndef f(api_key): r('GET', u + api_key)", "api_key"},
		{"def f(api_key):\n p = {}\n p['k'] = api_key\n requests.post(u, params=p)", "api_key"},
		{"def f(api_key): requests.get(u, headers={'k': api_key})", ""},
		{"def f(api_key):\n api_key = mask(api_key)\n requests.get(u + api_key)", ""},
		{"def g(api_key): requests.get(u + api_key)\ndef f(): f(); g(1)", "api_key api_key"},
		{"def g(api_key):\n try: requests.get(u + api_key)\n except OSError: pass\ndef f(): g(1)", ""},
	}, func(f *python.Function) (secrets []string) {
		for _, call := range New(isLibrary).Body(f).Calls {
			if request := call.Leak(); request != nil {
				secrets = append(secrets, request.SecretInURL())
			}
		}
		return secrets
	})
}

func TestWhatQuotesAnException(t *testing.T) {
	const header = "from traceback import format_exc as trace\nclass failure: pass\ndef Redact(e): pass\n" +
		"def f():\n try: pass\n except OSError as e:"
	check(t, header, [][2]string{
		{"  return f'failed: {e}'", "true"},
		{"  text = str(e)\n  return {'error': text}", "true"},
		{"  return e.request.url", "true"},
		{"  return trace()", "true"},
		{"  return failure(e)", "true"},
		{"  return Redact(e)", "false"},
		{"  return e.response.status_code", "false"},
	}, func(f *python.Function) []string {
		body := New(isLibrary).Body(f)
		handler := f.Def.Body[0].(*syntax.Try).Handlers[0]
		return []string{fmt.Sprint(body.Here(body.Returns[0].Value).Quotes("e", handler.Span))}
	})
}
