// Package recording saves a call's real HTTP exchanges as mocks, with mock values in place of secrets.
package recording

import (
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"

	"toolkit/internal/base/words"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/secrets"
	"toolkit/internal/data/yamledit"
	"toolkit/runner/internal/mockhttp"
	"toolkit/spec"
)

// MaxBody is the size of the largest body that is recorded.
const MaxBody = 8 << 20

var errTooLarge = fmt.Errorf("its body is larger than the limit of %d MB", MaxBody>>20)

// Exchange is a real request and its response.
type Exchange struct {
	Request mockhttp.Request
	Status  int
	Headers http.Header
	Body    []byte
	// Size is that of the larger body. Beyond MaxBody, both are left out.
	Size int
}

// entry is one request, with each answer that it got in this call.
type entry struct {
	// written is the request as YAML, read is what a replay reads from that, and replay is what it will send.
	written yamledit.Expanded
	read    spec.MockRequest
	replay  mockhttp.Request
	answers []answer
	// saved counts the answers that are on disk, in file.
	saved int
	file  string
	// earlier holds the answers of the mock that it replaces, and is nil for a new one.
	earlier []spec.MockResponse
}

// Recorder saves exchanges as they come, so that a call that is interrupted keeps those that it had.
type Recorder struct {
	store
	scrubber
	entries []*entry
	// byText finds an entry by the YAML of its request.
	byText map[string]*entry
	notes  []string
	err    error

	mutex   sync.Mutex
	waiting []Exchange
	// added are the swaps that came after the start, and are not yet in use.
	added secrets.Swaps
	wake  chan struct{}
	done  chan struct{}
}

// Start begins a recording into the toolkit at root. New mocks go into a file named after the tool.
func Start(root string, tool *spec.Tool, swaps secrets.Swaps, arguments spec.Object) *Recorder {
	r := &Recorder{
		store:    store{root: root, ownFile: "mocks/" + words.FileName(tool.Name) + ".yaml"},
		scrubber: scrubber{swaps, map[string]bool{}},
		byText:   map[string]*entry{}, wake: make(chan struct{}, 1), done: make(chan struct{}),
	}
	jsondata.MapTexts(arguments, func(text string) string {
		r.arguments[text] = true
		return text
	})
	go func() {
		defer close(r.done)
		for range r.wake {
			r.flush(false)
		}
	}()
	return r
}

// Add does not wait for the disk.
func (r *Recorder) Add(exchange Exchange) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.waiting = append(r.waiting, exchange)
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// AddSwaps applies to the exchanges that come after it.
func (r *Recorder) AddSwaps(swaps ...secrets.Swap) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.added = append(r.added, swaps...)
}

// Finish returns notes on what was recorded, and the swaps with those that it learnt.
// Only a complete call may shorten a sequence of answers that was recorded before.
func (r *Recorder) Finish(complete bool) (notes []string, swaps secrets.Swaps, err error) {
	close(r.wake)
	<-r.done
	r.flush(complete)
	return append(r.summary(), r.notes...), r.swaps, r.err
}

func (r *Recorder) flush(final bool) {
	r.mutex.Lock()
	batch := r.waiting
	r.swaps = r.swaps.With(r.added...)
	r.waiting, r.added = nil, nil
	r.mutex.Unlock()
	for _, exchange := range batch {
		if err := r.record(exchange); err != nil {
			r.notes = append(r.notes, fmt.Sprintf("%s %s was not recorded: %v", exchange.Request.Method,
				r.swaps.Text(mockhttp.Address(exchange.Request.URL)), err))
		}
	}
	unsaved := slices.DeleteFunc(slices.Clone(r.entries), func(e *entry) bool {
		return e.saved == len(e.answers) && (!final || len(e.earlier) <= e.saved)
	})
	if len(unsaved) > 0 {
		r.err = r.save(unsaved, final, r.secrets())
	}
}

func (r *Recorder) record(exchange Exchange) error {
	if exchange.Size > MaxBody {
		return errTooLarge
	}
	body, err := decompress(exchange)
	if err != nil {
		return err
	}
	r.learnFrom(exchange, body)
	written, replay, err := r.request(exchange.Request)
	if err != nil {
		return err
	}
	given, err := r.response(exchange, body)
	if err != nil {
		return err
	}
	text := strings.Join(yamledit.Item(written), "\n")
	if key := r.shortSecretIn(text + string(given.read.Body)); key != "" {
		note := "the value of " + key +
			" is too short to be told from other text, and the recording has that text; check it before you commit it"
		if !slices.Contains(r.notes, note) {
			r.notes = append(r.notes, note)
		}
	}
	if r.byText[text] == nil {
		mock, err := readBack(written, yamledit.Expanded{})
		if err != nil {
			return fmt.Errorf("it cannot be written as a mock: %w", err)
		}
		r.byText[text] = &entry{written: written, read: mock.Request, replay: replay}
		r.entries = append(r.entries, r.byText[text])
	}
	r.byText[text].answers = append(r.byText[text].answers, given)
	return nil
}

// sequence gives the answers to write. Until the final save it keeps those of an earlier recording that this
// call has not reached. A replay repeats the last answer, so repeats at the end are dropped.
func (e *entry) sequence(final bool) []answer {
	answers := slices.Clone(e.answers)
	for i := len(answers); !final && i < len(e.earlier); i++ {
		old := e.earlier[i]
		head := withFields(yamledit.Expanded{{Key: "status", Value: old.Status}}, "headers", old.Headers)
		answers = append(answers, answer{with(head, "body", textOrBytes(old.Body)), old})
	}
	for len(answers) > 1 && reflect.DeepEqual(answers[len(answers)-1].read, answers[len(answers)-2].read) {
		answers = answers[:len(answers)-1]
	}
	return answers
}

func sameAnswers(answers []answer, responses []spec.MockResponse) bool {
	return slices.EqualFunc(answers, responses,
		func(a answer, b spec.MockResponse) bool { return reflect.DeepEqual(a.read, b) })
}

func (r *Recorder) summary() (notes []string) {
	var files []string
	counts := map[string]map[string]int{}
	for _, e := range r.entries {
		if e.file == "" {
			continue
		}
		if counts[e.file] == nil {
			files = append(files, e.file)
			counts[e.file] = map[string]int{}
		}
		switch {
		case e.earlier == nil:
			counts[e.file]["added"]++
		case sameAnswers(e.sequence(true), e.earlier):
			counts[e.file]["unchanged"]++
		default:
			counts[e.file]["replaced"]++
			if before, now := e.earlier[0].Status, e.answers[0].read.Status; before != now {
				notes = append(notes,
					fmt.Sprintf("the mock for %s %s had status %d, and now has %d", e.read.Method, e.read.URL, before, now))
			}
		}
	}
	for _, file := range files {
		var parts []string
		for _, outcome := range []string{"added", "replaced", "unchanged"} {
			if n := counts[file][outcome]; n > 0 {
				parts = append(parts, words.Count(n, "mock")+" "+outcome)
			}
		}
		notes = append(notes, "recorded in "+file+": "+strings.Join(parts, ", "))
	}
	return notes
}
