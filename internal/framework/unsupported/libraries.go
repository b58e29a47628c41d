package unsupported

import "toolkit/internal/python"

// Library is a framework that is recognised, but whose tools are not read.
type Library struct {
	Title string
	// Modules are its modules and names. Where an unrelated package has the same name, only its own parts are listed.
	Modules []string
	// Makers are the decorators, functions and base classes that make a tool, each at the place of its definition.
	// One that is imported from the Modules matches by its last name.
	Makers []python.External
	// Methods make a tool of a function, and count on any object in a file that imports the library.
	Methods []string
	// Lists are the keywords besides "tools" under which its agents take tools.
	Lists []string
	// Injected are the names of parameters that it fills in. Those hinted with one of its classes need no entry.
	Injected []string
	// Class is set for a host that needs no import, and makes a tool of each public method of the class with this name.
	// Settings are the classes that it looks for inside that one.
	Class    string
	Settings []string
	// KeepsFunctions is set if its decorators leave a function as it is, so that it can still be called.
	KeepsFunctions bool
	// Server is a call that serves its tools over MCP, or "".
	Server string
}

var libraries = []*Library{
	{
		Title: "Agno", Modules: []string{"agno"},
		Makers: []python.External{
			"agno.tools.decorator.tool", "agno.tools.toolkit.Toolkit", "agno.tools.function.Function",
		},
		Injected: []string{"agent", "team", "run_context", "session_state", "images", "videos", "audios", "files", "fc"},
	},
	{
		Title: "Agno (as phidata)", Modules: []string{"phi.agent", "phi.assistant", "phi.tools", "phi.model", "phi.llm"},
		Makers:   []python.External{"phi.tools.decorator.tool", "phi.tools.toolkit.Toolkit", "phi.tools.function.Function"},
		Injected: []string{"agent", "fc"},
	},
	{
		Title: "AutoGen", Modules: []string{"autogen_core", "autogen_agentchat", "autogen_ext"},
		Makers:   []python.External{"autogen_core.tools._function_tool.FunctionTool", "autogen_core.tools._base.BaseTool"},
		Injected: []string{"cancellation_token"},
	},
	{
		// AutoGen 0.2 and its fork AG2 are both imported as autogen. From 1.0, AG2 is imported as ag2.
		Title: "AutoGen (AG2)", Modules: []string{"autogen", "ag2"},
		Makers: []python.External{
			"autogen.agentchat.conversable_agent.register_function", "autogen.tools.tool.tool", "autogen.tools.tool.Tool",
			"ag2.tools.final.function_tool.tool", "ag2.tools.final.toolkit.Toolkit",
		},
		Methods: []string{"register_for_llm", "register_for_execution", "register_function"},
		Lists:   []string{"functions", "function_map"},
	},
	{
		Title: "Microsoft Agent Framework", Modules: []string{"agent_framework"},
		Makers: []python.External{
			"agent_framework._tools.tool", "agent_framework._tools.FunctionTool",
			// These are their names in the previews.
			"agent_framework._tools.ai_function", "agent_framework._tools.AIFunction",
		},
		KeepsFunctions: true,
	},
	{
		Title: "Semantic Kernel", Modules: []string{"semantic_kernel"},
		Makers:         []python.External{"semantic_kernel.functions.kernel_function_decorator.kernel_function"},
		Injected:       []string{"kernel", "service", "execution_settings", "arguments"},
		Lists:          []string{"plugins"},
		KeepsFunctions: true, Server: "kernel.as_mcp_server()",
	},
	{
		Title: "Qwen-Agent", Modules: []string{"qwen_agent"},
		Makers: []python.External{"qwen_agent.tools.base.register_tool", "qwen_agent.tools.base.BaseTool"},
		Lists:  []string{"function_list"},
	},
	{
		Title: "Haystack",
		Modules: []string{
			"haystack.tools", "haystack.components", "haystack.dataclasses", "haystack.document_stores", "haystack.agents",
			"haystack.Pipeline", "haystack.Document", "haystack.component", "haystack_integrations", "haystack_experimental",
		},
		Makers: []python.External{
			"haystack.tools.from_function.tool", "haystack.tools.from_function.create_tool_from_function",
			"haystack.tools.tool.Tool", "haystack.tools.toolset.Toolset", "haystack.tools.component_tool.ComponentTool",
			"haystack.tools.pipeline_tool.PipelineTool",
		},
	},
	{
		Title: "Dify", Modules: []string{"dify_plugin"},
		Makers: []python.External{"dify_plugin.interfaces.tool.__init__.Tool"},
	},
	{Title: "Open WebUI", Class: "Tools", Settings: []string{"Valves", "UserValves"}, KeepsFunctions: true},
}
