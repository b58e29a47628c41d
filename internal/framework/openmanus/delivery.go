package openmanus

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"toolkit/internal/base/bounded"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/base/textfile"
	"toolkit/internal/data/yamledit"
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

const (
	upstreamFolder = "app/tool"
	tutorialFolder = "custom_tools"
	settingsFile   = "config.yaml"
)

var delivery = framework.Delivery{
	Register: register,
	Instruct: func(release framework.Release) string {
		return "OpenManus's users put it into their checkout with:\n  " + release.Install + " --into OPENMANUS_CHECKOUT"
	},
	Stops: strings.Fields("syntax-error name-undefined dependency-conflict openmanus-import tool-field-annotation " +
		"tool-entry-point tool-attribute-undeclared"),
}

func isTutorial(tool *spec.Tool) bool { return tool.Recipe.Get("tutorial") == true }

func has(host fs.FS, name string) bool {
	_, err := fs.Stat(host, name)
	return err == nil
}

func register(guest framework.Guest) (*framework.Registration, error) {
	isUpstream := has(guest.Host, upstreamFolder)
	inTutorial := slices.DeleteFunc(slices.Clone(guest.Tools), func(tool *spec.Tool) bool { return !isTutorial(tool) })
	switch {
	case len(inTutorial) == 0 && !isUpstream:
		return nil, fault.New(fault.Usage, "it has no %s folder\nName the top of a checkout of OpenManus.", upstreamFolder)
	case len(inTutorial) == 0:
		return registerUpstream(guest), nil
	case len(inTutorial) < len(guest.Tools):
		return nil, fault.New(fault.Refused,
			"the toolkit mixes upstream's API with the tutorial's, and no host has both\nAsk its author to keep to one.")
	case has(guest.Host, settingsFile) || has(guest.Host, tutorialFolder) || has(guest.Host, "openmanus"):
		return registerTutorial(guest)
	case isUpstream:
		return nil, fault.New(fault.Refused,
			"it is upstream OpenManus, and the toolkit is written for a tutorial's API that upstream does not have\n"+
				"See: toolkit rules %s", TutorialRule)
	}
	return nil, fault.New(fault.Usage, "it has no %s\nName the folder that holds the host's.", settingsFile)
}

// copyInto plans to copy the files that the tools need into a folder of the host. They keep their layout below the
// deepest folder that holds them all. placeOf gives each file's path in the host.
func copyInto(guest framework.Guest, folder string) (r *framework.Registration, placeOf map[string]string) {
	r = &framework.Registration{Copies: map[string]string{}, Edits: map[string][]byte{}}
	placeOf = map[string]string{}
	own := slices.DeleteFunc(slices.Clone(guest.Needed), func(file string) bool {
		module := guest.Source.Project.Module(file)
		return guest.Source.IsHost(module) || path.Base(file) == "__init__.py" && len(module.File.Body) == 0
	})
	shared := path.Dir(guest.Tools[0].File)
	for shared != "." && slices.ContainsFunc(own, func(file string) bool { return !strings.HasPrefix(file, shared+"/") }) {
		shared = path.Dir(shared)
	}
	for _, file := range own {
		inner := strings.TrimPrefix(strings.TrimPrefix(file, shared+"/"), folder+"/")
		if folder == upstreamFolder {
			// The host imports it by its name.
			inner = strings.NewReplacer("-", "_", " ", "_", ".", "_").Replace(strings.TrimSuffix(inner, ".py")) + ".py"
		}
		placeOf[file] = path.Join(folder, inner)
		if inner != "__init__.py" {
			r.Copies[placeOf[file]] = file
		}
	}
	list, _ := pydeps.ReadRequirements(pydeps.RequirementsFile,
		func(name string) (string, error) { return textfile.Read(guest.Files, name) })
	var packages []string
	for _, requirement := range list.Packages {
		// The package of that name is not the host.
		if requirement.Name() != name {
			packages = append(packages, shell.Quote(requirement.Text))
		}
	}
	if len(packages) > 0 {
		r.Next = "Where the host runs: pip install " + strings.Join(packages, " ") + "\n"
	}
	readsOwnPath := func(file string) bool {
		body := guest.Source.Project.Module(file).File.Body
		return framework.ContainsNode(body, func(expr syntax.Expr) bool { return syntax.LastName(expr) == "__file__" })
	}
	if slices.ContainsFunc(own, readsOwnPath) {
		r.Next += "Its code looks for files beside itself, and only Python files were copied. " +
			"Copy the others from the folder that toolkit list --installed --format json gives as root.\n"
	}
	return r, placeOf
}

func registerUpstream(guest framework.Guest) *framework.Registration {
	r, placeOf := copyInto(guest, upstreamFolder)
	var imports, instances strings.Builder
	for _, tool := range guest.Tools {
		fmt.Fprintf(&imports,
			"  from %s import %s\n", strings.ReplaceAll(strings.TrimSuffix(placeOf[tool.File], ".py"), "/", "."), tool.Symbol)
		fmt.Fprintf(&instances, "  %s(),\n", tool.Symbol)
	}
	r.Next += fmt.Sprintf("OpenManus has no plugin loader. In app/agent/manus.py, add to the imports:\n"+
		"%sand to the ToolCollection of available_tools:\n%s",
		&imports, strings.TrimRight(instances.String(), "\n"))
	if slices.ContainsFunc(slices.Collect(maps.Values(r.Copies)),
		func(file string) bool { return importsSibling(guest, file, placeOf) }) {
		r.Next += "\nIts files import one another by names that differ there. Start OpenManus with PYTHONPATH=" +
			upstreamFolder + ", or make those imports start with app.tool."
	}
	return r
}

// importsSibling reports whether a file imports another by an absolute name that the host will not have.
func importsSibling(guest framework.Guest, file string, placeOf map[string]string) bool {
	module := guest.Source.Project.Module(file)
	return slices.ContainsFunc(module.Imports(), func(other *python.Module) bool {
		name := strings.ReplaceAll(strings.TrimSuffix(other.Path, ".py"), "/", ".")
		return placeOf[other.Path] != other.Path && framework.Imports(module, name)
	})
}

func registerTutorial(guest framework.Guest) (*framework.Registration, error) {
	r, placeOf := copyInto(guest, tutorialFolder)
	r.Next += "Restart the host."
	text, err := fs.ReadFile(guest.Host, settingsFile)
	var settings struct{ Tools []yaml.Node }
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		err = bounded.UnmarshalYAML(text, &settings)
	}
	if err != nil {
		return nil, fault.New(fault.Usage, "its %s cannot be read: %v\nMend it, then install again.", settingsFile, err)
	}
	// A file that is empty, or has only comments, needs the key first.
	var whole any
	if bounded.UnmarshalYAML(text, &whole) == nil && whole == nil {
		text = append(text, strings.Repeat("\n", min(len(text), 1))+"tools:\n"...)
	}
	missing := slices.Clone(guest.Tools)
	for i, node := range slices.Backward(settings.Tools) {
		entry := registration{Name: node.Value}
		_ = node.Decode(&entry) // An entry that we cannot read is not ours.
		file := path.Clean(strings.ReplaceAll(entry.Path, `\`, "/"))
		same := slices.IndexFunc(guest.Tools, func(tool *spec.Tool) bool { return tool.Name == entry.Name })
		switch {
		case same >= 0 && placeOf[guest.Tools[same].File] == file:
			missing = slices.DeleteFunc(missing, func(tool *spec.Tool) bool { return tool == guest.Tools[same] })
		case slices.Contains(guest.Placed, file) && err == nil:
			text, err = yamledit.RemoveEntry(text, "tools", i)
		case same >= 0:
			return nil, fault.New(fault.Refused, "its %s:%d already has another tool named %s\nTake that entry out first.",
				settingsFile, node.Line, entry.Name)
		}
	}
	for i := 0; i < len(missing) && err == nil; i++ {
		text, err = yamledit.AddEntry(text, "tools", yamledit.Expanded{
			{Key: "name", Value: missing[i].Name}, {Key: "path", Value: placeOf[missing[i].File]}, {Key: "enabled", Value: true},
		})
	}
	if err != nil {
		return nil, fault.New(fault.Usage, "its %s was not changed: %v\n"+
			"Save it as UTF-8, with each entry under tools: on lines of its own.", settingsFile, err)
	}
	r.Edits[settingsFile] = text
	return r, nil
}
