package pydanticai

import (
	"testing"

	"toolkit/internal/testing/readertest"
	"toolkit/spec"
)

const opening = `
from pydantic_ai import AbstractToolset, Agent, FunctionToolset, PrefixedToolset, RunContext, Tool, ToolAnnotations
agent = Agent()
def sow(bed: int): "Sow."
def dig(ctx: RunContext[int], bed: int): "Dig."
`

func TestFormsAndGaps(t *testing.T) {
	readertest.CheckEach(t, &Framework, opening, [][2]string{
		{"def equip(agent):\n    @agent.tool\n    def hoe(ctx): ...", "hoe"},
		{"def equip(x):\n    @x.tool\n    def hoe(ctx: RunContext): ...", "hoe"},
		{"def equip(x):\n    @x.tool_plain\n    def rake(): ...", "rake"},
		{"for each in many:\n    each.tool_plain(sow)", "sow"},
		{"def equip(server):\n    @server.tool\n    def hoe(bed: int): ...", ""},
		{"class Shed(FunctionToolset[int]):\n    def fill(self):\n        @self.tool\n        def hoe(ctx): ...", "hoe"},
		{"class Own:\n    def tool(self, f): ...\nagent = Own()\n@agent.tool\ndef hoe(): ...", ""},
		{"other = Agent()\n@agent.tool_plain\n@other.tool_plain\ndef hoe(): ...", "hoe"},
		{"for function in (sow, dig):\n    agent.tool(function)", "sow,dig"},
		{"TOOLS = [Tool(function) for function in (sow, dig)]", "sow,dig"},
		{"@Tool\ndef hoe(): ...", "hoe"},
		{"shed = FunctionToolset[int]([sow])\nshed.add_function(dig, True, 'spade')", "spade,sow"},
		{"Tool(sow, prepare=in_spring)", "sow if its prepare function offers it"},
		{"def equip(functions):\n    for f in functions:\n        agent.tool(f)  # gap", ""},
		{"class Remote(AbstractToolset):  # gap\n    async def get_tools(self, ctx): ...", ""},
	})
}

func TestAToolHasTheNameThatItsToolsetsWrapperGives(t *testing.T) {
	readertest.CheckEach(t, &Framework, opening+"shed = FunctionToolset([sow, dig])\n", [][2]string{
		{"shed.filtered(test).prefixed('shed')", "shed_sow,shed_dig"},
		{"PrefixedToolset(shed, prefix='shed').renamed({'plant': 'shed_sow'})", "plant,shed_dig"},
		{"def make():\n    return shed\nmake().prefixed('a')", "a_sow,a_dig"},
		{"shed.prefixed('a')\nshed.prefixed('b')  # gap", "a_sow,a_dig"},
		{"FunctionToolset().prefixed('a')\npath.renamed()", "sow,dig"},
	})
}

func TestWhatIsComputedIsUnresolved(t *testing.T) {
	readertest.Check(t, readertest.Read(t, &Framework, opening+`
async def hide(ctx, definition): return definition if ctx.deps else None
async def rewrite(ctx, definition): definition.description = ctx.deps
a = Tool(sow, name="a", prepare=hide)
b = Tool(sow, name="b", prepare=rewrite)
c = Tool(sow, name="c", schema_generator=Mine)
d = Tool(sow, name="d", docstring_format=chosen())
FunctionToolset([dig]).prefixed(chosen())
`),
		`a(bed) "Sow."`, `b(bed) "Sow." ~description ~input_schema`, `c(bed) "Sow." ~input_schema`,
		`d(bed) "Sow." ~description`, `dig(bed) "Dig." ~name`)
}

func TestTwoFunctionsOfOneNameHaveASymbolEach(t *testing.T) {
	const twice = "@agent.tool_plain\ndef hoe(): ...\n@Agent().tool_plain\ndef hoe(): ..."
	tools := readertest.Read(t, &Framework, opening+twice)
	if len(tools) != 2 || tools[0].Symbol != "hoe" || tools[1].Symbol != "hoe_line9" {
		t.Errorf("got %+v", tools)
	}
}

func TestAnnotationsGiveTheEffect(t *testing.T) {
	for marks, want := range map[string]string{
		"read_only=True": spec.EffectRead, "destructive=True": spec.EffectDestructive, "idempotent=True": "",
	} {
		tools := readertest.Read(t, &Framework, opening+"Tool(sow, annotations=ToolAnnotations("+marks+"))")
		if tools[0].Effect != want {
			t.Errorf("%s gives %q", marks, tools[0].Effect)
		}
	}
}
