package superagi

import (
	"slices"
	"strings"

	"toolkit/internal/framework/superagi"
	"toolkit/internal/python"
	"toolkit/validate/internal/lint"
)

var Import = &lint.Rule{
	Name: "superagi-import", Severity: lint.Error,
	Finds: "An import from `superagi.tools` of something that is not there; a warning if it would be " +
		"in a fork of the host",
	Cost: abortsRegistration,
	Fix:  "import the toolkit's own files by their bare names",
	Example: lint.Example{Sample: "superagi", File: "tides_toolkit.py", Diff: `
-from superagi.tools.key_type import ToolConfigKeyType
+from superagi.types.key_type import ToolConfigKeyType`},
	Check: eachHostedFile(func(p *lint.Pass, module *python.Module) {
		for _, statement := range p.ImportsOf(module) {
			rest, ofHost := strings.CutPrefix(statement.Module, "superagi.tools.")
			folder, _, deeper := strings.Cut(rest, ".")
			_, own := module.Imported(statement)
			exists := slices.Contains(superagi.BuiltinFolders, folder) ||
				slices.Contains([]string{"base_tool", "external_tools", "marketplace_tools", "tool_response_query_manager"}, folder)
			if ofHost && !own && !statement.Optional && !exists {
				finding := p.ReportNode(module, statement.Node, nil, "the host has no superagi.tools.%s", folder).
					DowngradeIf(deeper, lint.Warning)
				if folder == "key_type" {
					finding.WithAdvice("import from superagi.types.key_type")
				}
			}
		}
	}),
}
