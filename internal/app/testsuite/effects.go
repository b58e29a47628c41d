package testsuite

import (
	"net/http"
	"slices"

	"toolkit/internal/exec"
	"toolkit/internal/framework/source"
	"toolkit/spec"
)

// warnOfEffect holds what a case's requests did against what the tool says: its marking, and its result.
func (r *run) warnOfEffect(c chosenCase, result *exec.Result) {
	place := r.at(c.place())
	requests := ownRequests(result)
	// A POST is left out, since many services take a search as one.
	change := slices.IndexFunc(requests, func(request exec.Exchange) bool {
		return slices.Contains([]string{http.MethodPut, http.MethodPatch, http.MethodDelete}, request.Method)
	})
	if c.tool.Effect == spec.EffectRead && change >= 0 && !r.exempts(c.tool.Tool, wrongEffect, "") {
		r.warn(c.tool.Name, wrongEffect, "%sit is marked read, but sends %s %s\n"+
			"A client may run it without asking. Mark it write or destructive, or move the change to a tool of its own.",
			place, requests[change].Method, requests[change].URL)
	}
	r.warnOfFailedWrite(c.tool, place, result)
}

// ownRequests leaves out those of a server's start-up, which come first.
func ownRequests(result *exec.Result) []exec.Exchange {
	atStartUp := len(result.Evidence.Exchanges) - len(result.Evidence.ToolExchanges())
	return result.HTTP[min(atStartUp, len(result.HTTP)):]
}

// warnOfEffectEntries passes on what discovery found wrong with the manifest's effects.
func (r *run) warnOfEffectEntries() {
	for _, remark := range r.tree.Code.Remarks {
		if remark.Rule == source.EffectRule {
			r.warnOfManifest(remark.Rule, r.at(remark.Location)+remark.Message)
		}
	}
}
