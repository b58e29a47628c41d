// Package functiontools reads the frameworks whose tools are a decorator, type hints and a docstring. A Spec
// describes such a framework as data, and Build turns it into a framework.Framework.
package functiontools

import (
	"path"
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/docstring"
	"toolkit/internal/python/syntax"
)

// Spec is the descriptor of a framework.
type Spec struct {
	// Framework has the facts that every framework states. Build adds Discover, Function and a default Place.
	Framework framework.Framework
	// Forms are the ways in which source makes a tool of a function.
	Forms []*Form
	// Undecorated reads a function that is only named in the manifest, or in a list called tools. It is nil if the
	// framework does not take such functions.
	Undecorated *Form
	// Takers are the calls that make a tool of each undecorated function in a list, such as Agent(tools=[f]).
	Takers []Taker
	// AgentTools are not listed, and each gets a note.
	AgentTools AgentTools
	// Classes are the kinds of tool that are a subclass of one of the framework's classes.
	Classes  []*ClassForm
	Injected Injection
	// MergesRepeats is set if a function that is wrapped twice under one name is one tool.
	MergesRepeats bool
	// Aliases is set if the model is sent a parameter's pydantic alias in place of its name.
	Aliases bool
	// OpenKwargs is set if **kwargs lets a call have keys that the schema does not list.
	OpenKwargs bool
	// AsWritten is set if the schema is ours to make, and no library's. See hints.Reader.
	AsWritten bool
	// KeepsEmptyDescription is set if description="" does not fall back on the docstring.
	KeepsEmptyDescription bool
	// ParamsInDescription is set if authors explain parameters in the description. While that is computed, it is not
	// known whether a parameter is described.
	ParamsInDescription bool
	// Send gives a tool as the model gets it; see Pydantic. If it is nil, the tool is sent as declared.
	Send func(*Reading) framework.Sent
	// Result gives what a tool declares that it returns. If it is nil, that is the function's return hint.
	Result func(*Reading) framework.Result
	// Mistakes gives the framework its lint rules. It may be nil.
	Mistakes *Mistakes
	// Discover replaces ReadAll, for a framework that has other kinds of tool too. It may be nil.
	Discover func(*Spec, *framework.Source) []framework.Tool
}

// Kind says how a form is applied to a function.
type Kind uint8

const (
	// Decorator is written @tool, @tool(...), tool(f) or tool(...)(f).
	Decorator Kind = iota
	// Constructor is a call that takes the function and returns a tool, as in Tool(func=f).
	Constructor
	// Registration is a call that takes the function and leaves it as it is, as in kit.register(f).
	Registration
)

// Form is one way to make a tool of a function.
type Form struct {
	Kind Kind
	// Name is what is applied, such as "tool" or "Tool.from_function", and Modules are those that export it.
	Name    string
	Modules []string
	// Landmark is set if projects have modules of their own by those names. A definition in the tree then counts only if
	// its file has this name too, as that in a copy of the framework does.
	Landmark string
	// InstanceOf is set in place of Modules if Name is a method of these classes, as in @agent.tool.
	InstanceOf []python.External
	// Registers is set if that instance keeps a tool object, which a call must then find. The instance is also followed
	// through hints, subclasses and factories; where nothing shows its class, its name must have one of ReceiverWords.
	// Those are nil for a method that no other library has, which then counts on any receiver.
	Registers     bool
	ReceiverWords []string
	// Positional names the arguments that can be given by position, in order.
	Positional []string
	// Keywords lists all that the form takes, and lint reports any other. It may be nil, unless the form is a Decorator.
	Keywords []string
	// Required lists the arguments that must be given.
	Required []string
	Options  Options
	// TakesClasses is set for a Decorator that also makes a tool of a model class, whose fields are the input.
	TakesClasses bool
	// TakesMethods is set for a Decorator that makes a tool of an instance's method.
	TakesMethods bool
	// Decorates is set for a Constructor that also works as a bare decorator, as in @FunctionTool.
	Decorates bool
	// FollowsLoops is set if a call in a loop over known functions is read once for each.
	FollowsLoops bool
	// IsHandler is set if the function gets all the arguments as one value. The options then say all about the tool.
	IsHandler bool
	// Docstring is how the function's docstring is read, unless DocstringOption applies.
	Docstring       docstring.Dialect
	DocstringOption DocstringOption

	// The rest may be nil, and are for what data cannot say.

	// Prepare edits a use before it is judged, as by taking options out of a nested call.
	Prepare func(Use) Use
	// Dialect picks the way to read the docstring, in place of Docstring.
	Dialect func(*Reading) docstring.Dialect
	// Accepts picks the uses that are tools. By default, those whose function or name is known. Any other call is a gap.
	Accepts func(Use) bool
	// ReadInput replaces Reading.ReadInput.
	ReadInput func(*Reading)
	// Finish corrects the tool once it is read.
	Finish func(*Reading)
}

// Options names a form's arguments. Any may be empty.
type Options struct {
	// Function lists the arguments that may hold the function, for a form that is not a Decorator.
	Function []string
	// These override what the function says. The schema is a pydantic model, or a dict of JSON Schema.
	Name, Description, Schema string
}

// DocstringOption is an argument that switches to another dialect when it has a value.
type DocstringOption struct {
	Keyword string
	Value   python.Value
	Dialect docstring.Dialect
}

// Injection picks the parameters that the framework fills in, and so keeps from the model.
type Injection struct {
	Names []string
	// Hints are dotted names, in which * is any text. They count in a union and as an extra of Annotated too.
	Hints []string
	// First is set if only a function's first parameter, and not in a union, can be filled in. Lint reports any other.
	First bool
	// Override is asked first, and answers Maybe to leave a parameter to Names and Hints. It may be nil.
	Override func(*Reading, *syntax.Param) python.Certainty
}

// Mistakes says what the common mistakes lead to in a framework. Each is a sentence for a finding to show,
// and lint passes over a mistake that has none.
type Mistakes struct {
	// OnMethod is the decorator above a method. In its advice, METHOD stands for the method's name.
	OnMethod Mistake
	// Called is a call of a decorated function. CallableBefore gives, by package, the version that stopped it working.
	Called         Mistake
	CallableBefore map[string]string
	// BareWrapper is a decorator that lacks functools.wraps, and SyncWrapper one that hides that a function is async.
	BareWrapper, SyncWrapper string
	// Starred is *args or **kwargs, which becomes one parameter. PositionalOnly is a parameter before a /.
	Starred, PositionalOnly string
	// Reserved is a parameter with one of the ReservedNames.
	Reserved      string
	ReservedNames []string
	// DropsProse is set if bare text in Annotated does not reach the model as a description.
	DropsProse bool
	// Undecorated is a function with no decorator in the list of one of the Takers, where the framework takes none.
	Undecorated Mistake
	// Moved lists the imports that people write and that fail.
	Moved []MovedImport
}

// MovedImport is some names that are imported From a module, and are only in the module To.
type MovedImport struct {
	From, To string
	Names    []string
	// Since is the version of Package that took them out, or "" if they were never there.
	Package, Since string
}

// Mistake is what a mistake leads to, and what to do instead.
type Mistake struct{ Cost, Advice string }

// Decorator returns the first of the Forms that is one, or nil.
func (s *Spec) Decorator() *Form {
	if i := slices.IndexFunc(s.Forms, func(form *Form) bool { return form.Kind == Decorator }); i >= 0 {
		return s.Forms[i]
	}
	return nil
}

// Build gives the framework that the descriptor describes.
func (s *Spec) Build() framework.Framework {
	f := s.Framework
	f.Descriptor = s
	f.Discover = s.ReadAll
	if s.Discover != nil {
		f.Discover = func(source *framework.Source) []framework.Tool { return s.Discover(s, source) }
	}
	if s.Undecorated != nil {
		f.Function = func(source *framework.Source, function *python.Function, owner *python.Class) framework.Tool {
			return s.Read(source, Use{Form: s.Undecorated, Function: function, Owner: owner, Bound: owner != nil}).Tool
		}
		f.Needs = s.hasInjectedHint
	}
	if f.Place == nil {
		f.Place = func(_ *framework.Source, draft framework.Draft) framework.Placement {
			return framework.Placement{File: path.Join(draft.Beside, draft.Name+"_tool.py")}
		}
	}
	return f
}

// Of returns the descriptor that a framework was built from, or nil.
func Of(f *framework.Framework) *Spec {
	descriptor, _ := f.Descriptor.(*Spec)
	return descriptor
}
