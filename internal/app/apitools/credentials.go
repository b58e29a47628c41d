package apitools

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/data/openapi"
	"toolkit/internal/data/secrets"
)

// adoptCredentials finds the parameters that are really credentials, and makes them part of their operation's security.
// They then come from config, and no model sees them.
func (api *API) adoptCredentials(op *openapi.Operation, parameters []*openapi.Parameter) {
	for _, p := range parameters {
		isScheme := func(scheme *openapi.Scheme) bool { return carries(scheme, p) }
		isRequirement := func(requirement openapi.Requirement) bool { return isScheme(requirement.Scheme) }
		i := slices.IndexFunc(api.Schemes, isScheme)
		if i < 0 && !isCredential(p) {
			continue
		}
		api.credentials[p] = true
		isCovered := slices.ContainsFunc(op.Security, func(needed []openapi.Requirement) bool {
			return slices.ContainsFunc(needed, isRequirement)
		})
		// An optional one beside other credentials is another way to give those.
		if isCovered || !p.Required && len(op.Security) > 0 {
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
		if !p.Required {
			op.Security = append(op.Security, nil)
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

// isCredential leaves alone a password or a secret in a query, which is usually the subject of its operation.
func isCredential(p *openapi.Parameter) bool {
	name := words.Split(p.Name)
	if p.In == "path" || len(name) == 0 {
		return false
	}
	last := name[len(name)-1]
	said := strings.ToLower(opening(words.OneLine(p.Description), 40))
	switch {
	case p.In == "header" && last == "authorization":
		return true
	case len(name) <= 2 && (last == "key" || last == "token") &&
		words.ContainsAny(said, "api key", "api token", "auth token", "authentication token", "access token"):
		return len(name) == 1 || secrets.IsSecretKey(p.Name)
	case p.In == "query":
		return slices.Contains([]string{"apikey", "apitoken", "accesstoken", "authtoken", "oauthtoken", "clientsecret"},
			strings.Join(name, ""))
	}
	return secrets.IsCredential(p.Name)
}
