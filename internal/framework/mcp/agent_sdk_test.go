package mcp

import (
	"testing"

	"toolkit/internal/testing/readertest"
)

func TestTheAgentSDKsOwnServerIsNotRead(t *testing.T) {
	source := readertest.Source(t, map[string]string{"src/claude_agent_sdk/__init__.py": `
from mcp.server import Server
def create_sdk_mcp_server(name, tools):
    server = Server(name)
    @server.list_tools()
    async def list_tools():
        return tools
`})
	if tools := Framework.Discover(source); len(tools)+len(source.Gaps) > 0 {
		t.Errorf("got %d tools, and the gaps %v", len(tools), source.Gaps)
	}
}
