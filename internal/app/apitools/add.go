package apitools

import (
	"cmp"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/discover"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/textfile"
	"toolkit/internal/data/openapi"
	"toolkit/internal/python"
)

// maxModuleTools keeps a module far below the limit on a Python file.
const maxModuleTools = 100

// Added says what AddTo did.
type Added struct {
	// Tools are the new tools' names, and Files what was written, from the toolkit's root.
	Tools, Files []string
	// Skipped has a line for each operation that could not be made, with the reason.
	Skipped []string
	// Present names the tools that chosen operations had already.
	Present []string
	// Undescribed counts the new tools of which the document says nothing.
	Undescribed int
	// Example is the words of a call of one of them, as they follow "toolkit run".
	Example []string
	// Notes tell of anything that is left to the user.
	Notes []string
}

// addition collects the edits of a toolkit, so that all are made or none.
type addition struct {
	*API
	Added
	root   string
	tree   *discover.Tree
	target *target
	edits  []textfile.Edit
	// exampleCost is lower for a simpler Example.
	exampleCost int
}

// AddTo writes tools for some operations into the toolkit at root. It only makes new files, and adds to the manifest,
// the list of packages, .env.example and .gitignore, so no edit is lost. An operation that has a tool is passed over.
func (api *API) AddTo(root string, operations []*openapi.Operation) (*Added, error) {
	unlock, err := textfile.Lock(root)
	if err != nil {
		return nil, err
	}
	defer unlock()
	tree, err := discover.Load(os.DirFS(root))
	if err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	name := cmp.Or(tree.Name, filepath.Base(absolute))
	a := &addition{API: api, root: root, tree: tree, target: api.targetIn(tree, name)}
	api.client = newClient(a.target.prefix, api.Title, api.Document)
	tools := a.planNew(operations)
	if len(tools) == 0 && len(a.Present) > 0 {
		return &a.Added, nil
	}
	if len(tools) == 0 {
		return nil, fault.New(fault.Usage, "no tool could be made, so nothing was written\n  %s",
			strings.Join(a.Skipped, "\n  "))
	}
	modules, err := a.writeTools(tools)
	if err == nil {
		err = errors.Join(a.register(name, modules, tools), a.listPackages(), a.listKeys(), a.ignoreEnv())
	}
	if err == nil {
		err = textfile.Apply(a.edits...)
	}
	slices.Sort(a.Files)
	return &a.Added, err
}

// planNew leaves out what the toolkit has, and gives way to the names of its tools.
func (a *addition) planNew(operations []*openapi.Operation) []*tool {
	present := map[*openapi.Operation]string{}
	for _, c := range a.target.calls {
		present[a.operationFor(c)] = c.name()
	}
	taken, all := namer{}, newNamer(usedNames...)
	for _, t := range a.tree.Tools {
		taken[t.Name], all[t.Name] = true, true
	}
	for _, name := range a.names {
		all[name] = true
	}
	var wanted []*openapi.Operation
	for _, op := range operations {
		if present[op] != "" {
			a.Present = append(a.Present, present[op])
			continue
		}
		if taken[a.names[op]] {
			a.names[op] = all.take(strings.ToLower(a.target.prefix) + "_" + a.names[op])
		}
		wanted = append(wanted, op)
	}
	tools, skipped := a.planAll(wanted)
	a.Skipped = skipped
	if a.target.client == nil {
		return tools
	}
	return slices.DeleteFunc(tools, func(t *tool) bool {
		lack := a.fitToClient(t)
		if lack != "" {
			a.Skipped = append(a.Skipped, a.label(t.op)+": it needs "+lack+", which "+a.inPackage(clientFile)+
				" lacks; copy that from a new toolkit for this document")
		}
		return lack != ""
	})
}

// fitToClient suits a tool to a client that was written for an earlier version of the document, and may have been
// edited. It says what that client lacks, or "".
func (a *addition) fitToClient(t *tool) (lack string) {
	t.mockBase = a.mockBase(t.mockBase)
	for _, other := range a.client.servers {
		isUsed := slices.Contains(t.clientArguments, "server="+python.Quote(other.url))
		if isUsed && !strings.Contains(unformatted(a.target.client.File.Text), unformatted(python.Quote(other.url))) {
			return "the server " + other.url
		}
	}
	needs, _ := a.client.authOf(t.op)
	usable := slices.DeleteFunc(slices.Clone(needs), func(choice authChoice) bool {
		return slices.ContainsFunc(choice, func(need authNeed) bool { return !a.target.hasScheme(need.scheme) })
	})
	if len(needs) > 0 && len(usable) == 0 {
		return "the scheme " + describeChoice(needs[0])
	}
	// A client that has gained credentials by hand, of which the document says nothing, keeps sending them.
	usual, _ := schemeSets(a.target.constant("DEFAULT_AUTH"))
	isUsual := len(a.client.schemes) == 0 || len(usual) == len(usable) &&
		!slices.ContainsFunc(usable, func(choice authChoice) bool { return !a.target.canDo(choice, usual) })
	t.clientArguments = slices.DeleteFunc(t.clientArguments, func(s string) bool { return strings.HasPrefix(s, "auth=") })
	if !isUsual {
		t.clientArguments = slices.Insert(t.clientArguments, 0, "auth="+authSource(usable, 8, len("auth=,")))
	}
	return ""
}

// mockBase follows the base URL that the manifest now gives mock mode.
func (a *addition) mockBase(usual string) string {
	for _, key := range a.tree.Config {
		if given := cmp.Or(key.Mock, key.Default); key.Name == a.target.prefix+"_API_URL" && given != nil {
			return strings.Replace(usual, a.client.mockURL(), strings.TrimRight(*given, "/"), 1)
		}
	}
	return usual
}

func (a *addition) inPackage(file string) string { return path.Join(a.target.folder, file) }

func (a *addition) edit(file string, before, after []byte) {
	a.Files = append(a.Files, file)
	a.edits = append(a.edits, textfile.Edit{Path: filepath.Join(a.root, file), Before: before, After: after})
}

// isFree holds also for a place that cannot be looked at, since writing there fails with the reason.
func (a *addition) isFree(file string) bool {
	_, err := os.Lstat(filepath.Join(a.root, file))
	return err != nil && !slices.Contains(a.Files, file)
}
