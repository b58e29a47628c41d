package worker

import (
	"context"
	"os"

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
	// importSections has, for each of the toolkit's files that loads, the text that decides what it imports.
	importSections map[string]string
}

func (f *fileServer) isLearning() bool { return !f.learnt && !f.unfit }

func (f *fileServer) learn(imports *Imports, method string) {
	if imports == nil || method == Prepare || method == Register || !f.isLearning() {
		return
	}
	f.pending = append(f.pending, imports.Modules...)
	f.learnt = method == Call
	if f.importSections == nil {
		f.importSections = map[string]string{}
	}
	for _, path := range imports.Files {
		f.importSections[path] = importSection(path)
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
	for path, section := range f.importSections {
		if importSection(path) != section {
			f.server.close()
			return true
		}
	}
	return false
}

// importSection is a file's text up to the last import that runs as it loads.
func importSection(path string) string {
	source, _ := os.ReadFile(path) // A file that has gone imports nothing.
	file, _ := syntax.Parse(source)
	end := 0
	syntax.WalkStatements(file.Body, func(statement syntax.Stmt) bool {
		switch statement.(type) {
		case *syntax.Import, *syntax.ImportFrom:
			end = statement.Range().End
		case *syntax.FunctionDef:
			return false
		}
		return true
	})
	return file.Text[:end]
}
