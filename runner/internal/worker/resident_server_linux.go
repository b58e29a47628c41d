package worker

import (
	"context"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"toolkit/internal/base/home"
	"toolkit/internal/base/proctree"
	"toolkit/internal/exec/resident"
	"toolkit/internal/python/pyenv"
)

const (
	// stallLimit is how long an import may go without using a new file, before it counts as stuck.
	stallLimit = 30 * time.Second
	// quickLimit is for a fork, which takes some milliseconds.
	quickLimit = silenceLimit / 2
)

// residentServer keeps one framework's server, and gives a fork of it to one run at a time.
type residentServer struct {
	frameworkServer
	own *resident.Server
	// inputs are those of the server, and of its files' servers.
	inputs resident.Inputs
	// taken is held for the length of a run, since all forks have the same home folder.
	taken sync.Mutex
	// end has the worker end when its runs have.
	end func()
	// spoiltPreloads counts those in a row during which an input changed.
	spoiltPreloads int
}

// ServeResident is the life of a resident worker.
func ServeResident(ctx context.Context) error {
	own, err := resident.Open()
	if err != nil {
		return err
	}
	defer own.Close()
	ctx, end := context.WithCancel(ctx)
	defer end()
	s := &residentServer{own: own, end: end}
	own.Serve(ctx, resident.IdleLimit, func(conn *resident.Conn) { s.serveRun(ctx, conn) })
	s.close()
	return nil
}

func (s *residentServer) serveRun(ctx context.Context, conn *resident.Conn) {
	files, err := conn.ReceiveFiles(3)
	defer proctree.CloseAll(files)
	var request forkRequest
	if err != nil || conn.Receive(&request, 0) != nil || !s.taken.TryLock() {
		return
	}
	giveBack := sync.OnceFunc(s.taken.Unlock)
	defer giveBack()
	request.Mode.FilesFolder = request.FilesFolder

	loading, stopLoading := context.WithCancel(ctx)
	var reporting sync.WaitGroup
	reporting.Go(func() { s.reportProgress(loading, conn, stopLoading) })
	s.mutex.Lock() // The run before may have left libraries to import.
	defer s.mutex.Unlock()
	source, file := s.currentSource(loading, request)
	stopLoading()
	reporting.Wait()
	if source == nil {
		return
	}

	process, mark, err := source.forkOnto(files, quickLimit)
	proctree.CloseAll(files)
	if err != nil {
		_ = conn.Send(forkAnswer{Stuck: true})
		s.end()
		return
	}
	events, unwatch := source.watchFork(mark, request.Mode)
	defer unwatch()
	ending := sync.OnceValue(func() Ending {
		proctree.KillTree(process, mark) // The run has done that, unless it was killed.
		return source.reap(process, quickLimit)
	})
	err = conn.Send(forkAnswer{
		Process: process, Mark: mark, Python: *source.Python, LogMarker: source.logMarker, Printed: s.printed,
		LogImports: file.isLearning() && !s.preloadsNothing(),
	})
	var question followUp
	for err == nil {
		question = followUp{}
		if err = conn.Receive(&question, 0); err == nil && question.Asks == "events" {
			err = conn.Send(followUpAnswer{Events: events(question.IsUnderWay)})
		} else if err == nil && question.Asks == "ending" {
			err = conn.Send(followUpAnswer{Ending: ending()})
		} else {
			break
		}
	}
	ending()
	// What has been learnt is compared with the files as they are now, so the run waits for that.
	if !s.preloadsNothing() {
		file.learn(question.Imports, question.Method)
	}
	giveBack()
	_ = conn.Send(followUpAnswer{})
	s.restoreHome()
	if s.server != nil && len(file.pending) > 0 { // That is imported now, ahead of the next run.
		_, _, _ = s.source(ctx, Launch{}, request.order(), request.Mode.Folder) // A failure closes the server.
		if s.haveInputsChanged() {
			s.spoiltPreloads++
			s.close()
			s.inputs.Clear()
		} else {
			s.spoiltPreloads = 0
		}
	}
}

// preloadsNothing holds if a library changes a file as it is imported, which each run must then do. Once may have been
// the user's edit.
func (s *residentServer) preloadsNothing() bool { return s.spoiltPreloads > 1 }

// reportProgress tells a run that its worker is alive. It calls stop if the run has gone, or the worker is stuck.
func (s *residentServer) reportProgress(ctx context.Context, conn *resident.Conn, stop func()) {
	ticker := time.NewTicker(silenceLimit / 8)
	defer ticker.Stop()
	count, progressed := 0, time.Now()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if now := s.inputs.Count(); now != count {
			count, progressed = now, time.Now()
		}
		idle := time.Since(progressed)
		isStuck := idle > stallLimit || idle > quickLimit && proctree.IsAnyStopped(os.Getpid())
		if conn.Send(forkAnswer{Loading: !isStuck, Stuck: isStuck}) != nil || isStuck {
			stop()
			return
		}
	}
}

// currentSource gives a server whose forks are as good as a new process would be now, or nil.
func (s *residentServer) currentSource(ctx context.Context, request forkRequest) (*forkServer, *fileServer) {
	if s.haveInputsChanged() || s.server != nil && !s.isSound() {
		s.close()
		s.unfit, s.spoiltPreloads = false, 0
	}
	if s.server == nil && !s.unfit {
		s.inputs.Clear()
	}
	s.files = slices.DeleteFunc(s.files, (*fileServer).closeIfEdited)
	launch := Launch{Setup: request.Setup, onUse: s.inputs.Add}
	launch.HomeVariables, launch.Secrets, launch.Sandbox = request.HomeVariables, request.Secrets, request.Sandbox
	launch.Interpreters = func(context.Context) (iter.Seq[pyenv.Interpreter], error) {
		return slices.Values(request.Interpreters), nil
	}
	source, file, err := s.source(ctx, launch, request.order(), request.Mode.Folder)
	if err != nil { // The run meets it again, and reports it.
		s.end()
	}
	if source == nil {
		s.own.Record("its framework starts a thread, keeps a file open or connects as it loads")
		return nil, nil
	}
	folders := []string{source.Scratch, s.home.Folder()}
	if module := source.shadowingModule(request.Setup.Root, request.ImportRoots); module != "" {
		s.own.Record(module+" has the name of a module that the libraries import", folders...)
		return nil, nil
	}
	s.own.Record("", folders...)
	return source, file
}

// haveInputsChanged leaves out what the servers make for themselves.
func (s *residentServer) haveInputsChanged() bool {
	own := []string{filepath.Join(os.TempDir(), scratchPrefix)}
	if bytecode, err := home.Cache(bytecodeCache); err == nil {
		own = append(own, bytecode)
	}
	return s.inputs.HaveChanged(own...)
}

// isSound is false if something has ended one of the servers, or removed their files.
func (s *residentServer) isSound() bool {
	hasEnded := func(f *fileServer) bool { return f.server != nil && !f.server.IsAlive() }
	_, homeErr := os.Stat(s.server.Home())
	_, hostErr := os.Stat(s.server.HostFolder)
	return homeErr == nil && hostErr == nil && s.server.IsAlive() && !slices.ContainsFunc(s.files, hasEnded)
}

// shadowingModule gives one of the toolkit's that a new process would have imported in a library's place, or "".
// There the toolkit's folders are on Python's path before the framework is imported, as loading.py puts them.
func (s *forkServer) shadowingModule(root string, importRoots []string) string {
	for i, folder := range importRoots {
		isAheadOfLibraries := i == 0 || folder == "." || folder == "src"
		entries, _ := os.ReadDir(filepath.Join(root, folder))
		for _, entry := range entries {
			path := filepath.Join(folder, entry.Name())
			name, ending, _ := strings.Cut(entry.Name(), ".")
			isModule := slices.Contains([]string{".py", ".pyc", ".so"}, filepath.Ext(path))
			if slices.Contains(s.missed, name) && (isModule || ending == "") {
				return path
			}
			if !isAheadOfLibraries || !slices.Contains(s.names, name) {
				continue
			}
			if _, err := os.Stat(filepath.Join(root, path, "__init__.py")); isModule || err == nil {
				return path
			}
		}
	}
	return ""
}
