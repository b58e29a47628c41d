package secrets

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/testing/testenv/property"
)

// Made-up credentials are joined here, so that no scanner takes this file for a leak.
const (
	madeUp    = "a1B2c3D4" + "e5F6g7H8i9J0"
	madeUpJWT = "eyJ" + "hbGciOiJIUzI1NiJ9.eyJ" + "zdWIiOiIxIn0.c2lnbmF0dXJl"
	madeUpPEM = "-----BEGIN PRIVATE" + " KEY-----\nMIIEvQIBADANBgkqhkiG9w0B\nAQEFAASCmadeup==\n" +
		"-----END PRIVATE" + " KEY-----"
)

// gated passes a text through a fresh gate, as JSON if it is that.
func gated(text string, redact ...string) string {
	g := NewGate(nil, []string{"mock-key"}, redact)
	g.LearnText(text)
	if json.Valid([]byte(text)) {
		return string(g.Swaps().JSON([]byte(text)))
	}
	return g.Swaps().Text(text)
}

// checkGated takes texts in which each value to be replaced is written «VALUE→NAME», and $T is a token.
func checkGated(t *testing.T, redact []string, cases ...string) {
	t.Helper()
	for _, marked := range cases {
		var text, want string
		for piece := range strings.SplitSeq(strings.ReplaceAll(marked, "$T", madeUp), "»") {
			plain, swap, isMarked := strings.Cut(piece, "«")
			value, name, _ := strings.Cut(swap, "→")
			if isMarked && !isDigit(name[0]) {
				name = "mock-placeholder-" + name
			}
			text, want = text+plain+value, want+plain+name
		}
		if got := gated(text, redact...); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
		if again := gated(want, redact...); again != want {
			t.Errorf("%s\nbecame, when gated again, %s", want, again)
		}
	}
}

func TestGateReplacesKeysWithNoTellingName(t *testing.T) {
	checkGated(t, nil,
		`{"d":"«$T→jwk»","kty":"EC","x":"x9Y8z7W6v5U4"}`, `{"d":"$T"}`,
		`{"key":"«$T$T→key»"}`, `{"key":"reports/$T$T"}`, `{"key":"9f86d081884c7d659a2feaa0c55ad015"}`,
		`<member><name>token</name><value><string>«$T→token»</string></value></member>`,
		`{"password":{"S":"«$T→password»"}}`,
		`postgres://app:«ab/$T→password»@db.test/x`, `https://api.test:8443/users/bob@mail.test`,
	)
}

func TestGateReplacesWhatIsNamedAsACredential(t *testing.T) {
	checkGated(t, nil,
		`{"password": "«correct horse battery→password»", "note": "it is «correct horse battery→password»"}`,
		`{"password": "«password→password»", "grant_type": "password", "hint": "a password"}`,
		`{"user": "admin", "pwd": "«admin→pwd»", "roles": ["admin"]}`,
		`[{"access_token": "«$T→access_token»"}, {"access_token": "«x$T→access_token-2»"}]`,
		`{"Credentials": {"SecretAccessKey": "«ab/$T→SecretAccessKey»", "SessionToken": "«$T==→SessionToken»"}}`,
		`{"recovery_codes": ["«1111-2222→recovery_codes»", "«abcde→recovery_codes-2»"], "n": 3}`,
		`{"secrets": {"db": "«swordfish→db»", "type": "vault"}, "pin": «4821→999000001», "count": 4821}`,
		`{"api_key": {"value": "«$T→api_key»", "created_at": "2024-01-01"}}`,
		`[{"value": "«hunter→DB_PASSWORD»", "name": "DB_PASSWORD"}, {"name": "HOST", "value": "db"}]`,
		`{"body": "{\"inner\": \"{\\\"client_secret\\\": \\\"«$T→client_secret»\\\"}\"}"}`,
		"{\"a\": 1}\n{\"token\": \"«$T→token»\"}\n",
		"event: login\ndata: {\"refresh_token\": \"«$T→refresh_token»\"}\n\n",
		`got {'password': '«it is mine→password»', 'user': 'bob'} and Login(token='«$T→token»')`,
		`{"cut": "short", "api_key": "«$T→api_key»`,
		`said {\"password\":\"«hunter22→password»\"}`,
		`[('X-Api-Key', '«$T→X-Api-Key»'), ('Accept', 'text/html5')]`,
		`grant_type=password&username=bob&password=«a+b%26c→password»&user%5Bapi_key%5D=«$T→api_key»`,
		`Server=db;User Id=sa;Password=«my pass 1→Password»;AccountKey=«$T+/==→AccountKey»;Port=1`,
		`Password=«my pass→Password»; Server=x`, "X-Api-Key: «abcdefgh→X-Api-Key»",
		`{"invite_token": "«abc123→invite_token»"}`,
		`{"password": "«not my dog→password»", "pwd": "«{a#1}→pwd»", "secret": "«/abcDEF12/x→secret»"}`,
		`<a b="{&quot;password&quot;:&quot;«admin→password»&quot;,&quot;role&quot;:&quot;admin&quot;}"/>`,
		`Driver=x;PWD={«a;b1234→PWD»};`,
		"password: «correct horse battery→password»\nuser: bob",
		"DB_PASSWORD=«swordfish→DB_PASSWORD»\naws_secret_access_key = «$T→aws_secret_access_key»",
		`failed (api_key=«$T→api_key»), with password: «hunter2→password».`,
		"password: «hunter22→password» expires_in_2_days",
		`run --password «hunter22→password» --retries 12345678`,
		`<r xmlns:a="x"><a:Password Type="text">«p&amp;w 12345→Password»</a:Password><N>3</N></r>`,
		`<r><Secret><![CDATA[«a<b>c→Secret»]]></Secret><u apiKey="«$T→apiKey»"/></r>`,
		`<P><Name>db_password</Name><Value>«swordfish→db_password»</Value></P><P><Name>a</Name><Value>b</Value></P>`,
		`<form><input type="hidden" name="csrf_token" value="«$T→csrf_token»"><input name="q" value="cats"></form>`,
		`<a href="/f?a=1&amp;X-Amz-Signature=«0f1e2d3c4b5a6978→X-Amz-Signature»&amp;sig=«$T%3D→sig»">get</a>`,
		`See https://app.test/cb?code=«4/0Abc123x→code»&state=1#id_token=«$T→id_token».`,
		`https://a.test/?next=https%3A%2F%2Fb.test%2F%3Faccess_token%3D«$T→access_token»`,
		"> Authorization: Bearer «abc→authorization»\n> Cookie: theme=dark; sid=«x1→cookie-sid»\n",
	)
}

func TestGateReplacesWhatHasTheFormOfACredential(t *testing.T) {
	checkGated(t, nil,
		"key:\n«"+madeUpPEM+"→private_key»\nend",
		`{"blob": "«`+strings.ReplaceAll(madeUpPEM, "\n", `\n`)+`→private_key»\n"}`,
		"cut «"+madeUpPEM[:50]+"→private_key»",
		"It is «"+madeUpJWT+"→jwt».",
		`{"dsn": "postgres://postgres:«postgres→password»@db/postgres", "b": "redis://:«p%40ss12345→password-2»@h"}`,
		"sent Bearer «$T→authorization», and «ghp"+"_$T$T→api_key» or «npm"+"_$T$T→api_key-2»",
		"https://hooks.slack"+".com/services/«T01/B02/$T→webhook» https://«$T→token»@git.test/r",
	)
}

func TestGateLeavesTheRestAlone(t *testing.T) {
	checkGated(t, nil,
		`{"next_page_token": "$T", "nextToken": "$T", "cursor": "$T", "ContinuationToken": "$T", "syncToken": "$T"}`,
		`{"id": "$T", "sha": "$T", "etag": "$T", "key": "$T", "signature": "$T", "public_key": "$T", "code": "$T"}`,
		`{"max_tokens": 4096, "total_tokens": 12345678, "token_type": "Bearer", "token": "ETH", "tokens": ["a", "bc"]}`,
		`{"has_password": true, "password": null, "secret": false, "api_key": "", "token": "***", "pwd": "/home/bob"}`,
		`{"password": {"type": "string", "minLength": 8, "description": "Pick one"}, "required": ["password", "user"]}`,
		`{"errors": {"password": ["is weak"]}, "password": "This field is required.", "token_url": "https://a.test/t"}`,
		`{"token": {"symbol": "USDC", "name": "USD Coin", "decimals": 6}, "eos_token": "<|endoftext|>"}`,
		`{"authorization": "Bearer mock-key", "api_key": "mock-key", "secret": "${SECRET}"}`,
		"Basic "+base64.StdEncoding.EncodeToString([]byte("user:mock-key")),
		"Password: required", "Invalid token: expired", "Wrong password: try again", "API_KEY: set it in .env",
		"password: must have 8 characters", "Basic authentication needs a Bearer token; pass --token TOKEN",
		`token = os.environ["TOKEN"]`, "password=password", "login(user=user, password=pw, api_key=self.key2)",
		"def login(password: str, token: Optional[str] = None):", "    password: str = None", "password = getpass()",
		`headers = {"Authorization": f"Bearer {token}", "X-Api-Key": api_key}`, `url = f"{base}?api_key={key}"`,
		`Send it as "Authorization: Bearer TOKEN".`, `authorization = headers.get("a")`, "api_key = b64decode(raw)",
		`{"pagination": {"token": "$T"}, "api_keys": [{"id": "k1", "created_by": "bob", "permissions": ["read"]}]}`,
		"if password == expected1234:", "set WEATHER_API_KEY=<your key> or API_KEY=... in .env",
		"missing secret: WEATHER_API_KEY", "tests/test_token.py:12: failed", "tools/auth.py:120:5: token:refresh_v2",
		"https://a.test:8443/?page_token=$T&code=SUMMER24&key=name&to=a@b.test",
		"-----BEGIN PUBLIC KEY-----\nMIIEvQIBADANBgkqhkiG9w0B\n-----END PUBLIC KEY-----",
	)
}

func TestGateRedacts(t *testing.T) {
	checkGated(t, []string{"email", "customer.phone", "first_name", "address", "age"},
		`{"a": [{"E-Mail": "«bob@real.org→E-Mail@example.test»"}], "text": "to «bob@real.org→E-Mail@example.test»"}`,
		`{"customer": [{"phone": «5551234567→999000001»}], "shop": {"phone": "5550000000"}}`,
		`{"firstName": "«Bob→firstName»", "Bob": "Customer «Bob→firstName» called Bobby\n«Bob→firstName»"}`,
		`{"address": {"city": "«test→city»", "lines": ["«email→lines»"], "ok": true}, "email": null}`,
		`{"age": «42→999000001», "total": 42, "price": 1.42}`,
		`<customer id="7"><phone>«555 1234→phone»</phone></customer><shop><phone>555 9999</phone></shop>`,
		`customer%5Bphone%5D=«555+1234→phone»&phone=1`,
	)
}

func TestGateLearnsFromHeadersAddressesAndValues(t *testing.T) {
	config := Swaps{}.With(Swap{Key: "KEY", Real: "real-key-12345", Mock: "mock-placeholder-token"})
	g := NewGate(config, nil, []string{"customer.phone"})
	g.LearnHeaders(http.Header{
		"Authorization": {"Bearer real-key-12345", "Basic " + base64.StdEncoding.EncodeToString([]byte("bob:tiger"))},
		"Cookie":        {"lang=en; pref=12345678; auth=z9"}, "Set-Cookie": {"s=abcdefgh1; Domain=long.example.test"},
		"Etag": {madeUp}, "Location": {"/cb?code=abcd1234"}, "X-Vault-Token": {"vault1234"},
		"Link": {`<https://a.test/?page=2&access_token=link1234>; rel="next"`},
	})
	g.LearnURL(&url.URL{Scheme: "https", Host: "a.test", RawQuery: "token=query1234&q=cats"})
	value, _ := jsondata.Decode([]byte(`[{"phone": "555 1234", "name": "Bob"}]`))
	g.LearnValue("customer", value)
	g.LearnValue("", map[string]any{"passwd": 1234})
	var got []string
	for _, swap := range g.Learnt() {
		got = append(got, swap.Real+" "+strings.TrimPrefix(swap.Mock, "mock-placeholder-"))
	}
	slices.Sort(got)
	want := []string{
		"1234 999000001", "12345678 cookie-pref", "555 1234 phone", "abcd1234 code", "abcdefgh1 cookie-s",
		"link1234 access_token", "query1234 token-2", "tiger password", "vault1234 X-Vault-Token", "z9 cookie-auth",
	}
	if !slices.Equal(got, want) || len(g.Swaps()) != len(want)+1 {
		t.Errorf("got %q", got)
	}
}

func TestPersonalFields(t *testing.T) {
	got := PersonalFields(`{"users": [{"name": "Bob", "to": "bob@real.org", "mobile": 5551234567, "dob": "1990-01-01",
		"from": "203.0.113.9", "pay": "4111 1111 1111 1111", "bank": "GB82 WEST 1234 5698 7654 32", "id": "12345678",
		"email": "mock-placeholder-email@example.test", "phone": 999000001}], "name": "shop", "version": "1.2.3.4"}`)
	if want := []string{"bank", "dob", "from", "mobile", "pay", "to", "users.name"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAPlantedPasswordIsReplacedAtAnyDepth(t *testing.T) {
	asJSON := func(name, value string) string { return string(jsondata.Encode(map[string]string{name: value})) }
	formats := rapid.SampledFrom([]func(name, value string) string{
		asJSON,
		func(name, value string) string { return "data: " + asJSON(name, value) + "\n\n" },
		func(name, value string) string {
			return "<" + name + ">" + html.EscapeString(value) + "</" + name + ">"
		},
		func(name, value string) string { return `<a ` + name + `="` + html.EscapeString(value) + `"/>` },
		func(name, value string) string { return "a=1&" + name + "=" + url.QueryEscape(value) },
		func(name, value string) string { return "GET /x?" + name + "=" + url.QueryEscape(value) + " failed" },
	})
	property.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`[a-z0-9&<>"'/%+=; é\\]{0,8}`).Draw(t, "middle")
		start := rapid.SampledFrom([]string{"", `"`, "a&"}).Draw(t, "start")
		text := formats.Draw(t, "format")("password", start+"Qz7"+secret+"Wy8")
		for range rapid.IntRange(0, 2).Draw(t, "depth") {
			text = formats.Draw(t, "outer")("body", text)
		}
		if got := gated(text); strings.Contains(got, "Qz7") || strings.Contains(got, "Wy8") || gated(got) != got {
			t.Fatalf("%s became %s", text, got)
		}
	})
}

func FuzzGateKeepsJSONValid(f *testing.F) {
	f.Add(`{"password": "a\"b", "email": [1.5e3, "x"], "n": "<a token='` + madeUp + `'>?sig=%41&amp;"}`)
	f.Add("pwd={a};<Secret><![CDATA[x]]></Secret> Bearer " + madeUpJWT + " a://u:p@h\n" + madeUpPEM)
	f.Fuzz(func(t *testing.T, text string) {
		PersonalFields(text)
		if got := gated(text, "email", "a.b"); json.Valid([]byte(text)) && !json.Valid([]byte(got)) {
			t.Errorf("%q became %q", text, got)
		}
	})
}
