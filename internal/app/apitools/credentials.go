package apitools

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/data/openapi"
	"toolkit/internal/data/secrets"
)

const (
	// manyUses is how many operations must take a password before it is taken for the caller's own.
	manyUses         = 5
	mostAlternatives = 4
)

// credential is a parameter of one operation that the client fills in.
type credential struct {
	op        *openapi.Operation
	parameter *openapi.Parameter
}

// findCredentials looks for the parameters and fields that are really credentials. They then come from config, and no
// model sees them.
func (api *API) findCredentials() {
	fields, takenBy := map[*openapi.Operation][]*openapi.Parameter{}, map[string]int{}
	readable := slices.DeleteFunc(slices.Clone(api.Operations), func(op *openapi.Operation) bool {
		return api.failures[op] != nil
	})
	// One allowance of work covers all the bodies, so a document cannot make this slow.
	for _, op := range readable {
		fields[op] = api.secretFields(api.exchanges[op].Body)
		taken := map[string]bool{}
		for _, p := range slices.Concat(api.exchanges[op].Parameters, fields[op]) {
			takenBy[p.Name] += pick(taken[p.Name], 0, 1)
			taken[p.Name] = true
		}
	}
	for _, op := range readable {
		// A secret that few operations take is their subject. One that most take is how the caller signs in.
		isOwnSecret := func(p *openapi.Parameter) bool {
			isSubject := p.In == "path" && len(op.Security) > 0
			uses := takenBy[p.Name]
			isUsual := uses == len(readable) || uses > 1 && 2*uses >= len(readable)
			return isUsual && !isSubject && mayBeSecret(p, uses)
		}
		ownFields := slices.DeleteFunc(fields[op], func(p *openapi.Parameter) bool { return !isOwnSecret(p) })
		api.adoptCredentials(op, slices.Concat(api.exchanges[op].Parameters, ownFields), isOwnSecret)
		api.hideFields(op, ownFields)
	}
	api.work = 0
}

// secretFields gives, as parameters, the fields of a body that may be secrets.
func (api *API) secretFields(given *openapi.Body) (found []*openapi.Parameter) {
	if given == nil || len(given.Contents) == 0 {
		return nil
	}
	content := api.bestContent(given)
	objects := api.shapes(content.Schema)
	if api.bodyFor(content).kind == "content" || !allAre(objects, "object") {
		return nil
	}
	api.work += len(objects[0].Properties)
	for _, property := range objects[0].Properties {
		p := &openapi.Parameter{Name: property.Name, In: "body", Description: property.Schema.Description}
		if mayBeSecret(p, manyUses) && !api.shapes(property.Schema)[0].ReadOnly {
			p.Required = slices.Contains(objects[0].Required, p.Name)
			found = append(found, p)
		}
	}
	return found
}

// hideFields marks fields as read-only, so that no tool offers them. Other operations may share the body.
func (api *API) hideFields(op *openapi.Operation, fields []*openapi.Parameter) {
	if len(fields) == 0 {
		return
	}
	hidden := &openapi.Schema{}
	for _, p := range fields {
		addProperty(hidden, p.Name, &openapi.Schema{ReadOnly: true})
	}
	exchange, given := *api.exchanges[op], *api.exchanges[op].Body
	given.Contents = nil
	for _, content := range exchange.Body.Contents {
		own := *content
		if allAre(api.shapes(own.Schema), "object") {
			own.Schema = both(own.Schema, hidden)
		}
		given.Contents = append(given.Contents, &own)
	}
	given.Required = given.Required || slices.ContainsFunc(slices.Concat(op.Security...),
		func(needed openapi.Requirement) bool { return needed.Scheme.In == "body" })
	exchange.Body = &given
	api.exchanges[op] = &exchange
}

// adoptCredentials makes the parameters that are credentials part of their operation's security.
func (api *API) adoptCredentials(
	op *openapi.Operation, parameters []*openapi.Parameter, isOwnSecret func(*openapi.Parameter) bool,
) {
	// One optional credential must not count as another way to give the one before it.
	isSecured := len(op.Security) > 0
	for _, p := range parameters {
		isScheme := func(scheme *openapi.Scheme) bool { return carries(scheme, p) }
		isRequirement := func(requirement openapi.Requirement) bool { return isScheme(requirement.Scheme) }
		i := slices.IndexFunc(api.Schemes, isScheme)
		if (i < 0 || p.In == "path") && !isCredential(p) && !isOwnSecret(p) {
			continue
		}
		api.credentials[credential{op, p}] = true
		isCovered := slices.ContainsFunc(op.Security, func(needed []openapi.Requirement) bool {
			return slices.ContainsFunc(needed, isRequirement)
		})
		// An optional one beside other credentials is another way to give those.
		if isCovered || !p.Required && isSecured {
			continue
		}
		if i < 0 {
			i = len(api.Schemes)
			api.Schemes = append(api.Schemes, &openapi.Scheme{
				Name: p.Name, Description: p.Description, Kind: "apiKey", In: p.In, Key: p.Name,
			})
		}
		requirement := openapi.Requirement{Scheme: api.Schemes[i]}
		alternatives := pick(len(op.Security) == 0, [][]openapi.Requirement{nil}, op.Security)
		op.Security = nil
		for _, needed := range alternatives {
			op.Security = append(op.Security, append(slices.Clip(needed), requirement))
		}
		// Each optional one doubles the alternatives, so only the first few are offered both ways.
		if !p.Required && len(alternatives) <= mostAlternatives {
			op.Security = append(op.Security, alternatives...)
		}
	}
}

// carries reports whether a scheme sends what a parameter names.
func carries(scheme *openapi.Scheme, p *openapi.Parameter) bool {
	if scheme.Kind != "apiKey" {
		return p.In == "header" && strings.EqualFold(p.Name, "Authorization")
	}
	return scheme.In == p.In && (scheme.Key == p.Name || p.In == "header" && strings.EqualFold(scheme.Key, p.Name))
}

func isCalledAKey(p *openapi.Parameter) bool {
	said := strings.ToLower(words.OneLine(p.Description[:min(len(p.Description), 80)]))
	return words.ContainsAny(opening(said, 40), "api key", "api-key", "apikey", "api token", "auth token", "access token",
		"authentication token", "authentication key", "access key", "application key", "license key", "developer key")
}

// mayBeSecret judges a parameter that a number of operations take.
func mayBeSecret(p *openapi.Parameter, uses int) bool {
	name := words.Split(p.Name)
	if len(name) == 0 {
		return false
	}
	whole, last := strings.Join(name, ""), name[len(name)-1]
	switch {
	case whole == "secret" || strings.HasPrefix(last, "pass"):
		return uses >= manyUses && secrets.IsCredential(p.Name)
	case slices.Contains([]string{"key", "token", "appid", "auth"}, whole):
		return isCalledAKey(p)
	case slices.Contains([]string{"id", "ids", "sid", "uuid", "name", "type"}, last):
		return false
	}
	return secrets.IsCredential(p.Name) || slices.Contains([]string{"jwt", "wskey", "appkey", "authkey"}, whole) ||
		strings.HasPrefix(whole, "apikey") || strings.HasPrefix(whole, "yourapikey") || strings.HasSuffix(whole, "apikey")
}

// isCredential leaves alone a password or a secret in a query, which is usually the subject of its operation.
func isCredential(p *openapi.Parameter) bool {
	name := words.Split(p.Name)
	if p.In == "path" || p.In == "body" || len(name) == 0 {
		return false
	}
	last := name[len(name)-1]
	switch {
	case p.In == "header" && last == "authorization":
		return true
	case len(name) <= 2 && (last == "key" || last == "token") && isCalledAKey(p):
		return len(name) == 1 || secrets.IsSecretKey(p.Name)
	case p.In == "query":
		return slices.Contains([]string{"apikey", "apitoken", "accesstoken", "authtoken", "oauthtoken", "clientsecret"},
			strings.Join(name, ""))
	}
	return secrets.IsCredential(p.Name)
}
