package validate

import (
	_ "embed"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

// examples holds a change for each rule, under "RULE SAMPLE FILE". A line that starts with - is only in the
// bad form, and one with + only in the good. The tests make each change in a sample toolkit.
//
//go:embed examples.txtar
var examples []byte

// Rule explains one rule.
type Rule struct {
	Name     string   `json:"name"`
	Section  string   `json:"section"`
	Severity Severity `json:"severity"`
	Fixable  bool     `json:"fixable"`
	Finds    string   `json:"finds"`
	Cost     string   `json:"cost"`
	Fix      string   `json:"fix"`
	// Bad and Good are one piece of a file with and without the fault.
	Bad  string `json:"bad"`
	Good string `json:"good"`
	File string `json:"file"`
}

// Rules explains the rules that the names stand for, or all of them. It fails for a name that matches none.
func Rules(names ...string) (explained []Rule, err error) {
	changes := map[string]txtar.File{}
	for _, change := range txtar.Parse(examples).Files {
		changes[strings.Fields(change.Name)[0]] = change
	}
	for _, s := range sections() {
		for _, r := range s.rules {
			if change := changes[r.name]; (Options{Select: names}).wants(r.name) {
				explained = append(explained, Rule{
					Name: r.name, Section: s.title, Severity: r.severity, Fixable: r.fixable, Finds: r.finds, Cost: r.cost, Fix: r.fix,
					Bad: side(change, '-'), Good: side(change, '+'), File: change.Name[strings.LastIndexByte(change.Name, ' ')+1:],
				})
			}
		}
	}
	return explained, checkNames(names)
}

func side(change txtar.File, mark byte) string {
	var text strings.Builder
	for line := range strings.Lines(string(change.Data)) {
		if line == "\n" {
			text.WriteString(line)
		} else if line[0] == ' ' || line[0] == mark {
			text.WriteString(line[1:])
		}
	}
	return text.String()
}
