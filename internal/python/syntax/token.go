package syntax

type kind uint8

type token struct {
	kind       kind
	start, end int32
}

func (t token) span() Span { return Span{int(t.start), int(t.end)} }

const (
	tokEOF kind = iota
	tokError
	tokNewline
	tokIndent
	tokDedent
	tokName
	tokNumber
	tokString
	tokFStringStart
	tokFStringText
	tokFStringEnd
	tokStray

	tokLParen
	tokRParen
	tokLBracket
	tokRBracket
	tokLBrace
	tokRBrace
	tokComma
	tokColon
	tokSemicolon
	tokDot
	tokEllipsis
	tokArrow
	tokAssign
	tokWalrus
	tokAugAssign
	tokBang
	tokCompare
	tokPipe
	tokCaret
	tokAmpersand
	tokShift
	tokPlus
	tokMinus
	tokStar
	tokSlash
	tokFloorDiv
	tokPercent
	tokAt
	tokPower
	tokTilde

	kwFalse
	kwNone
	kwTrue
	kwAnd
	kwAs
	kwAssert
	kwAsync
	kwAwait
	kwBreak
	kwClass
	kwContinue
	kwDef
	kwDel
	kwElif
	kwElse
	kwExcept
	kwFinally
	kwFor
	kwFrom
	kwGlobal
	kwIf
	kwImport
	kwIn
	kwIs
	kwLambda
	kwNonlocal
	kwNot
	kwOr
	kwPass
	kwRaise
	kwReturn
	kwTry
	kwWhile
	kwWith
	kwYield
)

var keywords = map[string]kind{
	"False": kwFalse, "None": kwNone, "True": kwTrue, "and": kwAnd, "as": kwAs, "assert": kwAssert,
	"async": kwAsync, "await": kwAwait, "break": kwBreak, "class": kwClass, "continue": kwContinue,
	"def": kwDef, "del": kwDel, "elif": kwElif, "else": kwElse, "except": kwExcept, "finally": kwFinally,
	"for": kwFor, "from": kwFrom, "global": kwGlobal, "if": kwIf, "import": kwImport, "in": kwIn,
	"is": kwIs, "lambda": kwLambda, "nonlocal": kwNonlocal, "not": kwNot, "or": kwOr, "pass": kwPass,
	"raise": kwRaise, "return": kwReturn, "try": kwTry, "while": kwWhile, "with": kwWith, "yield": kwYield,
}

// keywordSlot is a perfect hash of the keywords, which is quicker than a map.
func keywordSlot(word string) uint8 { return word[0]*2 + word[len(word)-1]*5 + uint8(len(word))*2 }

var keywordsBySlot = func() (table [256]struct {
	word string
	kind kind
}) {
	for word, k := range keywords {
		slot := &table[keywordSlot(word)]
		slot.word, slot.kind = word, k
	}
	return table
}()

// wordKind tells a keyword from a name.
func wordKind(word string) kind {
	if slot := &keywordsBySlot[keywordSlot(word)]; slot.word == word {
		return slot.kind
	}
	return tokName
}

// IsKeyword reports whether Python reserves the word.
func IsKeyword(word string) bool { return word != "" && wordKind(word) != tokName }

var singleOperators = [128]kind{
	'(': tokLParen, ')': tokRParen, '[': tokLBracket, ']': tokRBracket, '{': tokLBrace, '}': tokRBrace,
	',': tokComma, ':': tokColon, ';': tokSemicolon, '.': tokDot, '=': tokAssign, '!': tokBang,
	'<': tokCompare, '>': tokCompare, '|': tokPipe, '^': tokCaret, '&': tokAmpersand, '+': tokPlus,
	'-': tokMinus, '*': tokStar, '/': tokSlash, '%': tokPercent, '@': tokAt, '~': tokTilde,
	'$': tokStray, '?': tokStray, '`': tokStray,
}

var continuesOperator = [256]bool{'=': true, '.': true, '*': true, '/': true, '<': true, '>': true}

// operator reads the longest operator that starts text, whose first byte is ASCII.
func operator(text string) (kind, int) {
	if len(text) == 1 || !continuesOperator[text[1]] {
		return singleOperators[text[0]], 1
	}
	switch text[:min(3, len(text))] {
	case "...":
		return tokEllipsis, 3
	case "**=", "//=", "<<=", ">>=":
		return tokAugAssign, 3
	}
	switch text[:min(2, len(text))] {
	case "==", "!=", "<=", ">=":
		return tokCompare, 2
	case "+=", "-=", "*=", "/=", "%=", "@=", "&=", "|=", "^=":
		return tokAugAssign, 2
	case "<<", ">>":
		return tokShift, 2
	case "**":
		return tokPower, 2
	case "//":
		return tokFloorDiv, 2
	case "->":
		return tokArrow, 2
	case ":=":
		return tokWalrus, 2
	}
	return singleOperators[text[0]], 1
}

// expectedNames describes tokens in error messages.
var expectedNames = map[kind]string{
	tokName: "a name", tokNewline: "the end of the line", tokLParen: "'('", tokRParen: "')'",
	tokRBracket: "']'", tokRBrace: "'}'", tokColon: "':'", tokComma: "','", tokAssign: "'='",
	kwIn: "'in'", kwImport: "'import'", kwFor: "'for'", kwDef: "'def'",
}
