package syntax

// Span is a range of bytes in File.Text.
type Span struct{ Start, End int }

// Range makes every node that embeds a Span a Node.
func (s Span) Range() Span { return s }

// Contains reports whether other lies within s.
func (s Span) Contains(other Span) bool { return s.Start <= other.Start && other.End <= s.End }

// Node is any part of the tree. Names and ranges follow CPython's ast module.
type Node interface{ Range() Span }

// Expr is an expression.
type Expr interface {
	Node
	isExpr()
}

// Stmt is a statement.
type Stmt interface {
	Node
	isStmt()
}

type expr struct{ Span }
type stmt struct{ Span }

func (expr) isExpr() {}
func (stmt) isStmt() {}

// Expressions.
type (
	Name struct {
		expr
		ID string
	}
	// Str is one or more adjacent string or bytes literals, decoded.
	Str struct {
		expr
		Value string
		Bytes bool
		// Inexact marks a \N{...} escape whose name we do not know.
		Inexact bool
	}
	Num struct {
		expr
		Text string
	}
	// Singleton is None, True, False or "...".
	Singleton struct {
		expr
		Text string
	}
	// FString has *Str and *FormattedValue parts. Template marks a t-string.
	FString struct {
		expr
		Parts    []Expr
		Template bool
	}
	FormattedValue struct {
		expr
		Value      Expr
		Conversion byte // 'r', 's', 'a' or 0
		Spec       *FString
		Quote      string // of the literal that the field is in
	}
	Attribute struct {
		expr
		Value Expr
		Attr  string
	}
	Subscript struct {
		expr
		Value, Index Expr
	}
	Slice struct {
		expr
		Lower, Upper, Step Expr
	}
	Call struct {
		expr
		Func     Expr
		Args     []Expr
		Keywords []*Keyword
	}
	BinOp struct {
		expr
		Left  Expr
		Op    string
		Right Expr
	}
	UnaryOp struct {
		expr
		Op      string
		Operand Expr
	}
	BoolOp struct {
		expr
		Op     string
		Values []Expr
	}
	// Compare has one more operand than it has operators.
	Compare struct {
		expr
		Ops      []string
		Operands []Expr
	}
	IfExp struct {
		expr
		Body, Test, Else Expr
	}
	Lambda struct {
		expr
		Params []*Param
		Body   Expr
	}
	NamedExpr struct {
		expr
		Target *Name
		Value  Expr
	}
	Await struct {
		expr
		Value Expr
	}
	Yield struct {
		expr
		Value Expr
		From  bool
	}
	Starred struct {
		expr
		Value Expr
	}
	List struct {
		expr
		Items []Expr
	}
	Tuple struct {
		expr
		Items []Expr
	}
	Set struct {
		expr
		Items []Expr
	}
	// Dict has a nil key for each **mapping.
	Dict struct {
		expr
		Keys, Values []Expr
	}
	// Comprehension is told apart by its opening bracket, and by Key for a dict.
	Comprehension struct {
		expr
		Bracket   byte
		Key, Item Expr
		Clauses   []ForClause
	}
)

// Statements.
type (
	FunctionDef struct {
		stmt
		Name       *Name
		Async      bool
		Decorators []Expr
		TypeParams []*TypeParam
		Params     []*Param
		Returns    Expr
		Body       []Stmt
	}
	ClassDef struct {
		stmt
		Name       *Name
		Decorators []Expr
		TypeParams []*TypeParam
		Bases      []Expr
		Keywords   []*Keyword
		Body       []Stmt
	}
	ExprStmt struct {
		stmt
		Value Expr
	}
	Assign struct {
		stmt
		Targets []Expr
		Value   Expr
	}
	AnnAssign struct {
		stmt
		Target, Annotation, Value Expr
	}
	// AugAssign has the operator without its "=".
	AugAssign struct {
		stmt
		Target Expr
		Op     string
		Value  Expr
	}
	TypeAlias struct {
		stmt
		Name       *Name
		TypeParams []*TypeParam
		Value      Expr
	}
	Return struct {
		stmt
		Value Expr
	}
	Delete struct {
		stmt
		Targets []Expr
	}
	Raise struct {
		stmt
		Exception, Cause Expr
	}
	Assert struct {
		stmt
		Test, Message Expr
	}
	// Simple is pass, break or continue.
	Simple struct {
		stmt
		Keyword string
	}
	Global struct {
		stmt
		Names    []string
		Nonlocal bool
	}
	Import struct {
		stmt
		Names []*Alias
	}
	// ImportFrom counts leading dots in Level.
	ImportFrom struct {
		stmt
		Level  int
		Module string
		Names  []*Alias
	}
	If struct {
		stmt
		Test       Expr
		Body, Else []Stmt
	}
	While struct {
		stmt
		Test       Expr
		Body, Else []Stmt
	}
	For struct {
		stmt
		Async        bool
		Target, Iter Expr
		Body, Else   []Stmt
	}
	With struct {
		stmt
		Async bool
		Items []WithItem
		Body  []Stmt
	}
	Try struct {
		stmt
		Star                bool
		Body, Else, Finally []Stmt
		Handlers            []*Handler
	}
	Match struct {
		stmt
		Subject Expr
		Cases   []MatchCase
	}
)

// Parts of expressions and statements.
type (
	// Keyword is name=value in a call, or **value when Name is empty.
	Keyword struct {
		Span
		Name  string
		Value Expr
	}
	// Param spans the name and its annotation.
	Param struct {
		Span
		Name                string
		Kind                ParamKind
		Annotation, Default Expr
	}
	TypeParam struct {
		Span
		Name           string
		Bound, Default Expr
	}
	Alias struct {
		Span
		Name, As string
	}
	Handler struct {
		Span
		Type Expr
		Name string
		Body []Stmt
	}
	ForClause struct {
		Async        bool
		Target, Iter Expr
		Ifs          []Expr
	}
	WithItem struct {
		Context, Target Expr
	}
	MatchCase struct {
		Pattern *Pattern
		Guard   Expr
		Body    []Stmt
	}
	// Pattern binds Name, compares with Values (a literal, a class or mapping keys) and holds Patterns.
	Pattern struct {
		Span
		Kind     PatternKind
		Name     string
		Values   []Expr
		Patterns []*Pattern
	}
)

// ParamKind says how an argument reaches a parameter.
type ParamKind uint8

// The kinds of parameter.
const (
	Ordinary ParamKind = iota
	PositionalOnly
	KeywordOnly
	VarPositional
	VarKeyword
)

// PatternKind is the form of a pattern in a match statement.
type PatternKind uint8

// The forms of pattern.
const (
	MatchValue PatternKind = iota
	MatchSequence
	MatchMapping
	MatchClass
	MatchStar
	MatchAs
	MatchOr
)

// Keyword returns the value of a keyword argument, or nil.
func (c *Call) Keyword(name string) Expr {
	for _, keyword := range c.Keywords {
		if keyword.Name == name {
			return keyword.Value
		}
	}
	return nil
}

// Argument returns the argument given at a position or by name, or nil.
func (c *Call) Argument(position int, name string) Expr {
	if position < len(c.Args) {
		return c.Args[position]
	}
	return c.Keyword(name)
}
