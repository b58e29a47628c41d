package secrets

import "strings"

// unquoted reads the value in name=value or name: value, which may as well be a sentence or a line of code. The name
// is at start, and the ":" or "=" at separator.
func (r *reader) unquoted(f field, start, separator int) {
	rest := r.text[r.at:]
	if rest == "" || strings.HasPrefix(rest, pemBegin) || strings.HasPrefix(rest, placeholderPrefix) {
		return
	}
	lead := strings.TrimRight(r.text[max(start-maxName, 0):start], " \t-<>")
	startsLine := lead == "" || endsWithAny(lead, "\n")
	isColon := r.text[separator] == ':'
	isSpaced := r.text[separator-1] == ' '
	// Without a space it is an address or an ARN: user:password@host, secret:name.
	if isColon && r.at == separator+1 && !startsLine && !endsWithAny(lead, "{,") {
		return
	}
	stops := " \t\r\n\"'&;,<"
	switch {
	case f.kind >= authorization && isColon:
		stops = "\r\n'"
		if !startsLine {
			stops += `"`
		}
	case !isColon && !isSpaced && isInConnectionString(lead, rest):
		stops = ";\r\n\"'"
	case startsLine && (isColon && (f.kind == password || f.isRedacted)):
		stops = "\r\n"
	case startsLine && f.kind == password && !isSpaced:
		stops = " \t\r\n;"
	}
	written := before(rest, stops)
	if hasScheme(rest[:min(len(rest), len(written)+1)]) && !strings.Contains(written, " ") {
		return // The next word is read as a token.
	}
	r.at += len(written)
	value := trimPunctuation(written)
	if strings.Contains(value, " ") && f.kind == password && hasDigit(before(value, " ")) && isColon {
		value = trimPunctuation(before(value, " "))
	}
	isArgument := len(value) < len(rest) && startsWithAny(rest[len(value):], ",)") && !isColon
	isOneWord := isPlainWord(value) && (isColon && !startsLine || isSpaced || isArgument)
	// A header or a line of YAML has its name in a form that no sentence starts with.
	isSetting := startsLine && isColon && strings.ContainsAny(f.name, "-_") && !IsShort(value) &&
		(len(written) == len(rest) || startsWithAny(rest[len(written):], "\r\n"))
	isSentence := strings.Contains(value, " ") && f.kind == password && hasWordOf(value, smallWords)
	switch {
	case value == "" || !f.isRedacted && isCode(value, f, isSpaced || isArgument) && (f.kind < authorization || !isColon):
	case f.isRedacted && !isOneOf(value, " None null true false True False "), !f.isRedacted && !isOneWord && !isSentence:
		if f.kind < authorization {
			value = unescape(value, '%')
		}
		// A name without digits after a colon in a sentence is more often a key's than a key.
		if f.kind == certain && (isColon && !isSetting || isSpaced || isArgument) {
			f.kind = likely
		}
		r.visitor.field(f, value, quoted)
	}
	// Brackets in what was passed over are still to be closed.
	if tail := strings.TrimLeft(written[len(trimPunctuation(written)):], "."); startsWithAny(tail, ")]}") {
		r.at -= len(tail)
	}
	r.scan(written, nil)
}

// isInConnectionString reports whether a value, at the start of rest, is among settings with ";" between them.
func isInConnectionString(lead, rest string) bool {
	const longest = 256
	value, next, isFollowed := strings.Cut(before(rest[:min(len(rest), longest)], "\r\n\"'"), ";")
	return endsWithAny(lead, ";") && strings.Contains(lead, "=") ||
		isFollowed && strings.Contains(next, "=") && !strings.Contains(value, "=")
}

// trimPunctuation drops what ends the sentence or the brackets around a value.
func trimPunctuation(value string) string {
	return strings.TrimRight(value, " \t.,)]}`\\")
}

// isCode reports whether a field's value is an expression of Python, or the name of a variable that holds a
// credential. With inStatement, it is written as an assignment or an argument would be.
func isCode(value string, f field, inStatement bool) bool {
	size := lengthWhile(value, func(c byte) bool { return isNameByte(c) && c != '-' })
	name, rest := value[:size], value[size:]
	switch {
	case size == 0 || isDigit(value[0]):
		return startsWithAny(value, "{[(")
	case rest != "":
		isCall := startsWithAny(rest, "([{") && (inStatement || !hasDigit(name) || strings.Contains(name, "."))
		return isCall || strings.HasPrefix(rest, " = ") || strings.HasPrefix(rest, " | ") || rest == "=None"
	case isOneOf(before(name, "."), " self args os config settings cls ") && strings.Contains(name, "."),
		isOneOf(name, " f r await password passwd pwd pw token key value ") || name == f.name:
		return true
	case hasDigit(name) && !inStatement || isGenerated(name):
		return false
	}
	isCompound := strings.Contains(name, "_") || name != strings.ToLower(name)
	return !hasDigit(name) && (strings.Contains(name, ".") || inStatement && strings.Contains(name, "_")) ||
		isCompound && kindOf(name) >= inURLs && (!hasDigit(name) || strings.Contains(name, "_"))
}

// announced takes the token at start if the word before it says what it is, as in "Bearer TOKEN" or "--token TOKEN".
func (r *reader) announced(previous string, start int) bool {
	isBearer := strings.EqualFold(previous, "Bearer")
	if !isBearer && previous != "Basic" && (r.at-start < 6 || !hasDigit(r.text[start:r.at]) ||
		r.judge(previous).kind < likely) {
		return false
	}
	size := lengthWhile(r.text[start:], func(c byte) bool { return inBase64Alphabet(c) || c == '.' || c == '~' })
	size += lengthWhile(r.text[start+size:], func(c byte) bool { return c == '=' })
	token := strings.TrimRight(r.text[start:start+size], ".")
	name := strings.TrimLeft(previous, "-")
	switch {
	case previous == "Basic":
		if !r.visitor.learnBasic(token) {
			return false
		}
	case token == "" || isTemplate(token) || isPath(token):
		return false
	case isBearer && isTokenLike(token) && (hasDigit(token) || isGenerated(token) || len(token) >= 20):
		r.visitor.LearnSecret("authorization", token)
	case !isBearer && (name != previous || isGenerated(token)):
		r.visitor.LearnSecret(name, token)
	default:
		return false
	}
	r.at = max(r.at, start+len(token))
	return true
}
