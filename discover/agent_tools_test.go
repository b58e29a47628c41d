package discover

import (
	"strings"
	"testing"
)

func TestAnAgentThatIsAToolGetsANote(t *testing.T) {
	const adk = "from google.adk.agents import Agent\nfrom google.adk.tools import AgentTool\n"
	for _, c := range [][2]string{
		{"from agents import Agent\nhelper.as_tool('ask', 'Ask.')", "ask"},
		{"from agents import Agent\nhelper = Agent()\nhelper.as_tool(tool_name=None)", "helper"},
		{adk + "Agent(tools=[AgentTool(agent=helper), AgentTool(Agent())])", "helper,this tool"},
		{"from strands import Agent\na = Agent()\nb = Agent()\nAgent(tools=[a, b.as_tool()])", "b,a"},
		{"from strands import Agent\ndef make(): return Agent()\na = make()\nAgent(tools=[a])", "a"},
		{"from smolagents import CodeAgent\nhelper = CodeAgent()\nCodeAgent(managed_agents=[helper])", "helper"},
		{"from strands import Agent\nfrom shop import chain, tool\nAgent(tools=[tool, chain.as_tool()])", ""},
	} {
		var names []string
		for _, remark := range load(t, besideATool(map[string]string{"a.py": c[0]})).Code.Remarks {
			name, _, _ := strings.Cut(remark.Message, " is an agent")
			names = append(names, name)
		}
		if got := strings.Join(names, ","); got != c[1] {
			t.Errorf("got %q, want %q, for:\n%s", got, c[1], c[0])
		}
	}
}
