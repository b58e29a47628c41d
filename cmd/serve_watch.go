package cmd

import (
	"context"
	"path/filepath"
	"slices"

	"toolkit/internal/app/mcpserve"
	"toolkit/internal/app/watch"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/words"
)

// reloadOnSave goes on until ctx ends. A file that could not be read at the start stops no reload.
func (a *app) reloadOnSave(
	ctx context.Context, watcher *watch.Watcher, server *mcpserve.Server, first *workspace.Workspace, name string,
	options *serveOptions,
) {
	unread := unreadFiles(first)
	for changed := watcher.Wait(ctx); changed != nil; changed = watcher.Wait(ctx) {
		offered, err := a.reload(server, name, options, unread)
		saved := filepath.ToSlash(workspace.Relative(changed[0]))
		if len(changed) > 1 {
			saved += " and more"
		}
		if err == nil {
			a.noteAll(offered.Renamings)
			a.err.Printf("%s changed; serving %s\n", saved, words.Count(offered.Tools, "tool"))
		} else if ctx.Err() == nil && server.IsStopped() {
			a.warn("%s changed, and requests fail until the server can start: %v", saved, err)
		} else if ctx.Err() == nil {
			a.warn("%s changed, and the last version that worked is still served: %v", saved, err)
		}
	}
}

func (a *app) reload(
	server *mcpserve.Server, name string, options *serveOptions, unread []string,
) (offered mcpserve.Offered, err error) {
	w, err := workspace.OpenNamed(name)
	if err != nil {
		return offered, err
	}
	// A file in the middle of an edit would take its tools away from clients.
	for _, problem := range w.Code.Problems() {
		if !slices.Contains(unread, problem.File) {
			return offered, fault.New(fault.Usage, "%s:%d: %s", w.Show(problem.File), problem.Line, problem.Message)
		}
	}
	serving, err := a.readServed(w, options)
	if err != nil {
		return offered, err
	}
	offered, err = server.Reload(serving)
	return offered, w.RelativeError(err)
}

func unreadFiles(w *workspace.Workspace) (files []string) {
	for _, problem := range w.Code.Problems() {
		files = append(files, problem.File)
	}
	return files
}
