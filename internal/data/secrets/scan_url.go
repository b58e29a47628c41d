package secrets

import "strings"

// endsURL holds the bytes at which a query in a text ends.
const endsURL = " \t\r\n\"'<>`#"

// isForm reports whether a whole text is a form-encoded body.
func isForm(text string) bool {
	size := lengthWhile(text, func(c byte) bool { return isNameByte(c) || c == '%' || c == '[' || c == ']' })
	if size == 0 || !strings.HasPrefix(text[size:], "=") {
		return false
	}
	isNested := strings.ContainsAny(text[:size], "%[")
	return (isNested || strings.Contains(text, "&") || strings.Contains(text, "+") && !strings.Contains(text, ";")) &&
		!strings.ContainsAny(strings.TrimSpace(text), " \n\"")
}

// form reads the fields of a form, a query or a fragment.
func (s *scanner) form(text string, parent *field, from source) {
	decode := func(text string) string { return unescape(strings.ReplaceAll(text, "+", " "), '%') }
	isOAuth := s.inRedirect || strings.Contains(text, "state=") || strings.Contains(text, "grant_type=")
	for part := range strings.SplitSeq(strings.TrimSpace(text), "&") {
		name, written, _ := strings.Cut(strings.TrimPrefix(part, "amp;"), "=")
		f, value := s.enter(parent, decode(name)), decode(written)
		// A key in base64 is often sent without its "+" being escaped.
		if f.kind != password && f.kind >= inURLs && isGenerated(written) && !hasScheme(value) {
			value = unescape(written, '%')
		}
		switch {
		case f.folded == "code" && isOAuth && !IsShort(value) && (hasDigit(value) || isGenerated(value)):
			f.kind = certain
		case f.kind == inURLs && (f.folded == "sig" || strings.HasSuffix(f.folded, "signature")):
			f.kind = likely
		}
		s.value(f, value, from)
		s.value(field{}, name, quoted)
	}
}

// query reads the fields after the "?" or "#" at hand.
func (r *reader) query() {
	r.at++
	rest := r.text[r.at:]
	size := lengthWhile(rest, func(c byte) bool { return isNameByte(c) || strings.IndexByte("%[]$", c) >= 0 })
	if size == 0 || !startsWithAny(rest[size:], "=&") {
		return
	}
	for ; size < len(rest) && !isIn(rest[size], endsURL); size++ {
		// In escaped text the address may run on into \n or &quot;.
		if c, _ := escapeAt(rest[size:]); rest[size] != '%' && (c == '\n' || c == '\r' || c == '"') {
			break
		}
	}
	query := strings.TrimRight(rest[:size], `.,;)]\`)
	if !strings.Contains(query, "{") {
		query = strings.TrimRight(query, ".,;)]}")
	}
	r.at += len(query)
	r.form(unescape(unescape(query, '\\'), '&'), nil, inQuery)
}

// address reads the user and password of the URL whose "://" is at hand, and sees whether it is a webhook.
func (r *reader) address() {
	r.at += len("://")
	rest := r.text[r.at:]
	authority := before(rest, " \t\r\n\"<>`/")
	// People also leave a "/" unescaped in a password. What follows the colon is then no port.
	if _, port, hasColon := strings.Cut(authority, ":"); hasColon && !strings.ContainsAny(authority, "@[{$") &&
		lengthWhile(port, isDigit) < len(port) {
		authority = before(rest[:min(len(rest), 256)], " \t\r\n\"<>`")
	}
	// A password may hold "#" or "?", but an @ after a port and one of those is in a query.
	at := strings.LastIndexByte(authority, '@')
	if at >= 0 {
		user, secret, _ := strings.Cut(authority[:at], ":")
		port := lengthWhile(secret, isDigit)
		if !strings.ContainsAny(user, "?#,'") && (port == 0 || !startsWithAny(secret[port:], "?#,'")) {
			r.visitor.userInfo(unescape(user, '%'), unescape(secret, '%'))
			r.value(field{}, user, quoted)
			r.at += at + 1
		}
		return
	}
	if size := webhookLength(rest); size > 0 {
		r.visitor.LearnSecret("webhook", rest[size:size+lengthWhile(rest[size:], inBase64Alphabet)])
	}
}
