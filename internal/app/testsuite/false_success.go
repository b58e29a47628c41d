package testsuite

import (
	"fmt"
	"net/http"
	"slices"

	"toolkit/internal/exec"
)

// These warn of a tool that tells the model that all went well, when its request failed.

// warnOfFailedWrite is for a case. Only its last write counts, since that may be the retry of an earlier one.
func (r *run) warnOfFailedWrite(s *testedTool, place string, result *exec.Result) {
	for _, request := range slices.Backward(ownRequests(result)) {
		if !isWrite(request.Method) {
			continue
		}
		if gotErrorStatus(request) && r.succeeded(result) && claimOf(s.Name, result.Evidence) == claimsSuccess {
			situation := fmt.Sprintf("%s %s gets %d", request.Method, request.URL, request.Status)
			r.warnOfFalseSuccess(s, place, situation, result, "")
		}
		return
	}
}

// warnOfIgnoredFault is for a drill. Once its fault has begun every request meets it, so no retry has succeeded.
func (r *run) warnOfIgnoredFault(s *testedTool, a attempt, result *exec.Result) {
	drill := a.request.Drill
	if !failsRequests(drill.Fault) || !r.succeeded(result) {
		return
	}
	lostWrite := slices.ContainsFunc(a.from.exchanges[drill.Spared:],
		func(exchange exec.Traffic) bool { return isWrite(exchange.Method) })
	isAsUsual := a.from.success != "" && result.Evidence.Text == a.from.success
	var isFalse bool
	switch claimOf(s.Name, result.Evidence) {
	case claimsSuccess:
		// A read that fails after other requests have worked may be only for an extra.
		isFalse = lostWrite || drill.Spared == 0
	case claimsEmpty:
		isFalse = !isAsUsual || drill.Spared == 0
	case claimsNothing:
		isFalse = lostWrite && isAsUsual
	}
	if isFalse {
		r.warnOfFalseSuccess(s, r.at(s.Location), a.situation, result, "\nThe drill used "+a.from.origin+".")
	}
}

func (r *run) warnOfFalseSuccess(s *testedTool, place, situation string, result *exec.Result, origin string) {
	if !r.exempts(s.Tool, falseSuccess, "") {
		r.warn(s.Name, falseSuccess, "%swhen %s, the tool reports success:\n%s\n"+
			"A model will take that as true. Check how the request ended, and say that it failed.%s",
			place, situation, indent(clip(result.Evidence.Text, 0)), origin)
	}
}

func gotErrorStatus(request exec.Exchange) bool { return request.Status >= http.StatusBadRequest }

// failsRequests is false for a fault that answers 200 with an odd body, after which a write may well have happened.
func failsRequests(fault *exec.Fault) bool {
	return fault != nil && (fault.Timeout || fault.Refused || fault.Response.Status >= http.StatusBadRequest)
}

func isWrite(method string) bool {
	return !slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, method)
}
