// Package rules is the one list of rules. Each folder below it is a family, with a file for each rule.
package rules

import (
	"toolkit/internal/framework/catalog"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/agentica"
	"toolkit/validate/internal/rules/annotations"
	"toolkit/validate/internal/rules/classes"
	"toolkit/validate/internal/rules/claudeagent"
	"toolkit/validate/internal/rules/code"
	"toolkit/validate/internal/rules/crewai"
	"toolkit/validate/internal/rules/dependencies"
	"toolkit/validate/internal/rules/descriptions"
	"toolkit/validate/internal/rules/files"
	"toolkit/validate/internal/rules/functiontools"
	"toolkit/validate/internal/rules/googleadk"
	"toolkit/validate/internal/rules/injection"
	"toolkit/validate/internal/rules/langchain"
	"toolkit/validate/internal/rules/llamaindex"
	"toolkit/validate/internal/rules/mcp"
	"toolkit/validate/internal/rules/names"
	"toolkit/validate/internal/rules/openaiagents"
	"toolkit/validate/internal/rules/openmanus"
	"toolkit/validate/internal/rules/parameters"
	"toolkit/validate/internal/rules/pydanticai"
	"toolkit/validate/internal/rules/schemas"
	"toolkit/validate/internal/rules/smolagents"
	"toolkit/validate/internal/rules/strands"
	"toolkit/validate/internal/rules/superagi"
)

// All lists the rules in the order in which they run, which is also that of the manual.
func All() lint.Catalog {
	rules := lint.Catalog{
		{Title: "Files", Rules: []*lint.Rule{
			files.SyntaxError, files.SourceLimit, files.NameUndefined, files.MockInvalid, files.IgnoreUnused,
		}},
		{Title: "Names and design", Rules: []*lint.Rule{
			names.Missing, names.Invalid, names.Duplicate, names.Vague, names.ShadowsModule, names.ToolSeveralJobs,
			names.ToolkitTooLarge,
		}},
		{Title: "Descriptions", Rules: []*lint.Rule{
			descriptions.Missing, descriptions.Vague, descriptions.When, descriptions.TooLong, descriptions.Similar,
			descriptions.Boundary, descriptions.Returns, descriptions.Implementation, descriptions.Invisible,
			descriptions.Orders,
		}},
		{Title: "Parameters", Rules: []*lint.Rule{
			parameters.Mismatch, parameters.Default, parameters.Undescribed, parameters.Untyped, parameters.Cryptic,
			parameters.TooMany, parameters.Nested, parameters.Choices, parameters.Packed, parameters.Secret,
			parameters.NullableRequired, parameters.Unused, parameters.Reserved,
		}},
		{Title: "Schemas and providers", Rules: []*lint.Rule{
			schemas.Invalid, schemas.Root, schemas.ArrayItems, schemas.PropertyName, schemas.Strict, schemas.OpenObject,
			schemas.Gemini,
		}},
		{Title: "Code", Rules: []*lint.Rule{
			code.ToolUnimplemented, code.MissingAwait, code.NoTimeout, code.UnhandledError, code.BlockingCall,
			code.Exit, code.NoResult, code.RawResponse, code.PythonRepr, code.SecretHardcoded, code.SecretLogged,
			code.SecretInError, code.NoEncoding, code.SharedState, code.ConfigUndeclared, code.ConfigUnused,
		}},
		{Title: "Injection and annotations", Rules: []*lint.Rule{
			injection.Shell, injection.Eval, injection.SQL, injection.Path, injection.URL, annotations.Contradicted,
			annotations.Missing, annotations.EffectMismatch,
		}},
		{Title: "Dependencies", Rules: []*lint.Rule{
			dependencies.Invalid, dependencies.Missing, dependencies.Conflict, dependencies.Unused, dependencies.NoList,
		}},
		{Title: "Tool classes", Rules: []*lint.Rule{
			classes.ToolEntryPoint, classes.ToolFieldAnnotation, classes.ToolFieldValue,
			classes.ToolAttributeUndeclared,
		}},
		{Title: "SuperAGI", Scan: superagi.Scan, Rules: []*lint.Rule{
			superagi.RelativeImport, superagi.Import, superagi.ImportAlias, superagi.RootCode, superagi.PythonVersion,
			superagi.ModuleName, superagi.AptComment, superagi.ToolkitMissing, superagi.ToolkitIncomplete,
			superagi.ToolInstance, superagi.ToolUnreachable, superagi.ToolUnlisted, superagi.ArgsSchema,
			superagi.Constructor, superagi.ReservedName, superagi.Pydantic, superagi.FieldAlias, superagi.FieldType,
			superagi.Injection, superagi.EscapedText, superagi.EnvKeys, superagi.Environment, superagi.ConfigLookup,
			superagi.SecretKey,
		}},
		{Title: "CrewAI", Rules: []*lint.Rule{
			crewai.Import, crewai.Name, crewai.Decorator(), crewai.PostponedAnnotations, crewai.AgentTools,
			crewai.NoSchema, crewai.NestedModel(), crewai.EnvVar, crewai.Exports, crewai.Constructor,
			crewai.HiddenDefault,
		}},
		{Title: "OpenManus", Rules: []*lint.Rule{
			openmanus.TutorialAPI, openmanus.Registration, openmanus.Import, openmanus.Parameters, openmanus.ToolResult,
		}},
		{Title: "Agentica", Rules: []*lint.Rule{
			agentica.Async, agentica.ParameterLost, agentica.LossyType, agentica.ImplicitOptional,
			agentica.IgnoredMetadata, agentica.Name, agentica.Register, agentica.RemovedAPI, agentica.ErrorPrefix,
		}},
		{Title: "MCP", Rules: []*lint.Rule{
			mcp.Signature, mcp.Decorator, mcp.DescriptionLost(), mcp.ReturnType, mcp.ContextAwait, mcp.Stdout,
			mcp.Stdin, mcp.EnvAtImport, mcp.AfterRun, mcp.NotLoaded, mcp.Import,
		}},
		{Title: "LangChain", Rules: []*lint.Rule{
			langchain.Import, langchain.Decorator(), langchain.Docstring, langchain.Signature(), langchain.ToolException,
			langchain.Artifact,
		}},
		{Title: "Pydantic AI", Rules: pydanticai.Rules()},
		{Title: "OpenAI Agents SDK", Rules: openaiagents.Rules()},
		{Title: "Google ADK", Rules: googleadk.Rules()},
		{Title: "Claude Agent SDK", Rules: claudeagent.Rules()},
		{Title: "LlamaIndex", Rules: llamaindex.Rules()},
		{Title: "Strands", Rules: strands.Rules()},
		{Title: "smolagents", Rules: smolagents.Rules()},
	}
	return functiontools.AddSections(rules, catalog.All)
}
