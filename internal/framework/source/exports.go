package source

import (
	"path"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/python"
)

// ExportMark opens each file that "toolkit export" writes. The framework's name follows it.
const ExportMark = `# Written by "toolkit export `

// Export is a file that "toolkit export" wrote.
type Export struct {
	Path, Framework string
	// HasWrappers is false for the files that help the one which has.
	HasWrappers bool
}

// SplitExports sets apart the files of exports, whose tools the toolkit has already.
func SplitExports(all []*python.Module) (own []*python.Module, exports []Export) {
	for _, module := range all {
		rest, isExport := strings.CutPrefix(module.File.Text, ExportMark)
		if !isExport {
			own = append(own, module)
			continue
		}
		name, _, _ := strings.Cut(rest, `"`)
		isHelper := slices.Contains([]string{"__init__.py", "_bridge.py", "_settings.py"}, path.Base(module.Path))
		exports = append(exports, Export{module.Path, name, !isHelper})
	}
	return own, exports
}

// IsExport reports whether "toolkit export" wrote a file.
func (c *Code) IsExport(file string) bool {
	return slices.ContainsFunc(c.Exports, func(e Export) bool { return e.Path == file })
}

// ScannedExports lists the wrappers that their host finds by itself, at the top of the toolkit.
func (c *Code) ScannedExports() []Export {
	return slices.DeleteFunc(slices.Clone(c.Exports), func(e Export) bool {
		f := catalog.Find(e.Framework)
		return f == nil || f.Scanned == nil || !e.HasWrappers || path.Dir(e.Path) != "."
	})
}

// DeliveredTo lists the frameworks whose users get the toolkit: those of its tools, and of its ScannedExports.
func (c *Code) DeliveredTo() []*framework.Framework {
	return slices.DeleteFunc(slices.Clone(catalog.All), func(f *framework.Framework) bool {
		return !slices.ContainsFunc(c.Tools, func(tool framework.Tool) bool { return tool.Framework == f.Name }) &&
			!slices.ContainsFunc(c.ScannedExports(), func(e Export) bool { return e.Framework == f.Name })
	})
}
