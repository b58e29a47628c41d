package secrets

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"

	"toolkit/internal/base/words"
)

// source is how a value was written, which says how far its name can be trusted.
type source uint8

const (
	// quoted is a value with clear bounds, as in JSON, XML, a form or a header.
	quoted source = iota
	number
	inQuery
)

// field learns a value if its name says so.
func (g *Gate) field(f field, value string, from source) {
	value = strings.TrimSpace(value)
	found := finding{name: f.name, field: f.written, value: value, isNumber: from == number, isRedacted: f.isRedacted}
	// A bare "key" is more often a dictionary's than a service's.
	g.hasSuspects = g.hasSuspects || f.kind >= likely || f.folded == "key" && LooksReal(value)
	switch {
	case value == "":
	case f.isRedacted:
		g.learn(found)
	case f.kind < inURLs || f.inErrors && strings.Contains(value, " "):
	case f.kind == cookies || f.kind == setCookie:
		g.learnCookies(value, f.kind == setCookie)
	case f.kind == authorization:
		g.learnAuthorization(f.name, value)
	case from == number && (f.kind < certain || f.isInherited || len(value) < 3):
	case f.folded == "key" && isIssuedKey(value):
		g.learn(found)
	case hasScheme(value):
		g.learnAuthorization(f.name, value)
	case isCredentialValue(f.kind, value, from):
		g.learn(found)
	}
}

// isCredentialValue reports whether a value could be what a name of some kind says it is.
func isCredentialValue(k kind, value string, from source) bool {
	isDocument := startsWithAny(value, "{[") && endsWithAny(value, "}]") && strings.Contains(value, `"`)
	// The secret parts of an address are found on their own.
	isLocation := strings.Contains(value, "://") || isPath(value)
	if isDocument || isLocation && k != password || isTemplate(value) || isStatus(value) {
		return false
	}
	switch k {
	case inURLs:
		return from == inQuery && (isGenerated(value) || len(value) >= 16 && isTokenLike(value) && hasDigit(value))
	case possible:
		return isGenerated(value) && !isUUID(value)
	case likely:
		// The symbols of coins are in capitals, and their names are short.
		isLower := value != strings.ToUpper(value) && lengthWhile(value, isNameByte) == len(value)
		return isTokenLike(value) || isLower && (len(value) >= 6 && hasDigit(value) || len(value) >= 11)
	case certain:
		return !strings.Contains(value, " ") || hasDigit(value) || len(strings.Fields(value)) <= 4 &&
			!endsWithAny(value, ".") || !hasWordOf(value, smallWords)
	}
	return !isPath(value) || hasDigit(value) && strings.Count(value, "/") == 1
}

// isIssuedKey is for a bare "key". It is false for a file's name, a hash or a UUID.
func isIssuedKey(value string) bool {
	isMixedCase := value != strings.ToLower(value) && value != strings.ToUpper(value)
	return len(value) >= 24 && isMixedCase && isGenerated(value) && !strings.ContainsAny(value, "./:")
}

// isPath tells a file's path from base64 that starts with a slash.
func isPath(value string) bool {
	isBase64 := !strings.Contains(value, ".") && hasDigit(value) && value != strings.ToLower(value) &&
		!isOneOf(before(value[1:], "/"), " Users home tmp var ")
	return (startsWithAny(value, "/") || strings.HasPrefix(value, "~/") || strings.HasPrefix(value, "./")) && !isBase64
}

func isUUID(value string) bool {
	return len(value) == 36 && strings.Count(value, "-") == 4 && value[8] == '-'
}

func hasDigit(value string) bool { return strings.ContainsAny(value, "0123456789") }

// isPlainWord reports whether a value could be a word of a dictionary.
func isPlainWord(value string) bool {
	return value != "" && len(value) <= 12 && lengthWhile(value, isLetter) == len(value) &&
		(value[1:] == strings.ToLower(value[1:]) || value == strings.ToUpper(value))
}

// isTokenLike rules out words, phrases, dates, amounts and the addresses of coins.
func isTokenLike(value string) bool {
	isWallet := len(value) == 42 && strings.HasPrefix(value, "0x")
	isDate := len(value) >= 10 && value[4] == '-' && value[7] == '-' && lengthWhile(value, isDigit) == 4
	if IsShort(value) || strings.ContainsAny(value, " \n") || isWallet || isDate || isPlainWord(value) {
		return false
	}
	return len(value) >= 12 || hasDigit(value) && strings.Trim(value, "-.0123456789") != "" ||
		value[1:] != strings.ToLower(value[1:])
}

// isGenerated is LooksRandom, and also takes a value that often changes case.
func isGenerated(value string) bool {
	changes := 0
	for i := 1; i < len(value); i++ {
		if isLetter(value[i]) && isLetter(value[i-1]) && (value[i]^value[i-1])&0x20 != 0 {
			changes++
		}
	}
	return isTokenLike(value) && (LooksRandom(value) || len(value) >= 16 && changes*3 >= len(value))
}

// isTemplate reports whether a value stands for a credential: ${KEY}, {key}, <your key>, API_KEY, xxxx or sk-....
func isTemplate(value string) bool {
	isVariable := func(name string) bool { return name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == "" }
	inner, lower := strings.Trim(value, "$<{[()]}>|% "), strings.ToLower(value)
	switch {
	case strings.Trim(lower, `x*•.…-_?\, `) == "" || value == "%s" || strings.HasPrefix(value, "%("):
		return true
	case startsWithAny(value, "$<{[") && endsWithAny(value, ">}])"):
		return strings.HasPrefix(value, "${") || !hasDigit(inner) && !strings.ContainsAny(inner, "!#%&*+?@^~<>{}") ||
			lengthWhile(inner, isNameByte) == len(inner) && strings.Contains(inner, "_")
	case hasDigit(value):
		return false
	}
	return value[0] == '$' && isVariable(value[1:]) || value == "TOKEN" || value == "KEY" ||
		isVariable(value) && strings.Contains(value, "_") || strings.HasSuffix(value, "...") ||
		strings.HasSuffix(value, "…") ||
		strings.HasPrefix(lower, "your") && words.ContainsAny(lower, "key", "token", "secret", "pass")
}

const (
	statusWords = " required optional missing invalid expired incorrect wrong empty blank unset set none null nil " +
		"undefined true false yes no ok n/a string str int bool bytes any object integer boolean secretstr redacted " +
		"hidden masked filtered unknown revoked denied failed valid enabled disabled changed updated reset bearer basic "
	complaintWords = " required missing invalid expired incorrect must should cannot can't blank failed please "
	smallWords     = " the a an to is in of it for your use set or and with was has try see "
)

func hasWordOf(text, list string) bool {
	for word := range strings.FieldsSeq(strings.ToLower(text[:min(len(text), 256)])) {
		if isOneOf(strings.Trim(word, ".,;:!()"), list) {
			return true
		}
	}
	return false
}

// isStatus reports whether a value tells about a credential, as "required" or "must have 8 characters" do.
func isStatus(value string) bool {
	if strings.Contains(value, " ") {
		start := strings.ToLower(value[:min(len(value), 256)])
		return hasWordOf(value, complaintWords) || strings.HasPrefix(start, "not ") && strings.Count(start, " ") == 1 ||
			words.ContainsAny(start, "too short", "too long", "too weak", "too common", "does not", "do not match", "is not")
	}
	return len(value) < 16 && hasWordOf(value, statusWords)
}

func hasScheme(value string) bool {
	scheme, _, found := strings.Cut(value, " ")
	return found && (strings.EqualFold(scheme, "Bearer") || scheme == "Basic" || scheme == "Token")
}

// learnAuthorization takes the credential of a value such as "Bearer TOKEN".
func (g *Gate) learnAuthorization(name, value string) {
	name = strings.ToLower(name)
	scheme, token, hasScheme := strings.Cut(value, " ")
	token = strings.TrimSpace(token)
	switch {
	case !hasScheme:
		if !isPlainWord(value) && isCredentialValue(certain, value, quoted) {
			g.LearnSecret(name, value)
		}
	case strings.EqualFold(scheme, "Basic") && g.learnBasic(token):
	case strings.Contains(strings.TrimRight(token, "="), "="):
		// Digest, OAuth 1 and AWS list parameters, of which some are signatures.
		for part := range strings.FieldsFuncSeq(token, func(r rune) bool { return r == ',' || r == ' ' }) {
			key, given, _ := strings.Cut(part, "=")
			given = before(unescape(strings.Trim(given, `"`), '%'), "\"")
			if key == "Credential" {
				given = before(given, "/")
			}
			if (key == "response" || kindOf(key) >= inURLs) && isTokenLike(given) {
				g.LearnSecret(key, given)
			}
		}
	case !strings.Contains(token, " ") && isCredentialValue(certain, token, quoted) &&
		(!isPlainWord(token) || isOneOf(strings.ToLower(scheme), " bearer token apikey bot key ")):
		g.LearnSecret(name, token)
	}
}

// learnBasic takes the secret half of user:password in base64, and reports whether the token is that.
func (g *Gate) learnBasic(token string) bool {
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(token, "="))
	user, secret, isPair := strings.Cut(string(decoded), ":")
	if err != nil || !isPair || !utf8.Valid(decoded) || len(decoded) < 6 {
		return false
	}
	g.userInfo(user, secret)
	return true
}

// userInfo learns from the user and password of a URL or of Basic authentication.
func (g *Gate) userInfo(user, secret string) {
	// Some services take the key as the user, with a password that means nothing.
	isFiller := secret == "" || strings.EqualFold(secret, "x") || secret == "x-oauth-basic" || secret == "api_token"
	if isFiller && isTokenLike(user) && !isEmail(user) && (hasDigit(user) || isGenerated(user)) && !isTemplate(user) {
		g.LearnSecret("token", user)
	}
	if !isFiller && !isTemplate(secret) {
		g.LearnSecret("password", secret)
	}
}

// learnCookies takes the value of a Cookie header, or of a Set-Cookie header, in which attributes follow the cookie.
func (g *Gate) learnCookies(header string, onlyFirst bool) {
	for cookie := range strings.SplitSeq(header, ";") {
		name, value, isPair := strings.Cut(strings.TrimSpace(cookie), "=")
		value = strings.Trim(value, `"`)
		isNamed := words.ContainsAny(strings.ToLower(name), "sess", "token", "auth", "csrf", "xsrf", "sid", "jwt")
		if !isPair && isGenerated(name) {
			g.LearnSecret("cookie", name)
		} else if value != "" && (isNamed && value != "deleted" && !isStatus(value) || !IsShort(value)) &&
			!isTemplate(value) {
			g.learn(finding{name: "cookie-" + name, field: name, value: value})
		}
		if onlyFirst {
			return
		}
	}
}
