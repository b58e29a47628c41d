package testsuite

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/textfile"
	"toolkit/internal/base/words"
	"toolkit/internal/data/yamledit"
	"toolkit/internal/exec"
	"toolkit/internal/tool/toolname"
	"toolkit/spec"
)

// Draft is a case that is about to be saved.
type Draft struct {
	Root, Name string
	Toolkit    *spec.Toolkit
	Tool       *spec.Tool
	// Named marks a tool that is in the toolkit only because its file was named.
	Named bool
}

// File says where the case will go: beside the tool's others, or in a file named after it. It refuses a name that is
// taken, and a file that is read-only.
func (d Draft) File() (string, error) {
	if strings.TrimSpace(d.Name) == "" {
		return "", fault.New(fault.Usage, "--save takes the new case's name, as in --save 'known city'")
	}
	cases, err := spec.ReadCases(os.DirFS(d.Root))
	file := "tests/" + words.FileName(d.Tool.Name) + ".cases.yaml"
	isOwn := map[string]bool{}
	for _, c := range cases {
		if _, isKnown := isOwn[c.Tool]; !isKnown {
			tool, _ := toolname.FindReference(d.Toolkit.Tools, c.Tool)
			isOwn[c.Tool] = tool == d.Tool
		}
		if isOwn[c.Tool] && c.Name == d.Name {
			return "", fault.New(fault.Usage, "%s:%d already has a case %q for this tool\n"+
				"Choose another name, or renew its result with: toolkit test --update", c.File, c.Line, c.Name)
		} else if isOwn[c.Tool] {
			file = c.File
		}
	}
	return file, cmp.Or(err, textfile.CheckWritable(filepath.Join(d.Root, file)))
}

// Save writes a call that WasAnswered as a case, and returns its file.
func (d Draft) Save(result *exec.Result) (string, error) {
	files, err := yamledit.OpenFolder(d.Root)
	if err != nil {
		return "", err
	}
	defer files.Close()
	file, err := d.File()
	if err != nil {
		return "", err
	}
	reference := d.Tool.Name
	if found, _ := toolname.FindReference(d.Toolkit.Tools, reference); found != d.Tool || d.Named {
		reference = d.Tool.File + ":" + d.Tool.Symbol
	}
	item := yamledit.Expanded{{Key: "name", Value: d.Name}, {Key: "tool", Value: reference}}
	for _, part := range []spec.Member{
		{Key: "args", Value: result.Evidence.Arguments}, {Key: "config", Value: result.Evidence.Settings},
	} {
		if len(part.Value.(spec.Object)) > 0 {
			item = append(item, part)
		}
	}
	expect := yamledit.Expanded{{Key: "ok", Value: result.OK}, {Key: "equals", Value: expectedValue(result)}}
	list, err := files.List(file)
	if err != nil {
		return "", err
	}
	list.Append(append(item, spec.Member{Key: "expect", Value: expect}))
	return file, files.Save()
}
