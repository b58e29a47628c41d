package discover

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"toolkit/spec"
)

const configImports = `
import copy, enum, os, httpx, openai, sys
from typing import *
from pydantic import AliasChoices, BaseModel, Field, HttpUrl, PostgresDsn, SecretStr, v1
from pydantic_settings import BaseSettings, SettingsConfigDict
from langchain_core.utils import from_env, get_from_dict_or_env, get_from_env, secret_from_env
`

// loadTools reads t.py, whose tools are its public functions, and further files as name and text.
func loadTools(t *testing.T, source string, more ...string) *Tree {
	t.Helper()
	files := fstest.MapFS{"t.py": {Data: []byte(configImports + source)}}
	for i := 0; i < len(more); i += 2 {
		files[more[i]] = &fstest.MapFile{Data: []byte(more[i+1])}
	}
	tree, err := Load(files, "t.py")
	if err != nil || len(tree.Code.Problems()) > 0 {
		t.Fatal(source, err, tree.Code.Problems())
	}
	return tree
}

// describeKeys gives NAME, then ! if it is required, * if secret, |ALIAS, and =VALUE if it gets a placeholder.
func describeKeys(keys []spec.ConfigKey) string {
	var described []string
	for _, key := range keys {
		text := key.Name + map[bool]string{true: "!"}[key.Required] + map[bool]string{true: "*"}[key.Secret]
		for alias := range strings.FieldsSeq(key.Aliases) {
			text += "|" + alias
		}
		if key.Placeholder != "" || (key.Required || key.Secret) && !key.Fallback {
			value := strings.NewReplacer("mock-placeholder-"+key.Name, "", "mock-placeholder.test/"+key.Name, "")
			text += "=" + value.Replace(key.Placeholder)
		}
		described = append(described, text)
	}
	return strings.Join(described, " ")
}

func checkKeys(t *testing.T, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		if got := describeKeys(loadTools(t, c[0]).Config); got != c[1] {
			t.Errorf("%s\n got %q\nwant %q", c[0], got, c[1])
		}
	}
}

func TestFieldsOfSettingsClasses(t *testing.T) {
	const use = "\ndef f(): return S()"
	checkKeys(t, [][2]string{
		{"class S(BaseSettings):\n a: str\n b: int = 1\n _c: int\n d: ClassVar[int] = 1" + use, "A!= B"},
		{"class S(BaseSettings):\n model_config = SettingsConfigDict(env_prefix='x_')\n a: SecretStr" + use, "X_A!*="},
		{"class S(BaseSettings):\n model_config = {'env_prefix': 'x_', 'case_sensitive': True}\n a: int" + use, "x_a!=1"},
		{"class S(BaseSettings, env_prefix='X_'):\n a: bool\n b: str = Field(alias='BEE')" + use, "BEE!= X_A!=false"},
		{"class S(BaseSettings, env_prefix='X_', env_prefix_target='all'):\n b: str = Field(alias='C')" + use, "X_C!="},
		{"class S(BaseSettings, populate_by_name=True):\n b: str = Field(alias='C')" + use, "C!|b="},
		{"class S(BaseSettings):\n a: str = Field(validation_alias=AliasChoices('B', 'C'), alias='D')" + use, "B!|C="},
		{"class S(BaseSettings):\n a: Annotated[int, Field(validation_alias='B', gt=1024)]" + use, "B!=1025"},
		{"class S(BaseSettings):\n a: str = Field(env='IGNORED')" + use, "A!="},
		{"class B(BaseSettings, env_prefix='B_'):\n a: str\n b: str\nclass S(B):\n b: str = 'x'\n" +
			" class Config:\n  env_prefix = 'S_'" + use, "S_A!= S_B"},
		{"class S(v1.BaseSettings):\n a: str = v1.Field(..., env=['B', 'C'])\n d: Optional[str]\n e = 3\n g: str\n" +
			" class Config:\n  env_prefix = 'X_'\n  fields = {'g': {'env': 'H'}}" + use, "B!|C= H!= X_D X_E"},
		{"class D(BaseModel):\n port: int\n name: str = 'n'\nclass S(BaseSettings, env_nested_delimiter='__'):\n db: D\n" +
			" other: D | None = None" + use, "DB__NAME|db DB__PORT!|db=1 OTHER__NAME|other OTHER__PORT|other"},
		{"class D(BaseModel):\n port: int\nclass S(BaseSettings):\n db: D\n ids: list[int]" + use, `DB!={"port":1} IDS!=[1]`},
		{"class E(enum.Enum):\n A = 'dev'\nclass S(BaseSettings):\n a: E\n b: Literal['x', 'y']\n c: HttpUrl\n" +
			" d: PostgresDsn\n e: float = Field(gt=0, lt=1)" + use, "A!=dev B!=x C!=https:// D!=postgresql:// E!=0.5"},
		{"class S(BaseSettings):\n a: str\n b: str\ndef f(): S(a='given', _env_prefix='X_')", "X_B!="},
		{"class S(BaseSettings):\n a: str\n @classmethod\n def load(cls): return cls()\ndef f(): S.load()", "A!="},
		{"class S(BaseSettings):\n a: str\ndef f(): return 1", ""},
		{"class S(BaseSettings):\n a: str\ndef _get(): return S()\ns = _get()\ndef f(): return 1", "A="},
		// Another source may have the value, so live mode cannot demand it.
		{"class S(BaseSettings, env_file='prod.cfg'):\n a: str" + use, "A="},
		{"class S(BaseSettings):\n a: str\n def settings_customise_sources(cls): ..." + use, "A"},
		// An optional field gets a placeholder only if the code cannot do without it.
		{"class S(BaseSettings):\n api_key: str | None = None\n a_url: str = ''" + use, "API_KEY* A_URL"},
		{"class S(BaseSettings):\n a_url: str = ''\ndef f():\n if not S().a_url: raise Unset()", "A_URL=https://"},
		{"class S(BaseSettings):\n a: SecretStr | None = None\ndef f(): S().a.get_secret_value()", "A*="},
	})
}

func TestAComputedPrefixIsNotGuessed(t *testing.T) {
	tree := loadTools(t, "class S(BaseSettings, env_prefix=prefix()):\n a: str\ndef f(): S()")
	if len(tree.Config) > 0 || fmt.Sprint(tree.Tools[0].Unresolved) != "[config]" {
		t.Error(tree.Config, tree.Tools[0].Unresolved)
	}
}

func TestLangChainsHelpers(t *testing.T) {
	checkKeys(t, [][2]string{
		{"def f(**k): get_from_dict_or_env(k, 'a', 'A'), get_from_env('b', env_key='B', default='x')", "A!= B"},
		{"def f(**k): get_from_dict_or_env(k, ['a', 'b'], 'A', None)", "A!="},
		{"class C(BaseModel):\n a: str = Field(default_factory=from_env(['A', 'B']))\n" +
			" c: SecretStr = Field(default_factory=secret_from_env('C'))\n" +
			" d: str = Field(default_factory=from_env('D', default=None))\ndef f(): C()", "A!|B= C!*= D"},
		{"class C(BaseModel):\n a: str = Field(default_factory=from_env('A'))\ndef f(): C(a='given')", "A="},
		{"class C(BaseModel):\n a: str = Field(default_factory=from_env('A'))\ndef f(): return 1", ""},
	})
}

func TestCopiesOfTheEnvironment(t *testing.T) {
	for _, copied := range []string{
		"os.environ", "os.environ.copy()", "dict(os.environ)", "{**os.environ}", "dict(**os.environ)",
		"copy.deepcopy(os.environ)", "{k: v for k, v in os.environ.items()}", "dict(os.environ.copy())",
	} {
		const want = "A!= B_TOKEN*= C"
		checkKeys(t, [][2]string{
			{"def f():\n e = " + copied + "\n e['A'], e.get('B_TOKEN'), 'C' in e", want},
			{"E = " + copied + "\ndef f(): E['A'], E.get('B_TOKEN'), 'C' in E", want},
			{"def f(e=" + copied + "): e['A'], e.get('B_TOKEN'), 'C' in e", want},
		})
	}
	checkKeys(t, [][2]string{
		{"def f(e=None):\n if e is None: e = os.environ\n e['A']", "A!="},
		{"def f(e=None):\n e = e or os.environ\n e['A']", "A!="},
		{"def _load(name, e): return e['A']\ndef f(): _load('n', dict(os.environ))", "A!="},
		{"class C:\n def __init__(s): s.e = os.environ.copy()\n def a(s): s.e['A']\ndef f(): C().a()", "A!="},
		{"def f():\n e = {**defaults(), **os.environ}\n e['A']", "A"},
		{"def f():\n e = os.environ.copy()\n e['A'] = '1'\n run(e['A'], env=e)", ""},
		{"def f(e: dict):\n os.environ\n e['A'], e.get('B')", ""},
		{"def f():\n e = e.copy()\n os.environ\n e['A']", ""},
	})
}

func TestWhichURLsGetAPlaceholder(t *testing.T) {
	const read = "def f():\n u = os.getenv('A_URL')\n"
	for _, needed := range []string{
		read + " httpx.get(f'{u}/a')",
		read + " if not u: raise Unset()",
		read + " if u is None: return 'Error: A_URL is not set'",
		read + " if not all([u, v]): sys.exit(1)",
		read + " if u: return httpx.get(u)\n raise Unset()",
		read + " httpx.Client(base_url=u)",
		"def _label(u): return u or 'none'\n" + read + " if not u: raise Unset()\n _label(u)",
		"def _label(u): return u or 'none'\n" + read + " _label(u)\n if not u: raise Unset()",
		"def f(): httpx.get(os.getenv('A_URL', '').rstrip('/'))",
		"def f():\n if not (u := os.getenv('A_URL')): raise Unset()",
		"U = os.environ.get('A_URL')\ndef f():\n assert U",
		"def _get():\n u = os.getenv('A_URL')\n if u and v: return u, v\n return None\n" +
			"def f():\n found = _get()\n if not found: raise Unset()",
		"def _get(name): return os.getenv(name)\ndef f(): httpx.get(_get('A_URL'))",
	} {
		checkKeys(t, [][2]string{{needed, "A_URL=https://"}})
	}
	for _, optional := range []string{
		"def f(): httpx.get(os.getenv('A_URL', 'https://a.test'))",
		"def f(): httpx.get(os.getenv('A_URL') or default())",
		"def f():\n if u := os.getenv('A_URL'): httpx.post(u)\n return 1",
		"def f():\n if os.getenv('A_URL'): httpx.post(os.getenv('A_URL'))\n return 1",
		"def f():\n if 'A_URL' in os.environ: httpx.post(os.environ['A_URL'])\n return 1",
		read + " httpx.get(u or DEFAULT)",
		read + " httpx.get(u if u else DEFAULT)",
		read + " if not u: u = find()\n if not u: raise Unset()",
		read + " if not u: return search_locally()\n return httpx.get(u)",
		read + " if u: return httpx.get(u)\n return search_locally()",
		"def _connect(u):\n if not u: raise Unset()\n" + read + " if u: _connect(u)\n return 1",
		read + " openai.OpenAI(base_url=u)",
		"U = os.getenv('A_URL')\ndef f():\n if U: httpx.post(U)\n return 1",
		"def _tell():\n u = os.getenv('A_URL')\n if not u: return\n httpx.post(u)\ndef f(): _tell()",
		"def _on(): return bool(os.getenv('A_URL'))\ndef f():\n if _on(): httpx.post(os.getenv('A_URL'))\n return 1",
		"class C:\n def __init__(s, u): s.u = u or DEFAULT\ndef f(): C(os.getenv('A_URL'))",
		"class C:\n def __init__(self): self.u = os.getenv('A_URL')\n" +
			" def a(self):\n  if self.u: post(self.u)\ndef f(): C().a()",
		"C = {'u': os.getenv('A_URL')}\ndef f():\n if C['u']: httpx.post(C['u'])\n return 1",
	} {
		checkKeys(t, [][2]string{{optional, "A_URL"}})
	}
	checkKeys(t, [][2]string{
		{"def f(): connect(os.getenv('A_URL') or os.getenv('B_URL'))", "A_URL B_URL=https://"},
		{"def f(): connect(os.getenv('MONGODB_URI'), os.getenv('PROXY_URL'))", "MONGODB_URI=mongodb:// PROXY_URL"},
		// Stored mocks hold the usual placeholder of a required key.
		{"def f(): connect(os.environ['DATABASE_URL'], int(os.environ['PORT']))", "DATABASE_URL!= PORT!=1"},
	})
	tree := loadTools(t, "from c import U\ndef f():\n if U: httpx.post(U)\n return 1",
		"c.py", "import os\nU = os.getenv('A_URL')")
	if got := describeKeys(tree.Config); got != "A_URL" {
		t.Errorf("a URL that another file tests: %s", got)
	}
}

func TestAToolDoesNotGetTheKeysOfOneThatIsOnlyRegisteredBesideIt(t *testing.T) {
	tree := loadTools(t, `
def a(): return os.environ["A"]
def b(): return REGISTRY and 1
def c(): return a()
REGISTRY = [a, b, c]`)
	if got := fmt.Sprint(tree.Tools[0].Config, tree.Tools[1].Config, tree.Tools[2].Config); got != "[A] [] [A]" {
		t.Error(got)
	}
}

func TestKeysThatAServersStartUpNeeds(t *testing.T) {
	const server = `
import os
from mcp.server.fastmcp import FastMCP
from pydantic_settings import BaseSettings

class Settings(BaseSettings):
    shop_port: int

def serve(url, settings):
    if not url: raise SystemExit("no URL")
    if os.getenv("AUTH_TOKEN"): protect()
    mcp = FastMCP("shop")
    @mcp.tool()
    def a(): return os.environ["A"]
    @mcp.tool()
    def b(): return 1
    mcp.run()

if __name__ == "__main__":
    serve(os.getenv("SHOP_URL"), Settings())
`
	tree, err := Load(fstest.MapFS{"server.py": {Data: []byte(server)}})
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(describeKeys(tree.Config), tree.Tools[1].Config)
	if want := "A!= SHOP_PORT=1 SHOP_URL=https://[SHOP_PORT SHOP_URL]"; got != want {
		t.Errorf(" got %s\nwant %s", got, want)
	}
}

func TestALowLevelToolHasOnlyTheKeysOfItsBranch(t *testing.T) {
	const server = `
import os
from mcp.server import Server
from mcp.types import Tool

server = Server("shop")

@server.list_tools()
async def tools(): return [Tool(name="a", inputSchema={}), Tool(name="b", inputSchema={})]

@server.call_tool()
async def call(name, arguments):
    if name == "a": return os.environ["A"]
    if name == "b": return os.environ["B"]
`
	tree, err := Load(fstest.MapFS{"server.py": {Data: []byte(server)}})
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(tree.Tools[0].Config, tree.Tools[1].Config); got != "[A] [B]" {
		t.Error(got)
	}
}
