package unsupported

import (
	"fmt"
	"slices"

	"toolkit/internal/base/shell"
	"toolkit/internal/framework"
)

// Report is what a user is told of one library.
type Report struct {
	Title string
	// Places has the first use in each file.
	Places []Use
	// Advice says what can be done instead, in a line or two.
	Advice string
}

// Reports sums up uses by library. Hints count only if withHints is set, and only for a library with no other use.
// show gives a file as the user would type it.
func Reports(uses []Use, withHints bool, show func(file string) string) (reports []Report) {
	var order []*Library
	byLibrary := map[*Library][]Use{}
	for _, use := range uses {
		if !slices.Contains(order, use.Library) {
			order = append(order, use.Library)
		}
		byLibrary[use.Library] = append(byLibrary[use.Library], use)
	}
	for _, library := range order {
		own := slices.DeleteFunc(slices.Clone(byLibrary[library]), func(use Use) bool { return use.IsHint })
		if len(own) == 0 && withHints {
			own = byLibrary[library]
		}
		if len(own) > 0 {
			advice := library.advice(own, show)
			places := slices.CompactFunc(own, func(a, b Use) bool { return a.File == b.File })
			reports = append(reports, Report{library.Title, places, advice})
		}
	}
	return reports
}

// Heading is a clause that introduces the Places.
func (r Report) Heading() string {
	if r.Places[0].IsHint {
		return fmt.Sprintf("this code seems to be for %s, which toolkit does not support", r.Title)
	}
	return fmt.Sprintf("these tools are for %s, which toolkit does not support", r.Title)
}

func (l *Library) advice(uses []Use, show func(file string) string) string {
	advice := "Move a tool's code to a plain function that the tool calls. " +
		"Then lint, run and test that: toolkit add FILE.py:FUNCTION"
	if i := slices.IndexFunc(uses, Use.isCallable); i >= 0 {
		function := uses[i].Function
		symbol := framework.Symbol(function.Scope, function.Def.Name.ID)
		advice = "A tool can be run and tested as a plain function, as in: toolkit add " +
			shell.Quote(show(function.Scope.Module.Path)+":"+symbol)
	}
	if l.Server != "" {
		advice += fmt.Sprintf("\nOr serve them with %s, and read that server: toolkit lint --mcp COMMAND", l.Server)
	}
	return advice
}
