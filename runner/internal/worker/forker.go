package worker

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"toolkit/internal/base/scratch"
)

// These bound the memory that idle servers hold.
const (
	maxFrameworkServers = 3
	maxFileServers      = 16
)

// Forker gives each call a fork that is as good as a new process, and much quicker to start.
//
// A framework's server is a process that has imported only the framework. It serves only calls with the same Setup,
// since a library may have kept any variable. A file's server is a fork of that, which has also imported the libraries
// that the file imports as it loads. No call gets a library that only another call would have imported.
//
// The zero Forker is ready, and must be closed. Any goroutine may call Fork, but only ReadOnly forks may overlap.
type Forker struct {
	mutex   sync.Mutex
	servers []*frameworkServer
}

type frameworkServer struct {
	key string
	// calls counts all that it has had, and users those under way. The Forker's mutex guards these, and its own the rest.
	calls, users int
	mutex        sync.Mutex
	// server is nil until it is started, and for good once it is unfit.
	server *forkServer
	unfit  bool
	// printed is what the framework printed as it was imported.
	printed string
	// home is the home folder as the libraries left it.
	home  *scratch.Copy
	files []*fileServer
}

// Fork is a worker for one call.
type Fork struct {
	*Worker
	// Done closes the worker. It takes the Outcome.Imports of its last request, if any, and that request's method.
	Done func(imports *Imports, method string)
	// Lost is closed if the resident worker that made it has died or got stuck, so that its call means nothing.
	Lost <-chan struct{}
}

// Fork returns nil, and no error, if the call needs a new process. The key tells frameworks and their versions apart.
func (f *Forker) Fork(ctx context.Context, key string, launch Launch, order Order, mode Mode) (*Fork, error) {
	if runtime.GOOS == "windows" {
		return nil, nil
	}
	s := f.use(fmt.Sprintf("%s %#v", key, launch.Setup))
	s.mutex.Lock()
	defer s.mutex.Unlock()
	source, file, err := s.source(ctx, launch, order, mode.Folder)
	if source == nil {
		f.leave(s)
		return nil, err
	}
	mode.LogImports = file.isLearning()
	w := source.take()
	if w == nil || w.begin(mode) != nil { // Something has ended the server, so the next call starts another.
		s.close()
		f.leave(s)
		return nil, nil
	}
	var unwatch func()
	w.GuardEvents, unwatch = w.watchFork(w.mark, mode)
	return &Fork{Worker: w, Done: func(imports *Imports, method string) {
		defer f.leave(s)
		w.Close()
		unwatch()
		s.mutex.Lock()
		defer s.mutex.Unlock()
		file.learn(imports, method)
		if !mode.ReadOnly {
			s.restoreHome()
		}
	}}, nil
}

// use finds or adds a framework's server, and keeps it until leave.
func (f *Forker) use(key string) *frameworkServer {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	i := slices.IndexFunc(f.servers, func(s *frameworkServer) bool { return s.key == key })
	if i < 0 {
		f.makeRoom()
		i = len(f.servers)
		f.servers = append(f.servers, &frameworkServer{key: key})
	}
	f.servers[i].users++
	f.servers[i].calls++
	return f.servers[i]
}

// makeRoom ends the idle server that has had the fewest calls, such as one for a single case's config.
func (f *Forker) makeRoom() {
	slices.SortStableFunc(f.servers, func(a, b *frameworkServer) int { return a.calls - b.calls })
	idle := slices.IndexFunc(f.servers, func(s *frameworkServer) bool { return s.users == 0 })
	if len(f.servers) >= maxFrameworkServers && idle >= 0 {
		f.servers[idle].close()
		f.servers = slices.Delete(f.servers, idle, idle+1)
	}
}

func (f *Forker) leave(s *frameworkServer) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	s.users--
}

// ForgetEditedFiles drops what was preloaded for files whose imports have changed. No call may be under way.
func (f *Forker) ForgetEditedFiles() {
	for _, s := range f.servers {
		s.files = slices.DeleteFunc(s.files, (*fileServer).closeIfEdited)
	}
}

// Close ends the servers. No call may be under way. Later calls start new ones.
func (f *Forker) Close() {
	for _, s := range f.servers {
		s.close()
	}
	f.servers = nil
}

// source gives the server to fork a tool's call from, or nil if the call needs a new process.
func (s *frameworkServer) source(
	ctx context.Context, launch Launch, order Order, folder string,
) (*forkServer, *fileServer, error) {
	if s.server == nil && !s.unfit {
		if err := s.start(ctx, launch, order); err != nil {
			return nil, nil, err
		}
	}
	if s.unfit {
		return nil, nil, nil
	}
	file := s.fileServer(folder, order.File)
	if file.preload(ctx, s.server) {
		if err := s.snapshotHome(); err != nil {
			s.close()
			return nil, nil, err
		}
	}
	return cmp.Or(file.server, s.server), file, nil
}

func (s *frameworkServer) start(ctx context.Context, launch Launch, order Order) error {
	w, err := startFirstUsable(ctx, launch, nil)
	if err != nil {
		return err
	}
	s.server = &forkServer{Worker: w}
	fit, printed := s.server.load(ctx, "warm", order)
	s.printed = printed
	if !fit || s.snapshotHome() != nil {
		s.unfit = ctx.Err() == nil
		s.close()
	}
	return ctx.Err()
}

// fileServer finds or adds one. The one that was used longest ago makes room for it.
func (s *frameworkServer) fileServer(folder, path string) *fileServer {
	file := &fileServer{folder: folder, path: path}
	if i := slices.IndexFunc(s.files, func(f *fileServer) bool { return f.folder == folder && f.path == path }); i >= 0 {
		file = s.files[i]
		s.files = slices.Delete(s.files, i, i+1)
	}
	s.files = append(s.files, file)
	if len(s.files) > maxFileServers {
		s.files[0].server.close()
		s.files = slices.Delete(s.files, 0, 1)
	}
	return file
}

// snapshotHome lets every fork have the same home folder, whose path a library may have kept, and still find nothing
// there of an earlier call.
func (s *frameworkServer) snapshotHome() (err error) {
	s.removeSnapshot()
	s.home, err = scratch.Take(s.server.Home())
	return err
}

func (s *frameworkServer) restoreHome() {
	if s.server != nil && s.home.Restore(s.server.Home()) != nil {
		s.close()
	}
}

func (s *frameworkServer) removeSnapshot() {
	if s.home != nil {
		_ = s.home.Remove() // What stays is in the system's temporary folder.
	}
}

func (s *frameworkServer) close() {
	for _, file := range s.files {
		file.server.close()
	}
	s.server.close()
	s.removeSnapshot()
	s.server, s.files, s.home = nil, nil, nil
}
