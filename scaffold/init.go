package scaffold

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"toolkit/discover"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/textfile"
	"toolkit/internal/base/words"
	"toolkit/internal/data/secrets"
	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/pyenv"
	"toolkit/spec"
)

// Init writes a manifest for the code at root, with its framework and config keys. It touches nothing else.
func Init(root string) (*Created, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	unlock, err := textfile.Lock(root)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if existing := spec.FindManifest(os.DirFS(root), "."); existing != "" {
		return nil, fault.New(fault.Usage,
			"%s already exists here, and was left as it is\nEdit it, or delete it and run this again.", existing)
	}
	tree, err := discover.Load(os.DirFS(root))
	if err != nil {
		return nil, err
	}
	f := frameworkOf(tree)
	projectName, version, projectErr := pyenv.Project(root)
	name := cmp.Or(toolkitName(projectName), toolkitName(root), "tools")
	var likely []string
	hasNoTools := len(tree.Tools)+len(tree.Code.Gaps) == 0
	if hasNoTools {
		for _, function := range tree.Code.LikelyTools() {
			likely = append(likely, function.Scope.Module.Path+":"+function.Def.Name.ID)
		}
	}
	for i, key := range tree.Config {
		// A secret with no fallback is almost always required.
		tree.Config[i].Required = key.Required || key.Secret && !key.Fallback && !key.Declared
		// A declared key gets only the usual placeholder, and only if it is required.
		isUsual := tree.Config[i].Required && key.Placeholder == secrets.Placeholder(key.Name)
		tree.Config[i].Mock = nil
		if key.Placeholder != "" && !isUsual {
			tree.Config[i].Mock = &key.Placeholder
		}
	}
	manifest, err := render("common/init.yaml.tmpl", map[string]any{
		"Name": name, "Version": version, "Framework": statedFramework(tree, f), "Config": tree.Config,
		"Likely": likely[:min(len(likely), 10)],
	})
	if err != nil {
		return nil, err
	}
	if err := textfile.Apply(textfile.Edit{Path: filepath.Join(root, "toolkit.yaml"), After: manifest}); err != nil {
		return nil, err
	}
	created := &Created{Files: []string{"toolkit.yaml"}, Name: fmt.Sprintf("%s (%s): %s, %s",
		name, cmp.Or(titlesOf(tree), f.Title), words.Count(len(tree.Tools), "tool"),
		words.Count(len(tree.Config), "config key"))}
	if len(likely) > 0 {
		created.Notes = append(created.Notes,
			"No tools were found. Some functions that could be are in toolkit.yaml as comments; uncomment those that are.")
	} else if hasNoTools {
		created.Notes = append(created.Notes, "No tools were found. Write one with: toolkit add NAME")
	}
	if projectErr != nil {
		created.Notes = append(created.Notes, fmt.Sprintf("not read: %v", projectErr))
	}
	for _, gap := range tree.Code.Gaps {
		created.Notes = append(created.Notes, fmt.Sprintf(
			"there may be more tools, which toolkit list --load finds: %s:%d: %s", gap.File, gap.Line, gap.Reason))
	}
	created.Notes = append(created.Notes, tree.Code.UnsupportedNotes(path.Clean)...)
	created.noteUnread(tree)
	return created, nil
}

func (c *Created) noteUnread(tree *discover.Tree) {
	for _, problem := range tree.Code.Problems() {
		c.Notes = append(c.Notes, fmt.Sprintf("not read: %s:%d: %s", problem.File, problem.Line, problem.Message))
	}
}

// frameworkOf is the manifest's framework, else that of most of the tools, else one that the code imports.
func frameworkOf(tree *discover.Tree) *framework.Framework {
	if tree.Manifest != nil && tree.Manifest.Framework != "" {
		return catalog.Find(tree.Manifest.Framework)
	}
	weight := map[string]int{}
	for _, tool := range slices.Concat(tree.Code.Tools, tree.Code.Off) {
		weight[tool.Framework]++
	}
	if len(tree.Tools) == 0 {
		imported := importedPackages(tree)
		for _, f := range catalog.All {
			if f.Hosted && slices.ContainsFunc(imported, func(name string) bool { return isPackageOf(f, name) }) {
				weight[f.Name]++
			}
		}
	}
	return slices.MaxFunc(catalog.All, func(a, b *framework.Framework) int { return weight[a.Name] - weight[b.Name] })
}

// importedPackages lists what a tree imports from outside, each as pydeps.Root gives it.
func importedPackages(tree *discover.Tree) (names []string) {
	importLine := regexp.MustCompile(`(?m)^\s*(?:from|import)\s+([\w.]+)`)
	for _, module := range tree.Code.Modules {
		for _, statement := range module.ImportStatements() {
			if _, isOwn := module.Imported(statement); statement.Level == 0 && !isOwn {
				names = append(names, pydeps.Root(statement.Module))
			}
		}
		// A file that does not parse has only its text to go by.
		if module.Err != nil {
			for _, match := range importLine.FindAllStringSubmatch(module.File.Text, -1) {
				names = append(names, pydeps.Root(match[1]))
			}
		}
	}
	return names
}

// isPackageOf accepts a framework's name, a sibling such as langchain_core, and a library such as fastmcp.
func isPackageOf(f *framework.Framework, name string) bool {
	top, _, _ := strings.Cut(name, ".")
	// A module with a common name, such as OpenManus's app, shows nothing unless a package has it.
	isInstalled := func(entry string) bool { return pydeps.Gives(pydeps.Name(entry), name) }
	return name == f.Name || strings.HasPrefix(name, f.Name+"_") ||
		(slices.Contains(f.Host.Modules, name) || slices.Contains(f.Host.Modules, top)) &&
			(strings.Contains(name, f.Name) || slices.ContainsFunc(f.Runtime(&spec.Tool{}).Packages, isInstalled))
}

func titlesOf(tree *discover.Tree) string {
	var titles []string
	for _, f := range catalog.UsedBy(tree.Tools) {
		titles = append(titles, f.Title)
	}
	return strings.Join(titles, ", ")
}

// statedFramework is the framework to write in the manifest. It is "" for a repository with several, where naming one
// could change how its functions are read.
func statedFramework(tree *discover.Tree, f *framework.Framework) string {
	if slices.ContainsFunc(tree.Tools, func(tool *spec.Tool) bool {
		return tool.Framework != f.Name && (f.Function != nil || catalog.Of(tool).Hosted)
	}) {
		return ""
	}
	return f.Name
}
