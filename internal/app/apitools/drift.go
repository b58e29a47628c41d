package apitools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolkit/discover"
	"toolkit/internal/app/contract"
	"toolkit/internal/base/fault"
	"toolkit/internal/data/openapi"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Drift is how a document differs from the tools for its API. A major change is one that can make a call fail, and a
// minor one is something that the tools could now do, or should stop doing.
type Drift struct {
	*contract.Report
	// Compared counts the tools' requests that were looked up in the document.
	Compared int `json:"compared"`
	// WithoutTools lists the routes of the operations that no tool calls.
	WithoutTools []string `json:"operations_without_tools"`
}

// Compare reads the requests that the tools make from their source, and holds each against the document.
func (api *API) Compare(tree *discover.Tree) (*Drift, error) {
	own, err := api.targetToCompare(tree)
	if err != nil {
		return nil, err
	}
	api.client = newClient(own.prefix, api.Title, api.Document)
	d := &Drift{Report: &contract.Report{Changes: []contract.Change{}, Unresolved: []contract.Doubt{}}}
	called := map[*openapi.Operation]bool{}
	for _, c := range own.calls {
		called[api.operationFor(c)] = true
	}
	d.WithoutTools = []string{}
	var uncalled []*openapi.Operation
	for _, op := range api.Operations {
		if !called[op] {
			uncalled, d.WithoutTools = append(uncalled, op), append(d.WithoutTools, Route(op))
		}
	}
	d.add("", api.compareClient(own))
	for _, c := range own.calls {
		d.add(c.name(), api.compareCall(own, c, uncalled))
	}
	d.Compared = len(own.calls)
	slices.SortStableFunc(d.Changes, func(a, b contract.Change) int { return cmp.Compare(b.Level, a.Level) })
	return d, nil
}

func (api *API) targetToCompare(tree *discover.Tree) (*target, error) {
	all := slices.DeleteFunc(targets(tree), func(t *target) bool { return len(t.calls) == 0 })
	if len(all) == 0 {
		return nil, fault.New(fault.Usage, "no tool here calls the client that --openapi writes, so there is nothing "+
			"to compare\nMake such tools with: toolkit add --openapi FILE --include TAG")
	}
	score := func(t *target) float64 { return api.overlap(t.calls) + pick(api.isFor(tree, t), 1.0, 0) }
	best := slices.MaxFunc(all, func(a, b *target) int { return cmp.Compare(score(a), score(b)) })
	if score(best) == 0 && len(all) > 1 {
		return nil, fault.New(fault.Usage, "the toolkit has tools for %d APIs, and none of their operations is in this "+
			"document\nGive the document of one of them.", len(all))
	}
	return best, nil
}

// finding is one difference. At the level None, it is something that could not be compared.
type finding struct {
	level   contract.Level
	message string
}

type findings []finding

func (f *findings) add(level contract.Level, format string, args ...any) {
	*f = appendNew(*f, finding{level, printable(fmt.Sprintf(format, args...))})
}

func (d *Drift) add(tool string, found findings) {
	for _, each := range found {
		if each.level == contract.None {
			d.Unresolved = append(d.Unresolved, contract.Doubt{Tool: tool, Message: each.message, MayHide: true})
			continue
		}
		d.Changes = append(d.Changes, contract.Change{Tool: tool, Level: each.level, Message: each.message})
		d.Bump = max(d.Bump, each.level)
	}
}

func (api *API) compareClient(own *target) (found findings) {
	written, _ := own.constant("DEFAULT_URL").(string)
	if now := api.client.defaultURL(); written != "" && now != "" && strings.TrimRight(written, "/") != now {
		found.add(contract.Major, "the API is now at %s, and %s/%s has %s", now, own.folder, clientFile, written)
	}
	return found
}

// constant gives the value of a name in the package's client, or nil.
func (t *target) constant(name string) python.Value {
	value, _ := t.client.Scope().Lookup(name)
	return value
}

func (api *API) compareCall(own *target, c *requestCall, uncalled []*openapi.Operation) (found findings) {
	op := api.operationFor(c)
	switch {
	case c.method == "":
		found.add(contract.None, "the method or the path of its request is computed")
		return found
	case op == nil:
		return api.missingOperation(c, uncalled)
	}
	t, err := api.plan(op)
	if err != nil {
		found.add(contract.None, "%s cannot be compared: %v", Route(op), err)
		return found
	}
	if op.Deprecated && !strings.Contains(strings.ToLower(c.source()), "deprecated") {
		found.add(contract.Minor, "%s is deprecated", Route(op))
	}
	if slices.ContainsFunc(c.Keywords, func(k *syntax.Keyword) bool { return k.Name == "" }) {
		found.add(contract.None, "the arguments of its request are computed")
		return found
	}
	api.work = 0
	found = slices.Concat(found, api.compareParameters(c, t), api.compareBody(c, t), api.compareAccess(own, c, t))
	if api.work > maxWork {
		found.add(contract.None, "its schemas are too large to compare in full")
	}
	return found
}

// source is the text of the function that makes the call.
func (c *requestCall) source() string {
	span := c.function.Def.Range()
	return c.function.Scope.Module.File.Text[span.Start:span.End]
}

func (api *API) missingOperation(c *requestCall, uncalled []*openapi.Operation) (found findings) {
	if unread := api.byRoute[routeKey("*", c.path)]; unread != nil {
		found.add(contract.None, "%s cannot be compared: %v", c.path, api.failures[unread[0]])
		return found
	}
	for _, op := range uncalled {
		if api.names[op] == c.name() {
			found.add(contract.Major, "%s %s has moved to %s", c.method, c.path, Route(op))
			return found
		}
	}
	found.add(contract.Major, "%s %s is no longer in the API", c.method, c.path)
	return found
}

// AddDoubt records a reason, which may be "", why some tools may not have been compared.
func (d *Drift) AddDoubt(reason string) {
	if reason != "" {
		d.add("", findings{{contract.None, reason}})
	}
}
