package python

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"toolkit/internal/python/syntax"
)

const (
	maxFoldedString = 1 << 20
	maxFoldedTotal  = 256 << 20
)

// fits checks a string against the limits, and records a Refusal if it is too large. Of its size, allocated bytes are
// new memory.
func (s *Scope) fits(size, allocated int, at syntax.Span) bool {
	project := s.Module.project
	var message string
	if size > maxFoldedString {
		message = fmt.Sprintf("this string is longer than the limit of %d MB", maxFoldedString>>20)
	} else {
		project.foldedBytes += allocated
		if allocated == 0 || project.foldedBytes <= maxFoldedTotal {
			return true
		}
		message = fmt.Sprintf("the strings built here add up to more than the limit of %d MB", maxFoldedTotal>>20)
	}
	if !slices.ContainsFunc(project.Refusals, func(r Refusal) bool { return r.Module == s.Module }) {
		project.Refusals = append(project.Refusals, Refusal{s.Module, syntax.Error{Span: at, Message: message, Limit: true}})
	}
	return false
}

func (s *Scope) join(pieces []string, separator string, at syntax.Span) Value {
	size := len(separator) * max(len(pieces)-1, 0)
	for _, piece := range pieces {
		size += len(piece)
	}
	if !s.fits(size, size, at) {
		return nil
	}
	return strings.Join(pieces, separator)
}

func (s *Scope) stringOperation(left, op string, right Value, at syntax.Span) Value {
	switch op {
	case "+":
		if r, ok := right.(string); ok {
			return s.join([]string{left, r}, "", at)
		}
	case "*":
		if n, ok := right.(int64); ok {
			times := int(min(max(n, 0), maxFoldedString+1))
			if size := len(left) * times; s.fits(size, size, at) {
				return strings.Repeat(left, times)
			}
		}
	case "%":
		return s.percent(left, right, at)
	}
	return nil
}

func (s *Scope) fstring(literal *syntax.FString) Value {
	if literal.Template {
		return nil
	}
	pieces := make([]string, len(literal.Parts))
	for i, part := range literal.Parts {
		piece, ok := s.fstringPart(part)
		if !ok {
			return nil
		}
		pieces[i] = piece
	}
	return s.join(pieces, "", literal.Span)
}

func (s *Scope) fstringPart(part syntax.Expr) (string, bool) {
	field, isField := part.(*syntax.FormattedValue)
	if !isField {
		return text(s.Eval(part))
	}
	spec, known := "", true
	if field.Spec != nil {
		spec, known = s.fstring(field.Spec).(string)
	}
	piece, ok := format(s.Eval(field.Value), field.Conversion, spec)
	return piece, ok && known
}

// format renders one replacement field. Of the format specs it knows only "d", "s" and ".Nf".
func format(value Value, conversion byte, spec string) (string, bool) {
	_, isInt := value.(int64)
	_, isString := value.(string)
	switch {
	case conversion == 'r' && spec == "":
		return repr(value)
	case conversion != 0 && conversion != 's':
		return "", false
	case spec == "", spec == "d" && isInt, spec == "s" && isString:
		return text(value)
	case len(spec) == 3 && spec[0] == '.' && spec[2] == 'f' && spec[1] >= '0' && spec[1] <= '9':
		number := asFloat(value)
		return strconv.FormatFloat(number, 'f', int(spec[1]-'0'), 64), !math.IsNaN(number)
	}
	return "", false
}

// percent folds template % right, for %s, %r, %d and %%.
func (s *Scope) percent(template string, right Value, at syntax.Span) Value {
	args := []Value{right}
	if list, ok := right.(*List); ok {
		args = list.Items
	}
	var pieces []string
	for {
		before, rest, found := strings.Cut(template, "%")
		pieces = append(pieces, before)
		if !found && len(args) == 0 {
			return s.join(pieces, "", at)
		}
		piece, ok := "%", rest != "" && rest[0] == '%'
		if !ok && rest != "" && len(args) > 0 {
			if rest[0] == 'd' {
				piece, ok = format(args[0], 0, "d")
			} else {
				piece, ok = format(args[0], rest[0], "")
			}
			args = args[1:]
		}
		if !ok {
			return nil
		}
		pieces = append(pieces, piece)
		template = rest[1:]
	}
}

// formatMethod folds template.format(...).
func (s *Scope) formatMethod(template string, call *syntax.Call) Value {
	for _, arg := range call.Args {
		if _, starred := arg.(*syntax.Starred); starred {
			return nil
		}
	}
	var pieces []string
	arguments := map[syntax.Expr]Value{}
	for next := 0; ; {
		brace := strings.IndexAny(template, "{}")
		if brace < 0 {
			return s.join(append(pieces, template), "", call.Span)
		}
		if brace+1 < len(template) && template[brace+1] == template[brace] {
			pieces = append(pieces, template[:brace+1])
			template = template[brace+2:]
			continue
		}
		field, rest, closed := strings.Cut(template[brace+1:], "}")
		field, spec, _ := strings.Cut(field, ":")
		name, conversion, _ := strings.Cut(field, "!")
		position, err := strconv.Atoi(name)
		if name == "" {
			position = next
			next++
		} else if err != nil || position < 0 {
			position = len(call.Args)
		}
		argument := call.Argument(position, name)
		if arguments[argument] == nil {
			arguments[argument] = s.Eval(argument)
		}
		piece, ok := format(arguments[argument], (conversion + "\x00")[0], spec)
		if !ok || !closed || template[brace] == '}' {
			return nil
		}
		pieces = append(pieces, template[:brace], piece)
		template = rest
	}
}

func (s *Scope) stringMethod(receiver, method string, call *syntax.Call) Value {
	if method == "format" {
		return s.formatMethod(receiver, call)
	}
	if method == "join" && len(call.Args) == 1 {
		if pieces, ok := Strings(iterate(s.Eval(call.Args[0]))); ok {
			return s.join(pieces, receiver, call.Span)
		}
		return nil
	}
	args, ok := Strings(s.list(call.Args))
	if !ok || len(call.Keywords) > 0 {
		return nil
	}
	strips := func(r rune) bool {
		return len(args) == 0 && isSpace(r) || len(args) == 1 && strings.ContainsRune(args[0], r)
	}
	switch {
	case method == "strip":
		return strings.TrimFunc(receiver, strips)
	case method == "lstrip":
		return strings.TrimLeftFunc(receiver, strips)
	case method == "rstrip":
		return strings.TrimRightFunc(receiver, strips)
	case method == "lower":
		return strings.ToLower(receiver)
	case method == "upper":
		return strings.ToUpper(receiver)
	case method == "replace" && len(args) == 2 && args[0] != "":
		return s.join(strings.Split(receiver, args[0]), args[1], call.Span)
	case method == "split" && len(args) == 0:
		list := &List{}
		for word := range strings.FieldsFuncSeq(receiver, isSpace) {
			list.Items = append(list.Items, word)
		}
		return list
	}
	return nil
}

// Strings returns the items of a list that holds only known strings.
func Strings(value Value) (items []string, ok bool) {
	list, ok := value.(*List)
	if !ok {
		return nil, false
	}
	for _, item := range list.Items {
		text, ok := item.(string)
		if !ok {
			return nil, false
		}
		items = append(items, text)
	}
	return items, true
}
