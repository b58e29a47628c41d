package spec

import (
	"io/fs"
	"strings"

	"gopkg.in/yaml.v3"
)

// Eval is one entry of tests/*.evals.yaml.
type Eval struct {
	File string
	Line int
	// Name may be "".
	Name, Prompt string
	// Tool is the one that a model should choose, or "" for none. Args is a subset of its arguments.
	Tool string
	Args Object
}

// ReadEvals reads the evals files in the tests folder at the root of files, in order of name.
// Errors are of type *FileError.
func ReadEvals(files fs.FS) (evals []Eval, err error) {
	return readFolder(files, "tests", ".evals", "an evals file", (*yamlFile).eval)
}

func (f *yamlFile) eval(node *yaml.Node, _ int) Eval {
	fields := f.fields(node, "an eval", "name", "prompt", "tool", "args")
	e := Eval{
		File: f.name, Line: node.Line,
		Name: f.text(fields["name"], "name"), Prompt: f.text(fields["prompt"], "prompt"),
		Tool: f.text(fields["tool"], "tool"), Args: f.object(fields["args"], "args"),
	}
	switch {
	case strings.TrimSpace(e.Prompt) == "":
		f.failAt(node.Line, `an eval needs a prompt; add a line such as "prompt: Is it raining in Oslo?"`)
	case fields["tool"] == nil:
		f.failAt(node.Line,
			`an eval needs a tool; add a line such as "tool: weather", or "tool: null" if none should be chosen`)
	case e.Tool == "" && len(e.Args) > 0:
		f.failAt(node.Line, "this eval expects no tool, so it cannot have args")
	}
	return e
}
