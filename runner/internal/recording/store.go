package recording

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"reflect"
	"slices"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/secrets"
	"toolkit/internal/data/yamledit"
	"toolkit/runner/internal/mockhttp"
	"toolkit/spec"
)

// store is a toolkit's mocks folder.
type store struct{ root, ownFile string }

// slot is a mock that is on disk or about to be, in the order in which a replay tries them.
type slot struct {
	spec.Mock
	// index is that of the mock in its file. For a new one it is that of the mock it goes before, or -1 for the end.
	index int
	// added is nil for a mock that is already on disk.
	added *entry
	// replaced marks one that has been given new answers in this save.
	replaced bool
}

// save places each entry so that a replay finds it first, and so that it hides no other.
func (s store) save(entries []*entry, final bool, known secrets.Swaps) error {
	files, err := yamledit.OpenFolder(s.root)
	if err != nil {
		return err
	}
	defer files.Close()
	mocks, err := spec.ReadMocks(os.DirFS(s.root))
	if err != nil {
		return err
	}
	slots := make([]slot, len(mocks))
	for i, mock := range mocks {
		slots[i].Mock = mock
		if i > 0 && mocks[i-1].File == mock.File {
			slots[i].index = slots[i-1].index + 1
		}
	}
	placed := map[*entry]string{}
	for _, e := range entries {
		first := slices.IndexFunc(slots, func(s slot) bool { return mockhttp.Match([]spec.Mock{s.Mock}, e.replay) != nil })
		isReplaceable := first >= 0 && slots[first].added == nil && !slots[first].replaced
		if isReplaceable && isSameRequest(slots[first].Request, e.read, known) {
			placed[e] = slots[first].File
			if replace(files, slots[first], e, final) {
				slots[first].replaced = true
				continue
			}
		}
		at, added := s.place(slots, first, e)
		slots = slices.Insert(slots, at, added)
		placed[e] = added.File
	}
	for _, slot := range slots {
		if slot.added == nil {
			continue
		}
		list, err := files.List(slot.File)
		if err != nil {
			return err
		}
		key, value := responses(slot.added.sequence(final))
		item := yamledit.Expanded{{Key: "request", Value: slot.added.written}, {Key: key, Value: value}}
		if slot.index < 0 {
			list.Append(item)
		} else {
			list.Insert(slot.index, item)
		}
	}
	if err := files.Save(); err != nil {
		return fmt.Errorf("the recording was not saved: %w", err)
	}
	for e, file := range placed {
		e.file, e.saved = file, len(e.answers)
	}
	return nil
}

// place returns the position and slot of a new mock. first is that of the first mock that matches its request, or -1.
func (s store) place(slots []slot, first int, e *entry) (int, slot) {
	added := slot{Mock: spec.Mock{File: s.ownFile, Request: e.read}, index: -1, added: e}
	if first >= 0 {
		added.File, added.index = slots[first].File, slots[first].index
		return first, added
	}
	// A mock for the same endpoint may state more, and must then come first.
	for _, other := range slots {
		if other.File > added.File && other.Request.URL != nil &&
			mockhttp.Address(other.Request.URL) == mockhttp.Address(e.read.URL) {
			added.File = other.File
		}
	}
	end := slices.IndexFunc(slots, func(other slot) bool { return other.File > added.File })
	if end < 0 {
		end = len(slots)
	}
	return end, added
}

// replace reports false for a mock that cannot be changed alone. The new one then goes before it.
func replace(files *yamledit.Folder, old slot, e *entry, final bool) bool {
	onDisk := append([]spec.MockResponse{old.Response}, old.Later...)
	if e.file == "" {
		e.earlier = onDisk
	}
	answers := e.sequence(final)
	if sameAnswers(answers, onDisk) {
		return true
	}
	list, err := files.List(old.File)
	key, value := responses(answers)
	return err == nil && (list.Set(old.index, []string{"response"}, key, value) == nil ||
		list.Set(old.index, []string{"responses"}, key, value) == nil)
}

func responses(answers []answer) (key string, value any) {
	if len(answers) == 1 {
		return "response", answers[0].written
	}
	var all []any
	for _, a := range answers {
		all = append(all, a.written)
	}
	return "responses", all
}

// isSameRequest reports whether an old mock that matches a recorded request stands for that request alone.
// It does not if it leaves out anything but secrets and Accept, since it then answers other requests too.
func isSameRequest(old, recorded spec.MockRequest, known secrets.Swaps) bool {
	statesAll := func(old, recorded map[string][]string) bool {
		for name, values := range recorded {
			isSecret := slices.ContainsFunc(known, func(swap secrets.Swap) bool { return swap.Mock == values[0] })
			if !url.Values(old).Has(name) && !isSecret {
				return false
			}
		}
		return true
	}
	headers := recorded.Headers.Clone()
	headers.Del("Accept")
	oldJSON, _ := jsondata.Decode(old.JSON)
	newJSON, _ := jsondata.Decode(recorded.JSON)
	sameAddress := old.URL != nil && mockhttp.Address(old.URL) == mockhttp.Address(recorded.URL)
	return sameAddress && (old.Method != "" || recorded.Method == http.MethodGet) &&
		statesAll(old.Query, recorded.Query) && statesAll(old.Form, recorded.Form) && statesAll(old.Headers, headers) &&
		jsondata.Equal(oldJSON, newJSON) && reflect.DeepEqual(old.Body, recorded.Body)
}
