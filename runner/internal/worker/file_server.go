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
	// server is nil until there is something to preload, and for good once it is unfit.
	server *forkServer
	unfit  bool
	// pending are the modules that have been learnt and not yet imported.
	pending []string
	// learnt is set once a call has been seen. A tool that was only described has not used all of its framework.
	learnt bool
	// files has the loadingCode of each of the toolkit's files that the tool imports.
	files map[string]string
}

func (f *fileServer) isLearning() bool { return !f.learnt && !f.unfit }

func (f *fileServer) learn(imports *Imports, method string) {
	if imports == nil || method == Prepare || method == Register || !f.isLearning() {
		return
	}
	f.pending = append(f.pending, imports.Modules...)
	f.learnt = method == Call
	if f.files == nil {
		f.files = map[string]string{}
	}
	for _, path := range imports.Files {
		f.files[path] = loadingCode(path)
	}
}

// preload imports what is pending, and reports whether it tried to.
func (f *fileServer) preload(ctx context.Context, framework *forkServer) bool {
	if len(f.pending) == 0 {
		return false
	}
	if f.server == nil {
		w := framework.take()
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
		*f = fileServer{folder: f.folder, path: f.path, unfit: ctx.Err() == nil}
	}
	return true
}

func (f *fileServer) closeIfEdited() bool {
	for path, code := range f.files {
		if loadingCode(path) != code {
			f.server.close()
			return true
		}
	}
	return false
}

// loadingCode is a file's text without its functions and classes, which is the part that decides what it imports.
func loadingCode(path string) string {
	source, _ := os.ReadFile(path) // A file that has gone imports nothing.
	file, _ := syntax.Parse(source)
	var code strings.Builder
	for _, statement := range file.Body {
		switch statement.(type) {
		case *syntax.FunctionDef, *syntax.ClassDef:
		default:
			code.WriteString(file.Text[statement.Range().Start:statement.Range().End] + "\n")
		}
	}
	return code.String()
}
