package runner

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/tool/toolname"
	"toolkit/spec"
)

// maxRecordingsSize bounds the files that are held at once.
const maxRecordingsSize = 256 << 20

// caseRecordings reads the recordings of a toolkit's cases as they are needed. Any goroutine may use it, and nil has
// none. One that cannot be read is passed over, so that it stops only the calls that need it.
type caseRecordings struct {
	files fs.FS
	tools []*spec.Tool

	mutex sync.Mutex
	// cases is nil until they are read. It has those with a recording, the ordinary ones first.
	cases  []spec.Case
	byName map[string]*spec.Tool
	read   map[string][]spec.Mock
	size   int64
	err    error
}

// ofTool gives the recordings of the cases that call a tool. One of a call with the same arguments comes first.
func (r *caseRecordings) ofTool(tool *spec.Tool, arguments map[string]any) [][]spec.Mock {
	var given any
	isSameCall := func(c spec.Case) bool {
		if given == nil {
			given, _ = jsondata.Decode(jsondata.Encode(inSchemaOrder(tool, arguments)))
		}
		return r.isOf(c.Tool, tool) && jsondata.Equal(given, append(spec.Object{}, c.Args...))
	}
	return append(r.where(isSameCall), r.where(func(c spec.Case) bool {
		return r.isOf(c.Tool, tool) || slices.ContainsFunc(c.Steps, func(s spec.Step) bool { return r.isOf(s.Tool, tool) })
	})...)
}

func (r *caseRecordings) all() [][]spec.Mock { return r.where(func(spec.Case) bool { return true }) }

// problem is the first reason that one could not be read, or nil.
func (r *caseRecordings) problem() error {
	if r == nil {
		return nil
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.err
}

func (r *caseRecordings) isOf(reference string, tool *spec.Tool) bool {
	found, isKnown := r.byName[reference]
	if !isKnown {
		found, _ = toolname.FindReference(r.tools, reference)
		r.byName[reference] = found
	}
	return found != nil && found.File == tool.File && found.Name == tool.Name
}

func (r *caseRecordings) where(wanted func(spec.Case) bool) (recordings [][]spec.Mock) {
	if r == nil {
		return nil
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.cases == nil {
		r.readCases()
	}
	for _, c := range r.cases {
		if wanted(c) {
			recordings = append(recordings, r.readRecording(c.Recording))
		}
	}
	return recordings
}

func (r *caseRecordings) readCases() {
	var all []spec.Case
	all, r.err = spec.ReadCases(r.files)
	r.cases, r.byName, r.read = []spec.Case{}, map[string]*spec.Tool{}, map[string][]spec.Mock{}
	var unusual []spec.Case
	for _, c := range all {
		switch {
		case c.Recording == "":
		case c.Config != nil || c.Mocks != nil || c.Expect.OK != nil && !*c.Expect.OK:
			unusual = append(unusual, c)
		default:
			r.cases = append(r.cases, c)
		}
	}
	r.cases = append(r.cases, unusual...)
}

func (r *caseRecordings) readRecording(file string) []spec.Mock {
	if mocks, isRead := r.read[file]; isRead {
		return mocks
	}
	var err error
	if info, missing := fs.Stat(r.files, file); missing != nil {
		r.read[file] = nil // Its case has not been recorded yet.
	} else if r.size += info.Size(); r.size > maxRecordingsSize {
		r.read[file], err = nil, fmt.Errorf("together they are past the limit of %d MB", maxRecordingsSize>>20)
	} else {
		r.read[file], err = spec.ReadRecording(r.files, file)
	}
	r.err = cmp.Or(r.err, err)
	return r.read[file]
}
