package pyenv

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/uv"
)

// need is a requirement of the project, or of a local package that it uses.
type need struct {
	line, name string
	// sources are where it must come from, and folder and owner are those of the project that says so.
	sources []source
	folder  string
	owner   *metadata
}

func (b *build) needs() (needs []need) {
	seen := map[string]bool{b.folder: true}
	var add func(folder string, m *metadata, lines []string)
	add = func(folder string, m *metadata, lines []string) {
		for _, line := range lines {
			n := need{line: line, name: nameOf(line), folder: folder, owner: m}
			if n.name == b.name() || slices.Contains(b.framework.Skipped, n.name) {
				continue
			}
			if m.sources()[n.name] == nil && (folder == b.folder || slices.Contains(members(b.workspace, b.shared), folder)) {
				n.folder, n.owner = b.workspace, b.shared
			}
			n.sources = n.owner.sources()[n.name]
			needs = append(needs, n)
			for other, found := range b.inputs.projects {
				if found.name() == n.name && n.sources != nil && !seen[other] {
					seen[other] = true
					add(other, found, found.dependencies())
				}
			}
		}
	}
	add(b.folder, b.metadata, b.listed())
	return needs
}

// checkLock holds the lock against the project. One that is only behind is used as it is, with a note. One that takes
// a package from the wrong place is refused. It returns the requirements that the lock may not bring.
func (b *build) checkLock() (wanted []string, err error) {
	if b.locked, err = b.readLock(); err != nil {
		return nil, err
	}
	b.inputs.addLocked(filepath.Dir(b.lock), b.locked)
	var differences []string
	for _, n := range b.needs() {
		requirement, locked := pydeps.Requirement{Text: n.line}, lockedAs(b.locked, n.name)
		if len(locked) == 0 && requirement.IsConditional() {
			continue // It may apply to no platform that was locked.
		}
		if err := b.checkSource(n, locked); err != nil {
			return nil, err
		}
		if requirement.IsConditional() || slices.ContainsFunc(locked, func(l lockedPackage) bool { return l.isVirtual }) {
			continue
		}
		wanted = append(wanted, n.line)
		isOverridden := lineFor(stringsIn(b.shared.Tool.UV.Overrides, false), n.name) != ""
		fits := func(l lockedPackage) bool {
			return l.version == "" || l.kind != "index" || requirement.Allows(l.version)
		}
		if len(locked) == 0 {
			differences = append(differences, "lacks "+n.name)
		} else if !isOverridden && !slices.ContainsFunc(locked, fits) {
			differences = append(differences, fmt.Sprintf("has %s %s for %s", n.name, locked[0].version, n.line))
		}
	}
	if len(differences) > 3 {
		differences = append(differences[:3], fmt.Sprintf("%d more", len(differences)-3))
	}
	if len(differences) > 0 {
		b.note(fmt.Sprintf("%s is behind %s (it %s). Its versions are used, and what it lacks is added.\n%s",
			b.show(b.lock), b.show(b.listFile()), strings.Join(differences, "; "), b.relockAdvice()))
	}
	return wanted, nil
}

func (b *build) checkSource(n need, locked []lockedPackage) error {
	specifier, _, _ := strings.Cut(n.line, ";")
	isDirect := strings.Contains(specifier, "@")
	agrees := func(l lockedPackage) bool {
		return isDirect && l.kind != "index" ||
			slices.ContainsFunc(n.sources, func(declared source) bool { return b.agrees(l, declared, n) })
	}
	if n.sources == nil && !isDirect || slices.ContainsFunc(locked, agrees) {
		return nil
	}
	has := "does not have it"
	if len(locked) > 0 {
		has = "has it from " + cmp.Or(uv.Mask(locked[0].location), "the default index")
	}
	return fault.New(fault.Environment, "the lock cannot be honoured: %s gives %s a source of its own, and %s %s\n%s",
		b.show(cmp.Or(b.script, filepath.Join(n.folder, pydeps.ProjectFile))), n.name,
		b.show(b.lock), has, b.relockAdvice())
}

// agrees reports whether a locked package is from a source that the project declares.
func (b *build) agrees(locked lockedPackage, declared source, n need) bool {
	if locked.kind != declared.kind() {
		return false
	}
	want := declared.text("git") + declared.text("url")
	switch locked.kind {
	case "path":
		path := declared.text("path") + declared.text("file")
		return path == "" || resolve(n.folder, path) == resolve(filepath.Dir(b.lock), locked.location)
	case "git":
		has, _ := url.PathUnescape(locked.location)
		if locked.poetry != nil {
			has = locked.poetry.Source.text("reference")
		}
		if filepath.Base(b.lock) != pyLock && !strings.Contains(has, declared.revision()) {
			return false
		}
	case "index":
		for _, index := range slices.Concat(b.shared.Tool.UV.Index, n.owner.Tool.UV.Index, n.owner.Tool.Poetry.indexes()) {
			if index.Name == declared.text("index")+declared.text("source") {
				want = index.URL
			}
		}
		if locked.location == "" {
			return locked.poetry == nil // pylock.toml need not name the index.
		}
	}
	return !strings.Contains(want, "://") || strings.HasPrefix(want, "file:") || placeOf(want) == placeOf(locked.location)
}

// placeOf is a URL without the parts that locks leave out or add.
func placeOf(address string) string {
	parsed, err := url.Parse(strings.TrimPrefix(address, "git+"))
	if err != nil {
		return address
	}
	path, _, _ := strings.Cut(parsed.Path, "@")
	return strings.ToLower(parsed.Hostname() + strings.TrimSuffix(strings.TrimSuffix(path, "/"), ".git"))
}
