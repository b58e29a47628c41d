package secrets

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
)

// maxName bounds the name of a field.
const maxName = 64

// kind is what the name of a field says about its value. From possible on, a higher one is surer.
type kind uint8

const (
	ordinary kind = iota
	// descriptive is a name that tells about a credential, as the type or the expiry of a token does.
	descriptive
	// inURLs is a name that is a credential's only in a query, as key or sig.
	inURLs
	// possible takes a value that looks generated.
	possible
	// likely takes any value that could be a token.
	likely
	// certain takes any value without spaces, and password any at all.
	certain
	password
	authorization
	cookies
	setCookie
)

// fold drops the case and the separators of a name.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// isOneOf reports whether a word is in a list that has a space before and after each.
func isOneOf(word, list string) bool {
	for from := 0; word != ""; {
		i := strings.Index(list[from:], word)
		if i < 0 {
			break
		}
		i += from
		if i > 0 && list[i-1] == ' ' && strings.HasPrefix(list[i+len(word):], " ") {
			return true
		}
		from = i + 1
	}
	return false
}

const (
	cursorWords = " page paging pagination next prev previous continuation continue sync cursor resume delta skip " +
		"scroll start starting after before marker offset idempotency change "
	// notTokens come before "token" where it is a unit of text, a coin or a count.
	notTokens = " max min total num input output prompt completion cached reasoning eos bos pad unk sep cls mask stop " +
		"special base quote from to sell buy native per design cancellation "
	questionWords    = " has is use include show mask masked hide hidden require requires need needs with no redacted "
	descriptiveWords = " type types description format title pattern ref id ids name names label scope scopes url uri " +
		"at expires expiry expiration expire created updated date time timestamp status state version count length " +
		"in kind required enum username user login email region host port method algorithm alg provider hint " +
		"message error arn etag hash sha symbol address placeholder schema issuer audience role prefix endpoint " +
		"by owner permissions tags last path active "
	formatWords    = " value string text pem b base hex data confirmation confirm plain plaintext raw json "
	secretKeyKinds = " master admin account shared session service server secure security ssh hmac webhook stream " +
		"recovery otp totp developer application functions write deploy "
)

// kindOf judges a name. It is wider than IsCredential, by which lint accuses code, as it has a value to look at too.
func kindOf(name string) kind {
	if len(name) > 2*maxName {
		return ordinary
	}
	parts := words.Split(name)
	for i, part := range parts {
		parts[i] = strings.TrimRight(part, "0123456789")
	}
	// The name may go on to say how the credential is written.
	for len(parts) > 1 && (parts[len(parts)-1] == "" || isOneOf(parts[len(parts)-1], formatWords)) {
		parts = parts[:len(parts)-1]
	}
	previous, last := lastTwo(parts)
	if len(parts) > 1 && isOneOf(parts[0], questionWords) {
		return descriptive
	}
	switch previous + last {
	case "setcookie":
		return setCookie
	case "sessionid", "keyid":
		if previous == "session" || slices.Contains(parts, "access") {
			return possible
		}
	}
	if isOneOf(last, descriptiveWords) {
		return descriptive
	}
	if !strings.HasSuffix(last, "ss") {
		last = strings.TrimSuffix(last, "s")
	}
	return kindOfEnding(parts, previous, last)
}

func kindOfEnding(parts []string, previous, last string) kind {
	hasEnding := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(last, ending) })
	}
	switch {
	case last == "authorization":
		return authorization
	case last == "cookie" && previous == "":
		return cookies
	case hasEnding("password", "passwd", "passphrase", "passcode", "mnemonic") || last == "pwd" || last == "pw" ||
		last == "pass" && isOneOf(previous, " db smtp user mail ftp admin redis auth proxy ") ||
		last == "phrase" && isOneOf(previous, " pass seed recovery secret "):
		return password
	case hasEnding("secret", "apikey", "privatekey", "secretkey", "accesskey", "accountkey"):
		return certain
	case hasEnding("token"):
		return kindOfToken(parts, previous, strings.TrimSuffix(last, "token"))
	case last == "key" && slices.Contains(keyKinds, previous):
		return certain
	case last == "key" && isOneOf(previous, secretKeyKinds):
		return likely
	case last == "key" && previous != "" && parts[0] == "x" && IsSecretKey(previous+" key"):
		return likely
	case last == "code" && isOneOf(previous, " recovery backup auth authorization otp mfa totp device "),
		last == "seed" && isOneOf(previous, " otp totp mfa "), isOneOf(last, " otp totp cvv cvc ") ||
			last == "pin" && (previous == "" || isOneOf(previous, " card user security ")):
		return certain
	case isOneOf(last, " credential cred auth jwt bearer csrf xsrf cookie assertion verifier samlresponse ") ||
		last == "pass" && previous == "" || previous+last == "samlresponse":
		return likely
	case isOneOf(last, " session sessionid jsessionid phpsessid authentication "):
		return possible
	case isOneOf(last, " sig signature hmac appid sid ") || previous == "" && isOneOf(last, " key code ticket "):
		return inURLs
	}
	return ordinary
}

// kindOfToken judges a name that ends in "token". Joined is what comes before that in the same word.
func kindOfToken(parts []string, previous, joined string) kind {
	if joined != "" {
		previous = joined
	}
	isCursor := func(part string) bool { return isOneOf(part, cursorWords) }
	switch {
	case slices.Contains(tokenKinds, previous) || isOneOf(previous, " id security vault csrf xsrf "):
		return certain
	case isOneOf(previous, notTokens) || isCursor(previous) || strings.HasSuffix(previous, "page") ||
		isOneOf(parts[0], " next prev previous max total num "):
		return descriptive
	}
	return likely
}
