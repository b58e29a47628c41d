package apitools

import (
	"fmt"
	"slices"
	"strings"
	"testing/fstest"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/schematext"
	"toolkit/internal/data/yamledit"
	"toolkit/spec"
)

// This file writes the new files of an addition.

// module is a file of tools. Its mocks and its cases go by the same stem.
type module struct {
	stem, tag string
	tools     []*tool
}

func mocksFile(stem string) string { return "mocks/" + stem + ".yaml" }
func casesFile(stem string) string { return "tests/" + stem + ".cases.yaml" }

// modulesFor groups tools by their first tag. If that has a file already, the new one is named after its first tool.
func (a *addition) modulesFor(tools []*tool) (modules []*module) {
	latest := map[string]*module{}
	// Lint passes over files with the names of tests, and Windows refuses those of its devices.
	names := newNamer(strings.Fields("client conftest setup test tests con prn aux nul com1 lpt1")...)
	for _, t := range tools {
		tag := tagsOf(t.op)[0]
		if m := latest[tag]; m == nil || len(m.tools) == maxModuleTools {
			latest[tag] = &module{tag: tag}
			modules = append(modules, latest[tag])
		}
		latest[tag].tools = append(latest[tag].tools, t)
	}
	for _, m := range modules {
		own := snakeCase(m.tag)
		for m.stem == "" || !a.isFree(a.inPackage(m.stem+".py")) || !a.isFree(mocksFile(m.stem)) ||
			!a.isFree(casesFile(m.stem)) {
			m.stem = names.take(pick(names.isFree(own) || own == "", own, own+"_tools"), m.tools[0].name)
			own = ""
		}
	}
	return modules
}

// writeTools gives the files of the tools.
func (a *addition) writeTools(tools []*tool) (files []string, err error) {
	if a.target.client == nil {
		source, err := a.client.source()
		if err != nil {
			return nil, err
		}
		a.edit(a.inPackage("__init__.py"), nil, []byte(a.packageDocstring()))
		a.edit(a.inPackage(clientFile), nil, source)
		if mocks := a.client.mocks(); len(mocks) > 0 {
			file := mocksFile(strings.ToLower(a.target.prefix) + "_token")
			a.edit(file, nil, listFile("The answer to the client's request for an OAuth token.", mocks))
		}
	}
	modules := a.modulesFor(tools)
	for _, m := range modules {
		var mocks []yamledit.Expanded
		for _, t := range m.tools {
			mocks = append(mocks, t.mock())
			a.note(t)
		}
		files = append(files, a.inPackage(m.stem+".py"))
		a.edit(a.inPackage(m.stem+".py"), nil, a.moduleSource(a.Title+": "+sentence(opening(plainText(m.tag), 40)), m.tools))
		a.edit(mocksFile(m.stem), nil, listFile("Answers from the document's examples and schemas. A * is any text.", mocks))
	}
	return files, a.writeCases(modules)
}

// note keeps what the report needs. Its example is a tool that only reads, with few arguments.
func (a *addition) note(t *tool) {
	a.Tools = append(a.Tools, t.name)
	if t.description == "" {
		a.Undescribed++
	}
	for _, needed := range slices.Concat(t.op.Security...) {
		if needed.Scheme.Kind == "undefined" {
			a.Notes = appendNew(a.Notes, fmt.Sprintf("The document names the security scheme %.60q, and does not define it. "+
				"See that %s sends the credentials that the API needs.", needed.Scheme.Name, a.inPackage(clientFile)))
		}
	}
	example := []string{t.name}
	for _, argument := range t.trial.arguments {
		text, isText := argument.Value.(string)
		if !isText {
			text = string(jsondata.Encode(argument.Value))
		}
		example = append(example, schematext.FlagName(spec.Param{Name: argument.Key})+"="+visible(text))
	}
	cost := len(strings.Join(example[1:], " ")) + pick(t.effect == spec.EffectRead, 0, 1000) +
		pick(strings.Contains(strings.Join(example, " "), "-="), 500, 0)
	if a.Example == nil || cost < a.exampleCost {
		a.Example, a.exampleCost = example, cost
	}
}

func (a *addition) writeCases(modules []*module) error {
	mocks, err := a.allMocks()
	if err != nil {
		return err
	}
	for _, m := range modules {
		var cases []yamledit.Expanded
		own := slices.IndexFunc(mocks, func(mock spec.Mock) bool { return mock.File == mocksFile(m.stem) })
		for i, t := range m.tools {
			cases = append(cases, t.testCase(!t.isAnsweredBy(mocks[own+i], mocks)))
		}
		a.edit(casesFile(m.stem), nil, listFile("A call of each tool, and the request that it must send.", cases))
	}
	return nil
}

// allMocks reads the toolkit's mocks together with the new ones, in the order in which they will be tried.
func (a *addition) allMocks() ([]spec.Mock, error) {
	old, err := spec.ReadMocks(a.tree.Code.Files)
	if err != nil {
		return nil, err
	}
	files := fstest.MapFS{}
	for i, file := range a.Files {
		files[file] = &fstest.MapFile{Data: a.edits[i].After}
	}
	added, err := spec.ReadMocks(files)
	all := slices.Concat(old, added)
	slices.SortStableFunc(all, func(a, b spec.Mock) int { return strings.Compare(a.File, b.File) })
	return all, err
}
