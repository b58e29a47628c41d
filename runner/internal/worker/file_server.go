package worker

import (
	"context"
	"os"
	"strings"

	"toolkit/internal/python/syntax"
)

// fileServer learns which libraries a tool's file imports as it loads, and keeps a fork server that has imported them.
type fileServer struct {
	folder, path string
	// server is nil until there is something to preload, and until an edit once it is unfit.
	server *forkServer
	unfit  bool
	// pending are the modules that have been learnt and not yet imported.
	pending []string
	// learnt is set once a call has been seen. A tool that was only described has not used all of its framework.
	learnt bool
	// files has each of the toolkit's files that the tool imports, by path.
	files map[string]importedFile
}

type importedFile struct {
	source string
	// lines counts those that have run when the last preloaded library is imported.
	lines int
}

func readSource(path string) string {
	source, _ := os.ReadFile(path) // A file that has gone imports nothing.
	return string(source)
}

func (f *fileServer) isLearning() bool { return !f.learnt && !f.unfit }

func (f *fileServer) learn(imports *Imports, method string) {
	if imports == nil || method == Prepare || method == Register || !f.isLearning() {
		return
	}
	f.pending = append(f.pending, imports.Modules...)
	f.learnt = method == Call
	if f.files == nil {
		f.files = map[string]importedFile{}
	}
	for path, lines := range imports.Files {
		f.files[path] = importedFile{readSource(path), max(f.files[path].lines, lines)}
	}
}

// preload imports what is pending, and reports whether it tried to.
func (f *fileServer) preload(ctx context.Context, framework *forkServer) bool {
	if len(f.pending) == 0 {
		return false
	}
	if f.server == nil {
		w := framework.fork()
		if w == nil {
			return false
		}
		f.server = &forkServer{Worker: w}
	}
	fit, printed := f.server.load(ctx, "preload", map[string]any{"root": f.folder, "modules": f.pending})
	f.pending = nil
	// What a library prints as it loads belongs in the logs of every call.
	if !fit || printed != "" {
		f.server.close()
		*f = fileServer{folder: f.folder, path: f.path, unfit: ctx.Err() == nil, files: f.files}
	}
	return true
}

// closeIfEdited keeps the server after an edit that cannot have changed what it has imported. It then learns again,
// since there may be more to import now.
func (f *fileServer) closeIfEdited() bool {
	for path, was := range f.files {
		source := readSource(path)
		if source == was.source {
			continue
		}
		if loadingCode(source, was.lines) != loadingCode(was.source, was.lines) {
			f.server.close()
			return true
		}
		f.learnt = false
	}
	return false
}

// loadingCode is the part of a file that decides what it imports, and in what state. That is all but its functions and
// classes, and also those within the lines that run before a library's import, since these may be called by then.
func loadingCode(source string, lines int) string {
	file, _ := syntax.Parse([]byte(source))
	var code strings.Builder
	all := strings.SplitAfter(file.Text, "\n")
	code.WriteString(strings.Join(all[:min(lines, len(all))], ""))
	for _, statement := range file.Body {
		switch statement.(type) {
		case *syntax.FunctionDef, *syntax.ClassDef:
		default:
			code.WriteString(file.Text[statement.Range().Start:statement.Range().End] + "\n")
		}
	}
	return code.String()
}
