package pyenv

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/internal/base/textfile"
	"toolkit/internal/base/words"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/uv"
)

//go:embed generated_modules.py
var generatedModules string

// distribution is an installed package.
type distribution struct {
	version string
	// info is its .dist-info folder.
	info string
	// folder is where it was built from, if that is a folder on this machine.
	folder   string
	editable bool
}

func sitePackages(environment string) string {
	versions, _ := os.ReadDir(filepath.Join(environment, "lib"))
	for _, version := range versions {
		if folder := filepath.Join(environment, "lib", version.Name()); exists(folder, "site-packages") {
			return filepath.Join(folder, "site-packages")
		}
	}
	return filepath.Join(environment, "Lib", "site-packages")
}

// installedIn lists an environment's packages by their normalised names.
func installedIn(environment string) map[string]*distribution {
	installed := map[string]*distribution{}
	site := sitePackages(environment)
	entries, _ := os.ReadDir(site)
	for _, entry := range entries {
		stem, isInfo := strings.CutSuffix(entry.Name(), ".dist-info")
		if !isInfo {
			continue
		}
		name, version, _ := strings.Cut(stem, "-")
		found := &distribution{version: version, info: filepath.Join(site, entry.Name())}
		var origin struct {
			URL    string
			Folder *struct{ Editable bool } `json:"dir_info"`
		}
		data, _ := os.ReadFile(filepath.Join(found.info, "direct_url.json"))
		if json.Unmarshal(data, &origin) == nil && origin.Folder != nil {
			if address, err := url.Parse(origin.URL); err == nil {
				found.folder, found.editable = filepath.Clean(uv.LocalPath(address)), origin.Folder.Editable
			}
		}
		installed[pydeps.Name(name)] = found
	}
	return installed
}

// installLocalProjects makes the project and its path dependencies importable from their real folders.
func (b *build) installLocalProjects(ctx context.Context) error {
	if err := b.installProject(ctx); err != nil {
		return err
	}
	for _, found := range installedIn(b.environment) {
		if isWithin(found.folder, b.mirror.folder) && !found.editable {
			_ = b.install(ctx, "--no-deps", "--editable", found.folder) // Otherwise the copy stays, and is watched.
		}
	}
	b.Copied = map[string]string{}
	overlays := map[string]string{}
	for _, found := range installedIn(b.environment) {
		if !isWithin(found.folder, b.mirror.folder) {
			continue
		}
		folder := b.mirror.unmirrored(found.folder, b.folder)
		overlays[folder] = found.folder
		hasCopies, err := b.pointAtSource(found)
		if err != nil {
			return err
		}
		if hasCopies {
			b.Copied[folder] = sourceStamp(folder)
		}
	}
	return errors.Join(ctx.Err(), b.addGeneratedModules(overlays))
}

// installProject goes on without the project if it cannot be built, since many are only ever run from their folder.
func (b *build) installProject(ctx context.Context) error {
	folder := b.mirror.at(b.folder)
	isInstalled := slices.ContainsFunc(slices.Collect(maps.Values(installedIn(b.environment))),
		func(found *distribution) bool { return found.folder == folder })
	if isInstalled {
		return nil
	}
	if !b.isPackage() {
		return b.addMetadata()
	}
	err := b.install(ctx, "--no-deps", "--editable", ".")
	failure, isFailure := errors.AsType[*uv.Failure](err)
	if !isFailure || words.ContainsAny(failure.Output, "Failed to fetch", "Failed to download", "was disabled") {
		return err // The next run may have a network.
	}
	if b.install(ctx, "--no-deps", ".") == nil {
		return nil
	}
	b.BuildFailure = b.quote(failure)
	b.note(fmt.Sprintf("the project in %s cannot be built, so it is imported from its folder. "+
		`"toolkit doctor" says why.`,
		b.show(b.listFile())))
	return b.addMetadata()
}

// addMetadata lets a project that is not built find its own version with importlib.metadata.
func (b *build) addMetadata() error {
	version := b.Tool.Poetry.Version
	if b.Project != nil && b.Project.Version != "" {
		version = b.Project.Version
	}
	stem := strings.ReplaceAll(b.name(), "-", "_") + "-" + version
	if version == "" || b.name() == "" || installedIn(b.environment)[b.name()] != nil || filepath.Base(stem) != stem {
		return nil
	}
	info := filepath.Join(sitePackages(b.environment), stem+".dist-info")
	text := fmt.Sprintf("Metadata-Version: 2.1\nName: %s\nVersion: %s\n", b.name(), version)
	return errors.Join(os.Mkdir(info, 0o755), os.WriteFile(filepath.Join(info, "METADATA"), []byte(text), 0o644))
}

// pointAtSource leads an editable install from the mirror to the real folder. It reports whether the install holds
// copies of modules, which an edit would not reach.
func (b *build) pointAtSource(found *distribution) (hasCopies bool, err error) {
	record, _ := readText(filepath.Join(found.info, "RECORD"))
	for _, line := range textfile.Lines(record) {
		name, _, _ := strings.Cut(line, ",")
		if !slices.Contains([]string{".pth", ".py", ".json"}, filepath.Ext(name)) || !filepath.IsLocal(name) {
			continue
		}
		path := filepath.Join(filepath.Dir(found.info), name)
		text, _ := readText(path)
		if pointed := b.mirror.unmirrored(text, b.folder); pointed != text {
			// The file may be a hard link into uv's cache, so it is replaced and not overwritten.
			err = errors.Join(err, os.Remove(path), os.WriteFile(path, []byte(pointed), 0o644))
			// Its bytecode has the old path, and may pass for current.
			_ = os.RemoveAll(filepath.Join(filepath.Dir(path), "__pycache__"))
		} else if filepath.Ext(name) == ".py" && !strings.Contains(filepath.Base(name), "version") {
			hasCopies = true
		}
	}
	return hasCopies, err
}

// addGeneratedModules keeps the modules that builds wrote, such as a _version.py, and has Python find them.
func (b *build) addGeneratedModules(overlays map[string]string) error {
	if !slices.ContainsFunc(b.mirror.keepGenerated(), isModule) {
		return os.RemoveAll(b.mirror.folder)
	}
	folders, err := json.Marshal(overlays)
	site := sitePackages(b.environment)
	return errors.Join(err,
		os.WriteFile(filepath.Join(site, "_toolkit_generated.py"), []byte(generatedModules), 0o644),
		os.WriteFile(filepath.Join(site, "_toolkit_generated.pth"),
			fmt.Appendf(nil, "import _toolkit_generated; _toolkit_generated.install(%s)\n", folders), 0o644))
}
