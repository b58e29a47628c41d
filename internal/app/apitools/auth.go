package apitools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"toolkit/internal/data/openapi"
	"toolkit/internal/data/yamledit"
	"toolkit/internal/python"
	"toolkit/spec"
)

// clientScheme is a way to authenticate that client.py has.
type clientScheme struct {
	// Name is what the tools call it, and Statements are the Python that applies it.
	Name       string
	Statements []string
	declared   *openapi.Scheme
	// kind is "key", "token", "basic", "digest", or "client" for OAuth's client credentials.
	kind string
	// neededKey is the config key that it cannot do without, if there is just one.
	neededKey string
	// mockTokenURL is set for the kind "client".
	mockTokenURL string
}

// authChoice is the schemes that are needed together.
type authChoice []authNeed

type authNeed struct {
	scheme *clientScheme
	scopes []string
}

// keyPlaces has, for each place that a key may go, the attribute of the client's _Login and a word for people.
var keyPlaces = map[string]struct{ attribute, noun string }{
	"header": {"headers", "header"}, "query": {"query", "parameter"}, "cookie": {"cookies", "cookie"},
	"path": {"path", "path parameter"}, "body": {"body", "field"},
}

// schemeKind is "" for a scheme that client.py cannot do.
func schemeKind(scheme *openapi.Scheme) string {
	switch kind := strings.ToLower(scheme.Kind); kind {
	case "apikey":
		isToken := !strings.ContainsFunc(scheme.Key, func(r rune) bool {
			return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r)
		})
		isInHeader := scheme.In == "header" || scheme.In == "cookie"
		if scheme.Key != "" && keyPlaces[scheme.In].attribute != "" && (isToken || !isInHeader) {
			return "key"
		}
	case "oauth2":
		if _, ok := parseServer(scheme.TokenURL); ok && scheme.TokenURL != "" {
			return "client"
		}
		return "token"
	case "bearer", "openidconnect":
		return "token"
	case "basic", "digest":
		return kind
	}
	return ""
}

func (c *client) addSchemes(doc *openapi.Document) {
	// Kinds of one family would have the same keys.
	family := map[string]string{"key": "key", "token": "token", "client": "token", "basic": "user", "digest": "user"}
	count := map[string]int{}
	for _, declared := range doc.Schemes {
		if kind := schemeKind(declared); kind != "" {
			c.schemes = append(c.schemes, &clientScheme{declared: declared, kind: kind})
			count[family[kind]] += pick(c.sameKeyElsewhere(c.schemes[len(c.schemes)-1]) == nil, 1, 0)
			count["all "+kind]++
		}
	}
	// Many APIs that need a token, GitHub's among them, do not say so in their document.
	if len(c.schemes) == 0 {
		declared := &openapi.Scheme{Name: "bearer", Description: "The document asks for none, so it may not be needed."}
		c.schemes = append(c.schemes, &clientScheme{declared: declared, kind: "token"})
	}
	c.statesAuth = slices.ContainsFunc(doc.Operations, func(op *openapi.Operation) bool { return len(op.Security) > 0 })
	for _, scheme := range c.schemes {
		name := strings.ToLower(cmp.Or(keyWords(scheme.declared.Name), "scheme"))
		scheme.Name = name
		for n := 2; c.taken[scheme.Name]; n++ {
			scheme.Name = fmt.Sprintf("%s_%d", name, n)
		}
		c.taken[scheme.Name] = true
		c.addStatements(scheme, count[family[scheme.kind]] > 1, count["all client"] > 1)
	}
	c.settleUsualAuth(doc.Operations)
}

// sameKeyElsewhere finds an earlier scheme that holds the same secret, as where an API takes one key in the query of
// its reads and in the body of its writes, or its bearer token as a parameter too.
func (c *client) sameKeyElsewhere(s *clientScheme) *clientScheme {
	isToken := s.declared.Key == "token" || s.declared.Key == "access_token"
	for _, other := range c.schemes[:slices.Index(c.schemes, s)] {
		if s.kind == "key" && (other.declared.Key == s.declared.Key && other.declared.In != s.declared.In ||
			isToken && other.kind == "token") {
			return other
		}
	}
	return nil
}

// addStatements declares a scheme's keys, and writes the Python that reads them. The keys have the scheme's name if
// another scheme has the same kind of credential, or of OAuth client.
func (c *client) addStatements(s *clientScheme, isShared, isClientShared bool) {
	suffixOf := func(suffix string, isNamed bool) string {
		if !isNamed {
			return suffix
		}
		words := slices.DeleteFunc(strings.Split(strings.ToUpper(s.Name), "_"), func(word string) bool {
			return word == "API" || word == "KEY" || word == "APIKEY" || word == "AUTH" || word == suffix
		})
		if len(words) == 0 {
			return suffix
		}
		return strings.Join(words, "_") + "_" + strings.TrimPrefix(suffix, "API_")
	}
	// A short description often says how to write the value, as in "Put the word token in front".
	isBlank := func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }
	note := strings.Join(strings.FieldsFunc(s.declared.Description, isBlank), " ")
	declare := func(suffix, description string, isSecret bool) string {
		if note != "" && len(note) <= 200 {
			description, note = description+" "+note, ""
		}
		mock := "mock-" + strings.ToLower(strings.ReplaceAll(c.prefix+"-"+suffix, "_", "-"))
		return c.addKey(suffix, spec.ConfigKey{Description: description, Secret: isSecret, Mock: &mock})
	}
	say := func(format string, values ...any) {
		s.Statements = append(s.Statements, fmt.Sprintf(format, values...))
	}
	switch s.kind {
	case "key":
		place, name := keyPlaces[s.declared.In], s.declared.Key
		if other := c.sameKeyElsewhere(s); other != nil {
			s.neededKey = other.neededKey
		} else {
			description := fmt.Sprintf("The whole value of the %s %q.", place.noun, name)
			s.neededKey = declare(suffixOf("API_KEY", isShared), description, true)
		}
		say("login.%s[%s] = _config(login, %q)", place.attribute, python.Quote(name), s.neededKey)
	case "token":
		s.neededKey = declare(suffixOf("TOKEN", isShared), `An access token, without the word "Bearer".`, true)
		say(`login.headers["Authorization"] = "Bearer " + _config(login, %q)`, s.neededKey)
	case "basic", "digest":
		s.neededKey = declare(suffixOf("USERNAME", isShared), "The user's name.", false)
		say("username = _config(login, %q, secret=False)", s.neededKey)
		password := declare(suffixOf("PASSWORD", isShared), "The user's password, if there is one.", true)
		say("password = _config(login, %q, required=False)", password)
		if s.kind == "digest" {
			say("login.auth = httpx.DigestAuth(username, password)")
		} else {
			say(`login.headers["Authorization"] = _basic(login, username, password)`)
		}
	case "client":
		id := declare(suffixOf("CLIENT_ID", isClientShared), "The OAuth client's id.", false)
		secret := declare(suffixOf("CLIENT_SECRET", isClientShared), "The OAuth client's secret.", true)
		token := declare(suffixOf("TOKEN", isShared), "An access token, to use in place of "+id+".", true)
		address, _ := parseServer(s.declared.TokenURL)
		c.addServer(address, suffixOf("TOKEN", isClientShared)+"_URL")
		server, mock := c.locate(address)
		s.mockTokenURL = mock
		say("token = _config(login, %q, required=False)", token)
		say("if not token:")
		say("    client_id = _config(login, %q, secret=False)", id)
		say("    secret = _config(login, %q)", secret)
		say("    token = _client_token(login, %s, client_id, secret, scopes)", python.Quote(server))
		say(`login.headers["Authorization"] = "Bearer " + token`)
	}
}

// settleUsualAuth finds what most operations need. A key is required only if no operation can do without it, since a
// live run demands a required key of every tool.
func (c *client) settleUsualAuth(operations []*openapi.Operation) {
	uses, most := map[string]int{}, 0
	choices, needs := 0, map[string]int{}
	for _, op := range operations {
		auth, err := c.authOf(op)
		if err != nil {
			continue
		}
		source := authSource(auth, 0, 0)
		uses[source]++
		if uses[source] > most {
			c.usualAuth, most = auth, uses[source]
		}
		choices += max(len(auth), 1)
		for _, need := range slices.Concat(auth...) {
			needs[need.scheme.neededKey]++
		}
	}
	for i, key := range c.keys {
		c.keys[i].Required = key.Required || choices > 0 && needs[key.Name] == choices
	}
}

// authOf lists the choices that client.py can do. Going without credentials comes last, so that any are sent.
func (c *client) authOf(op *openapi.Operation) ([]authChoice, error) {
	var auth []authChoice
	var isOptional bool
	var unusable *openapi.Scheme
	for _, requirements := range op.Security {
		var choice authChoice
		for _, required := range requirements {
			i := slices.IndexFunc(c.schemes, func(s *clientScheme) bool { return s.declared == required.Scheme })
			switch {
			case i < 0:
				unusable = required.Scheme
			case c.schemes[i].kind == "client":
				choice = append(choice, authNeed{c.schemes[i], required.Scopes})
			default:
				choice = append(choice, authNeed{scheme: c.schemes[i]})
			}
		}
		isOptional = isOptional || len(requirements) == 0
		isSame := func(other authChoice) bool { return other.source() == choice.source() }
		if len(choice) > 0 && len(choice) == len(requirements) && !slices.ContainsFunc(auth, isSame) {
			auth = append(auth, choice)
		}
	}
	switch {
	case !c.statesAuth, len(auth) == 0 && unusable != nil && unusable.Kind == "undefined":
		// The document does not say what is needed, so whatever the user has set is sent.
		for _, scheme := range c.schemes {
			auth = append(auth, authChoice{{scheme: scheme}})
		}
		auth = append(auth, nil)
	case isOptional && len(auth) > 0:
		auth = append(auth, nil)
	case !isOptional && len(auth) == 0 && unusable != nil:
		return nil, fmt.Errorf("it needs the security scheme %q (%q), which the client cannot do",
			unusable.Name, unusable.Kind)
	}
	return auth, nil
}

func (choice authChoice) source() string { return authSource([]authChoice{choice}, 0, 0) }

// authSource writes choices as client.py's Auth, on a line with that indent and that many other columns.
func authSource(auth []authChoice, indent, used int) string {
	var choices []string
	for _, choice := range auth {
		var needs []string
		for _, need := range choice {
			var scopes []string
			for _, scope := range need.scopes {
				scopes = append(scopes, python.Quote(scope))
			}
			name := python.Quote(need.scheme.Name) + ": "
			needs = append(needs, name+bracketed("[]", scopes, indent+8, len(name)+1))
		}
		choices = append(choices, bracketed("{}", needs, indent+4, 1))
	}
	return bracketed("[]", choices, indent, used)
}

// bracketed writes items on one line if they fit there, and else on a line each.
func bracketed(brackets string, items []string, indent, used int) string {
	line := brackets[:1] + strings.Join(items, ", ") + brackets[1:]
	if !strings.Contains(line, "\n") && indent+used+columnsOf(line) <= lineWidth {
		return line
	}
	margin := "\n" + strings.Repeat(" ", indent)
	return brackets[:1] + margin + "    " + strings.Join(items, ","+margin+"    ") + "," + margin + brackets[1:]
}

func columnsOf(line string) int { return uniseg.StringWidth(line) }

// mocks answers requests for OAuth tokens. Mock mode makes those only where a scheme's own token is set to "".
func (c *client) mocks() []yamledit.Expanded {
	var mocks []yamledit.Expanded
	seen := map[string]bool{"": true}
	for _, scheme := range c.schemes {
		if seen[scheme.mockTokenURL] {
			continue
		}
		seen[scheme.mockTokenURL] = true
		request := yamledit.Expanded{
			{Key: "method", Value: "POST"},
			{Key: "url", Value: scheme.mockTokenURL},
			{Key: "form", Value: spec.Object{{Key: "grant_type", Value: "client_credentials"}}},
		}
		grant := spec.Object{{Key: "access_token", Value: "mock-access-token"}, {Key: "token_type", Value: "Bearer"}}
		response := yamledit.Expanded{{Key: "json", Value: grant}}
		mocks = append(mocks, yamledit.Expanded{{Key: "request", Value: request}, {Key: "response", Value: response}})
	}
	return mocks
}
