package testsuite

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"toolkit/internal/base/fault"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/exec"
	"toolkit/spec"
)

// baseCall is a call that drills vary.
type baseCall struct {
	request exec.Request
	// origin is as in: the case "known city".
	origin string
	// success is its result, if it succeeded and so did its requests.
	success   string
	ok        bool
	raised    bool
	exchanges []exec.Traffic
	required  []string
	sockets   []string
}

// maxBaseCalls keeps a tool with many cases to a few drills' worth of time.
const maxBaseCalls = 5

// observe learns from a call in which nothing was made to go wrong.
func (r *run) observe(s *testedTool, request exec.Request, result *exec.Result, origin string) {
	succeeded := r.succeeded(result)
	s.keepAsBase(request, result, origin, succeeded)
	if sockets := result.Evidence.Sockets; s.socketCall == nil && (meetsSocket(result) || len(sockets) > 0) {
		s.socketCall = &baseCall{
			request: request, origin: origin, exchanges: result.Evidence.ToolExchanges(), sockets: sockets,
		}
	}
	if err := jsondata.CheckSize(dataOf(result.Evidence)); err != nil {
		r.warn(s.Name, "not-read", "%swhether its result holds an error was not checked: %v\n"+
			"Have the tool return less. The call used %s.", r.at(s.Location), err, origin)
	}
	if !succeeded {
		s.failures = append(s.failures, failedCall{request.Arguments, result, origin})
		return
	}
	s.hasSucceeded = true
	r.warnOfNextPage(s, request.Arguments, result, origin)
}

// keepAsBase keeps a call for drills to vary, if it reaches endpoints that those before it did not. Calls that
// succeeded are preferred.
func (s *testedTool) keepAsBase(request exec.Request, result *exec.Result, origin string, succeeded bool) {
	evidence := result.Evidence
	if !exec.WasAnswered(result) && (result.Error.Kind != string(fault.MockMiss) || !evidence.Built) {
		return
	}
	if result.OK {
		s.baseCalls = slices.DeleteFunc(s.baseCalls,
			func(b baseCall) bool { return !b.ok && (len(evidence.ToolExchanges()) > 0 || len(b.exchanges) == 0) })
	}
	isCovered := slices.ContainsFunc(s.baseCalls, func(b baseCall) bool {
		return b.ok && !result.OK && len(b.exchanges) > 0 ||
			slices.EqualFunc(b.exchanges, evidence.ToolExchanges(), func(x, y exec.Traffic) bool {
				return x.Method == y.Method && x.Host == y.Host && x.Path == y.Path
			})
	})
	if !isCovered && len(s.baseCalls) < maxBaseCalls {
		base := baseCall{
			request: request, origin: origin, ok: result.OK, raised: evidence.Exception != nil,
			exchanges: evidence.ToolExchanges(), required: evidence.Required,
		}
		if succeeded && !slices.ContainsFunc(ownRequests(result), gotErrorStatus) {
			base.success = evidence.Text
		}
		s.baseCalls = append(s.baseCalls, base)
	}
}

func (b *baseCall) attempt(situation string) attempt {
	request := b.request
	request.Drill = &exec.Drill{Usual: b.exchanges}
	return attempt{request, b, situation}
}

func (r *run) drill(ctx context.Context, s *testedTool) error {
	if s.first == nil {
		if err := r.tryMadeUpValues(ctx, s); err != nil {
			return err
		}
	}
	if err := r.drillSocket(ctx, s); err != nil || len(s.baseCalls) == 0 {
		return err
	}
	r.warnOfNoSuccess(s)
	r.warnOfNoRequest(s)
	for _, d := range s.plannedDrills() {
		if !r.isExempt(s.Tool, d.kind, d.detail) {
			if _, err := r.perform(ctx, s, d); err != nil {
				return err
			}
		}
	}
	return r.tryBroadQueries(ctx, s)
}

// tryMadeUpValues is a drill too, and gives the others their base.
func (r *run) tryMadeUpValues(ctx context.Context, s *testedTool) error {
	if r.isExempt(s.Tool, madeUpValues, "") {
		return nil
	}
	made := s.madeUpCall(madeUpArguments(s.params))
	result, err := r.perform(ctx, s, drill{kind: madeUpValues, attempts: []attempt{made.attempt("it is called")}})
	if err != nil {
		return err
	}
	r.warnOfResult(s, result)
	r.observe(s, made.request, result, made.origin)
	if meetsSocket(result) {
		return nil
	}
	if err := r.tryOtherValues(ctx, s); err != nil {
		return err
	}
	if len(s.baseCalls) == 0 && isInconclusive(result) && !result.Evidence.Stopped && !result.Evidence.Refused {
		r.warn(s.Name, madeUpValues, "it was not drilled: %s\nWrite a case for it.", result.Error.Message)
	}
	return nil
}

func (s *testedTool) madeUpCall(arguments spec.Object) *baseCall {
	return &baseCall{
		request: exec.Request{Tool: s.Tool, Arguments: jsondata.Map(arguments)},
		origin:  "the made-up arguments " + clip(jsonText(arguments), 0),
	}
}

// tryOtherValues looks for a call that succeeds, if the first made-up one did not.
func (r *run) tryOtherValues(ctx context.Context, s *testedTool) error {
	for _, arguments := range otherArguments(s.params, s.Description) {
		if s.hasSucceeded || r.hasFailed(s) {
			break
		}
		made := s.madeUpCall(arguments)
		result, err := r.callHarmlessly(ctx, s, made.attempt("").request)
		if err != nil {
			return err
		}
		if result == nil {
			continue
		}
		if r.succeeded(result) {
			s.baseCalls = nil // This one gets further into the tool.
		}
		r.warnOfResult(s, result)
		r.observe(s, made.request, result, made.origin)
	}
	return nil
}

// meetsSocket reports whether a call got as far as a backend that mocks cannot answer for, such as a database.
func meetsSocket(result *exec.Result) bool { return result.Evidence.Refused && result.Evidence.Built }

// drillSocket is the one drill that such a backend allows: it is down.
func (r *run) drillSocket(ctx context.Context, s *testedTool) error {
	if s.socketCall == nil || r.isExempt(s.Tool, socketRefused, "") {
		return nil
	}
	a := s.socketCall.attempt("its connection is refused")
	a.request.Drill.Fault = &exec.Fault{Sockets: true, Down: s.socketCall.sockets}
	_, err := r.perform(ctx, s, drill{kind: socketRefused, attempts: []attempt{a}})
	return err
}

// perform runs a drill and reports it, unless none of its calls reached the fault. It returns the last call's result.
func (r *run) perform(ctx context.Context, s *testedTool, d drill) (result *exec.Result, err error) {
	started := time.Now()
	outcome := Result{Tool: s.Name, Name: strings.TrimSpace(d.kind + " " + d.detail), Kind: KindFault}
	r.begin(s.Name + ": " + outcome.Name)
	for _, a := range d.attempts {
		if result, err = r.callInCopy(ctx, a.request); err != nil {
			return nil, err
		}
		r.warnOfLibraryLogs(s, result)
		r.warnOfWithheld(s, result)
		// A made-up call that meets a socket goes on to the drill for that.
		if evidence := result.Evidence; evidence.Stopped || evidence.Refused && (d.kind != madeUpValues || !evidence.Built) {
			kind := "sandbox"
			if evidence.Deletion {
				kind = "deletion"
			}
			r.warn(s.Name, kind, "a drill was stopped and left out: when %s, %s", a.situation,
				strings.TrimSpace(result.Error.Message))
			continue
		}
		if a.request.Drill.Fault != nil && !result.Evidence.Faulted {
			if a.request.Drill.Spared == 0 {
				r.warnOfCopy(s, result)
			}
			continue
		}
		if d.kind == emptyString || d.kind == nullOptional {
			r.warnOfSize(s, result, a.situation)
		}
		r.noteRaised(result.Evidence.Exception)
		found := judge(result, r.expectedErrors())
		if found == nil {
			r.warnOfIgnoredFault(s, a, result)
			outcome.OK = outcome.OK || !isInconclusive(result)
			continue
		}
		failsAnyway, err := r.failsAnyway(ctx, s, d, a, result)
		if err != nil {
			return nil, err
		}
		if failsAnyway {
			continue
		}
		if found.locate != nil {
			a.request.Drill.Trace = true
			traced, err := r.callInCopy(ctx, a.request)
			if err != nil {
				return nil, err
			}
			found.place = found.locate(traced.Evidence)
		}
		place := cmp.Or(found.place, s.Location)
		outcome.OK, outcome.Problem = false, found.problem
		outcome.File, outcome.Line = place.File, place.Line
		outcome.Message = fmt.Sprintf("%s%s: when %s, %s\n%s\nThe drill used %s.", r.at(place), outcome.Name, a.situation,
			found.problem, found.detail, a.from.origin)
		if unset := result.Evidence.Unset; d.kind == madeUpValues && len(unset) > 0 {
			outcome.Message += " In mock mode it gets no " + strings.Join(unset, ", ") + "; toolkit.yaml can give a key a mock."
		}
		break
	}
	if outcome.OK || outcome.Message != "" {
		r.add(outcome, time.Since(started))
	}
	return result, nil
}

// callInCopy makes a call in a fresh copy of the toolkit, with any path into the real one turned to the copy.
func (r *run) callInCopy(ctx context.Context, request exec.Request) (_ *exec.Result, err error) {
	if request.Folder, err = r.copy.Fresh(); err != nil {
		return nil, err
	}
	arguments := map[string]any{}
	for name, value := range request.Arguments {
		arguments[name] = jsondata.MapTexts(value, func(text string) string {
			if text == r.Root {
				return request.Folder
			}
			return strings.ReplaceAll(text, r.Root+string(filepath.Separator), request.Folder+string(filepath.Separator))
		})
	}
	request.Arguments, request.Test = arguments, true
	return r.executor.Call(ctx, request)
}

// failsAnyway reports whether the call raises in the same way without the drill's change.
func (r *run) failsAnyway(ctx context.Context, s *testedTool, d drill, a attempt, result *exec.Result) (bool, error) {
	raised := result.Evidence.Exception
	if raised == nil || a.request.Drill.Fault != nil || d.kind == madeUpValues {
		return false, nil
	}
	control, err := r.callInCopy(ctx, a.from.attempt("").request)
	if err != nil {
		return false, err
	}
	again := control.Evidence.Exception
	same := again != nil && again.Name == raised.Name && control.Evidence.Place == result.Evidence.Place
	if same && !a.from.raised {
		r.warnOfCopy(s, control)
	}
	return same, nil
}

func (r *run) warnOfCopy(s *testedTool, result *exec.Result) {
	cause := "it makes no HTTP request there"
	if !result.OK {
		cause = result.Error.Message
	}
	r.warn(s.Name, "scratch-copy", "some drills were left out, as it does not work in a scratch copy of the toolkit: %s\n"+
		"The copy has nothing from outside the toolkit's folder, and no .git.", cause)
}

func (r *run) warnOfLibraryLogs(s *testedTool, result *exec.Result) {
	// The worker sends the lines that it keeps off the screen as prints.
	logs := []string{result.Logs}
	for _, hidden := range result.Evidence.Prints {
		logs = append(logs, hidden.Text)
	}
	if _, library := splitLogs(strings.Join(logs, "\n")); result.Evidence.Secrets.Found(library) != "" {
		r.warn(s.Name, "library-logs",
			"%shttpx logs each URL at INFO, and this tool's holds %s\nSend it in a header if the service allows.",
			r.at(s.Location), result.Evidence.Secrets.Found(library))
	}
}

func jsonText(value any) string { return string(jsondata.Encode(value)) }
