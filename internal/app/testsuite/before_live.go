package testsuite

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/textfile"
	"toolkit/internal/data/secrets"
	"toolkit/internal/exec"
	"toolkit/internal/exec/mockhttp"
	"toolkit/internal/exec/recording"
	"toolkit/spec"
)

// prepareLive does what must come before a real request: it makes sure that a recording can be saved, and has the
// requests that may change something confirmed.
func (r *run) prepareLive(ctx context.Context, chosen []chosenCase) (err error) {
	if r.mocks, err = spec.ReadMocks(os.DirFS(r.Root)); err != nil && r.Record {
		return err
	}
	var writes []string
	for _, c := range chosen {
		if c.err == nil && c.hasPlaceholder() && len(c.Mocks) == 0 {
			r.warn(c.tool.Name, "not-live "+c.Name, "%sit ran mocked, since an argument is a placeholder\n"+
				"To renew it, delete it and make it again with toolkit run --record --save.", r.at(c.place()))
		}
		if c.staysMocked() || r.obstacleTo(c) != "" {
			continue
		}
		for _, file := range []string{c.File, c.Recording} {
			if err := textfile.CheckWritable(filepath.Join(r.Root, file)); err != nil && r.Record && file != "" {
				return err
			}
		}
		// What cannot be read as a recording may be some other file, or hold edits.
		if r.Record && c.Recording != "" && !r.isMissing(c.Recording) {
			if _, err := spec.ReadRecording(os.DirFS(r.Root), c.Recording); err != nil {
				return fault.New(fault.Usage, "%v\nIt is not recorded over. Mend it, or delete it.", err)
			}
		}
		known, err := r.knownRequests(ctx, c)
		if err != nil {
			return err
		}
		for _, request := range known {
			if method, _, _ := strings.Cut(request, " "); recording.MayChange(method) {
				writes = append(writes, secrets.Hide(fmt.Sprintf("%s  (%s)", request, c.title())))
			}
		}
	}
	if len(writes) == 0 || r.Confirm == nil {
		return nil
	}
	return r.Confirm(writes)
}

// knownRequests gives those that a case would send, each as "METHOD URL". An offline call shows them, since the tool or
// its arguments may have changed. From where that call cannot go on, the stored ones stand in.
func (r *run) knownRequests(ctx context.Context, c chosenCase) (requests []string, err error) {
	recorded := r.recordingOf(c)
	mayChange := func(mock spec.Mock) bool { return recording.MayChange(mock.Request.Method) }
	if r.copy != nil && (recorded != nil || slices.ContainsFunc(r.mocks, mayChange)) {
		r.begin(c.title() + ", offline")
		request := r.requestOf(c)
		request.Drill, request.Offline, request.Capture, request.Recording = &exec.Drill{}, true, false, nil
		if recorded != nil {
			request.Recording = &exec.Recording{Mocks: recorded}
		}
		last, err := r.callInCopy(ctx, request)
		if err != nil {
			return nil, err
		}
		for _, result := range exec.StepsOf(last) {
			for _, exchange := range result.HTTP {
				requests = append(requests, exchange.Method+" "+exchange.URL)
			}
		}
		if last.OK {
			return requests, nil
		}
	}
	var stored []spec.MockRequest
	for _, mock := range recorded {
		stored = append(stored, mock.Request)
	}
	for i := 0; recorded == nil && i < len(c.tools); i++ {
		stored = append(stored, c.step(i).Expect.Requests...)
	}
	for _, request := range stored[min(len(requests), len(stored)):] {
		requests = append(requests, mockhttp.Summary(request)+", or its like")
	}
	return requests, nil
}
