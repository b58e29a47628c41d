package discover

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/framework/unsupported"
	"toolkit/internal/python"
	"toolkit/spec"
)

// setAsideUnsupported records the uses of frameworks that have no reader, and takes out their functions that were
// taken for plain ones. Those that the author named stay. Listed has the manifest's, of which nothing more is said if
// they can be read in full.
func (l *loader) setAsideUnsupported(listed []*spec.Tool) {
	code := l.code
	// The search evaluates names. One whose value is over a limit is no problem to report.
	refusals := code.Project.Refusals
	uses := append(unsupported.Find(code.Source), unsupported.FindUnknown(code.Source, isSupported)...)
	code.Project.Refusals = refusals
	if len(uses) == 0 {
		return
	}
	useOf := map[*python.Function]unsupported.Use{}
	for _, use := range uses {
		if use.Function != nil && !use.IsHint {
			useOf[use.Function] = use
		}
	}
	isRead := map[*python.Function]bool{}
	var kept []framework.Tool
	for _, tool := range code.Tools {
		use, isTheirs := useOf[tool.Entry]
		isListed := slices.Contains(listed, tool.Tool)
		switch {
		case !isTheirs || catalog.Of(tool.Tool).Hosted:
			isRead[tool.Entry] = tool.Entry != nil
		case isListed || slices.Contains(code.Adopted, tool.Tool):
			if slices.ContainsFunc(tool.Entry.Def.Params, use.MayInject) {
				tool.MarkInputUnknown()
			}
			isRead[tool.Entry] = isListed
			if !isListed || slices.Contains(tool.Unresolved, "input_schema") {
				tool.Remarks = nil
				tool.Remarkf("%s is a tool for %s, which toolkit does not support; it is read and called as a plain function",
					tool.Name, use.Library.Title)
			}
		default:
			continue
		}
		kept = append(kept, tool)
	}
	code.Tools = kept
	code.Unsupported = slices.DeleteFunc(uses, func(use unsupported.Use) bool { return isRead[use.Function] })
}

// isSupported reports whether a package belongs to a framework in the catalog, as langchain_core does.
func isSupported(pkg string) bool {
	return slices.ContainsFunc(catalog.All, func(f *framework.Framework) bool {
		return f.Hosted && slices.ContainsFunc(slices.Concat(f.Host.Modules, f.Markers), func(module string) bool {
			return strings.HasPrefix(pkg+"_", module+"_") || strings.HasPrefix(module, pkg+".")
		})
	})
}
