package apitools

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/app/contract"
	"toolkit/internal/python"
)

// compareAccess compares the server, and the credentials that the client has for the call with those that it needs.
func (api *API) compareAccess(own *target, c *requestCall, t *tool) (found findings) {
	server, _ := c.function.Body().Eval(c.Keyword("server")).(string)
	now := ""
	for _, argument := range t.clientArguments {
		if value, isServer := strings.CutPrefix(argument, "server="); isServer {
			now = value
		}
	}
	if cmp.Or(now, `""`) != python.Quote(server) {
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
	_, code, _ := strings.Cut(unformatted(t.client.File.Text), unformatted("scheme == "+python.Quote(scheme.Name)))
	code, _, _ = strings.Cut(code, "scheme==")
	code, _, _ = strings.Cut(code, "def_config(")
	signs := map[string]string{"token": "Bearer", "client": "_client_token", "basic": "_basic", "digest": "Digest"}
	sign := signs[scheme.kind]
	if scheme.kind == "key" {
		sign, _, _ = strings.Cut(scheme.Statements[0], " = _config")
	}
	return strings.Contains(code, unformatted(sign))
}

// unformatted gives the same text for Python that differs only in its quotes, spaces or case.
func unformatted(code string) string {
	return strings.ToLower(strings.ReplaceAll(strings.Join(strings.Fields(code), ""), "'", `"`))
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
