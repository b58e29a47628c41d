package apitools

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"toolkit/discover"
	"toolkit/internal/app/contract"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/words"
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
	*f = appendNew(*f, finding{level, words.OneLine(fmt.Sprintf(format, args...))})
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
	if op.Deprecated && !strings.Contains(strings.ToLower(c.doc()), "deprecated") {
		found.add(contract.Minor, "%s is deprecated", Route(op))
	}
	if slices.ContainsFunc(c.Keywords, func(k *syntax.Keyword) bool { return k.Name == "" }) {
		found.add(contract.None, "the arguments of its request are computed")
		return found
	}
	return slices.Concat(found, api.compareParameters(c, t), api.compareBody(c, t), api.compareAccess(own, c, t))
}

func (c *requestCall) doc() string {
	doc, _ := c.function.Doc()
	return doc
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

func (api *API) compareParameters(c *requestCall, t *tool) (found findings) {
	nouns := map[string]string{"path": "path parameter", "query": "query parameter", "header": "header", "cookie": "cookie"}
	for _, each := range keywords {
		place, noun := each[0], nouns[each[0]]
		sent, isKnown := c.sentFields(c.Keyword(each[1]))
		if !isKnown {
			found.add(contract.None, "its %s= is computed", each[1])
			continue
		}
		accepted := api.parameterSchema(t, place)
		for i := range sent {
			sent[i].key = sameKey(c, t, place, sent[i].key, accepted)
			found = append(found, compareEncoding(noun, sent[i], t.parameterAt(place, sent[i].key))...)
		}
		comparison := &comparison{API: api, noun: noun}
		found = append(found, comparison.fields("", objectOf(sent), accepted)...)
	}
	return found
}

// parameterSchema has an operation's parameters in one place as an object.
func (api *API) parameterSchema(t *tool, place string) *shape {
	object := &shape{Types: []string{"object"}}
	for _, p := range t.parameters {
		if p.place == place {
			object.Properties = append(object.Properties, openapi.Property{Name: p.key, Schema: p.schema})
			object.Required = append(object.Required, pick(p.required, []string{p.key}, nil)...)
		}
	}
	// These are in the document, but no new tool would offer them.
	for _, p := range api.exchanges[t.op].Parameters {
		if p.In == place && place != "path" && propertyOf(object, p.Name) == nil {
			hidden := &openapi.Schema{Deprecated: p.Deprecated, ReadOnly: !p.Deprecated, AllOf: []*openapi.Schema{p.Schema}}
			object.Properties = append(object.Properties, openapi.Property{Name: p.Name, Schema: hidden})
		}
	}
	return object
}

// sameKey gives the document's name for a key. That of a path parameter is never sent, nor does a header's case count.
func sameKey(c *requestCall, t *tool, place, key string, accepted *shape) string {
	now := placeholdersIn(t.op.Path)
	if i := slices.Index(placeholdersIn(c.path), key); place == "path" && i >= 0 && i < len(now) {
		return now[i]
	}
	for _, property := range accepted.Properties {
		if place == "header" && strings.EqualFold(property.Name, key) {
			return property.Name
		}
	}
	return key
}

func compareEncoding(noun string, sent sentField, now *parameter) (found findings) {
	if now == nil || sent.styled == nil || maps.Equal(sent.styled, styledOptions(now)) {
		return nil
	}
	found.add(contract.Major, "the %s %s is now encoded in another way; send it as %s", noun, sent.key,
		styled(now, cmp.Or(sent.variable, now.name)))
	return found
}

func (api *API) compareBody(c *requestCall, t *tool) (found findings) {
	var written *syntax.Keyword
	for _, keyword := range c.Keywords {
		if slices.Contains([]string{"json", "form", "multipart", "content"}, keyword.Name) {
			written = keyword
		}
	}
	given := api.exchanges[t.op].Body
	switch {
	case written == nil && t.body == nil:
		return nil
	case written == nil:
		isNeeded := slices.ContainsFunc(t.parameters, func(p *parameter) bool { return p.place == "body" && p.required })
		found.add(pick(isNeeded || given.Required, contract.Major, contract.Minor), "%s now takes a body", Route(t.op))
		return found
	case given == nil || len(given.Contents) == 0:
		found.add(contract.Major, "%s no longer takes a body", Route(t.op))
		return found
	}
	contentType, _ := c.function.Body().Eval(c.Keyword("content_type")).(string)
	i := slices.IndexFunc(given.Contents, func(content *openapi.Content) bool {
		offered := api.bodyFor(content)
		return offered.kind == written.Name && baseType(offered.contentType) == baseType(contentType)
	})
	if i < 0 {
		found.add(contract.Major, "its body must now be %s", given.Contents[0].MediaType)
		return found
	}
	if written.Name == "content" {
		return nil
	}
	schema, isKnown := c.sentValue(written.Value)
	if !isKnown {
		found.add(contract.None, "its %s= is computed", written.Name)
		return found
	}
	if sent, _ := c.sentFields(written.Value); t.body != nil && t.body.content == given.Contents[i] {
		for _, each := range sent {
			found = append(found, compareEncoding("field", each, t.parameterAt("body", each.key))...)
		}
	}
	return append(found, (&comparison{API: api, noun: "field"}).value("", schema, given.Contents[i].Schema)...)
}

// compareAccess compares the server, and the credentials that the client has for the call with those that it needs.
func (api *API) compareAccess(own *target, c *requestCall, t *tool) (found findings) {
	server, _ := c.function.Body().Eval(c.Keyword("server")).(string)
	now := ""
	for _, argument := range t.clientArguments {
		if value, isServer := strings.CutPrefix(argument, "server="); isServer {
			now = value
		}
	}
	if cmp.Or(now, `""`) != pyString(server) {
		found.add(contract.Major, "%s is now at another server: %s", Route(t.op), cmp.Or(t.op.Server, api.Server))
	}
	written := own.constant("DEFAULT_AUTH")
	if given := c.Keyword("auth"); given != nil {
		written = c.function.Body().Eval(given)
	}
	has, isKnown := schemeSets(written)
	needs, _ := api.client.authOf(t.op)
	switch {
	case !isKnown:
		found.add(contract.None, "its auth= is computed")
	case len(needs) > 0 && !slices.ContainsFunc(needs, func(choice authChoice) bool { return own.canDo(choice, has) }):
		found.add(contract.Major, "it now authenticates with %s", describeChoice(needs[0]))
	}
	return found
}

// schemeSets reads a value of the client's type Auth.
func schemeSets(value python.Value) (sets []*python.Dict, isKnown bool) {
	list, isList := value.(*python.List)
	if !isList {
		return nil, false
	}
	for _, item := range list.Items {
		set, isDict := item.(*python.Dict)
		if !isDict {
			return nil, false
		}
		sets = append(sets, set)
	}
	return sets, true
}

// canDo reports whether one of a call's sets of schemes meets a choice.
func (t *target) canDo(choice authChoice, sets []*python.Dict) bool {
	return len(choice) == 0 || slices.ContainsFunc(sets, func(set *python.Dict) bool {
		return !slices.ContainsFunc(choice, func(need authNeed) bool {
			scopes, _ := python.Strings(set.Get(need.scheme.Name))
			lacksScope := slices.ContainsFunc(need.scopes, func(scope string) bool { return !slices.Contains(scopes, scope) })
			return set.Get(need.scheme.Name) == nil || lacksScope || !t.hasScheme(need.scheme)
		})
	})
}

// hasScheme reports whether the package's client has a scheme by that name, which sends what the document asks for.
func (t *target) hasScheme(scheme *clientScheme) bool {
	_, code, _ := strings.Cut(t.client.File.Text, "scheme == "+pyString(scheme.Name))
	code, _, _ = strings.Cut(code, "scheme == ")
	code, _, _ = strings.Cut(code, "\ndef ")
	signs := map[string]string{"token": "Bearer", "client": "_client_token", "basic": "_basic", "digest": "Digest"}
	sign := signs[scheme.kind]
	if scheme.kind == "key" {
		sign, _, _ = strings.Cut(scheme.Statements[0], " = _config")
	}
	return strings.Contains(strings.ToLower(code), strings.ToLower(sign))
}

func describeChoice(choice authChoice) string {
	var schemes []string
	for _, need := range choice {
		declared := need.scheme.declared
		about := pick(declared.Kind == "apiKey", declared.In+" "+declared.Key, declared.Kind)
		schemes = append(schemes, declared.Name+" ("+strings.Join(append([]string{about}, need.scopes...), ", ")+")")
	}
	return strings.Join(schemes, " and ")
}

// AddDoubt records a reason, which may be "", why some tools may not have been compared.
func (d *Drift) AddDoubt(reason string) {
	if reason != "" {
		d.add("", findings{{contract.None, reason}})
	}
}
