package release

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"toolkit/internal/git"
)

// editLocks writes the version to each committed uv.lock that has the toolkit's project: its own, its workspace's, and
// that of a project which depends on it by path. uv would need the network for this, and might change other entries.
func (p *Plan) editLocks(what string) error {
	return git.NewWalker(p.repo.Files(p.Base)).Walk(p.Base, func(file git.File) error {
		if file.Name() != "uv.lock" {
			return nil
		}
		project, _ := filepath.Rel(path.Dir(file.Path), p.folder)
		change := func(text []byte) ([]byte, error) {
			return withLockedVersion(text, filepath.ToSlash(project), p.version.String())
		}
		// A lock that is someone else's is left alone, even if it is broken or not checked out.
		text, err := file.Read()
		if err != nil || project != "." && !bytes.Contains(text, []byte(`"`+filepath.ToSlash(project)+`"`)) {
			return err
		}
		name, _ := filepath.Rel(p.folder, file.Path)
		if err := p.edit(name, what, change); err != nil {
			p.refuse("lock", nil, "%s cannot be kept in step with the version: %v\nMend that, run uv lock, and commit.",
				file.Path, err)
		}
		return nil
	})
}

// withLockedVersion sets the version of the package whose source is a folder, and changes no other byte.
func withLockedVersion(text []byte, folder, version string) ([]byte, error) {
	want := parseProject(text)
	if want == nil {
		return nil, errors.New("it is not valid TOML")
	}
	locked := pythonVersion(version)
	if !setLockedVersion(want, folder, locked) {
		return text, nil
	}
	if locked == "" {
		return nil, errors.New(version + " is no version to Python, whose pre-releases are named as in 1.0.0-rc.1")
	}
	// uv writes the source right after the version, in a package's table and in a reference to it.
	places := regexp.MustCompile(`(version = ")[^"]*(",?\s+source = \{ (?:editable|virtual|directory) = "` +
		regexp.QuoteMeta(folder) + `" \})`)
	edited := places.ReplaceAll(text, []byte("${1}"+locked+"${2}"))
	if !reflect.DeepEqual(parseProject(edited), want) {
		return nil, errors.New("it is not laid out as uv writes it")
	}
	return edited, nil
}

// setLockedVersion changes a decoded lock, and reports whether it has a version for the folder.
func setLockedVersion(value any, folder, version string) (isFound bool) {
	children, _ := value.([]any)
	if table, isTable := value.(map[string]any); isTable {
		source, _ := table["source"].(map[string]any)
		isOurs := source["editable"] == folder || source["virtual"] == folder || source["directory"] == folder
		if isOurs && table["version"] != nil {
			table["version"], isFound = version, true
		}
		children = slices.Collect(maps.Values(table))
	}
	for _, child := range children {
		isFound = setLockedVersion(child, folder, version) || isFound
	}
	return isFound
}

// pythonVersion spells a semantic version in the normal form of PEP 440, as 1.0.0rc1. It is "" if there is none.
func pythonVersion(version string) string {
	pattern := regexp.MustCompile(`^([\d.]+)(?:-?(alpha|a|beta|b|preview|pre|c|rc)[-.]?(\d*))?` +
		`(?:-(\d+)|[-.]?(post|rev|r)[-.]?(\d*))?(?:[-.]?(dev)[-.]?(\d*))?(\+[a-z\d]+(?:[-.][a-z\d]+)*)?$`)
	parts := pattern.FindStringSubmatch(strings.ToLower(version))
	if parts == nil {
		return ""
	}
	number := func(digits string) string { return cmp.Or(strings.TrimLeft(digits, "0"), "0") }
	normal := parts[1]
	switch stage := parts[2]; {
	case stage == "":
	case stage[0] == 'a' || stage[0] == 'b':
		normal += stage[:1] + number(parts[3])
	default:
		normal += "rc" + number(parts[3])
	}
	if parts[4]+parts[5] != "" {
		normal += ".post" + number(parts[4]+parts[6])
	}
	if parts[7] != "" {
		normal += ".dev" + number(parts[8])
	}
	return normal + strings.ReplaceAll(parts[9], "-", ".")
}
