package installed

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/discover"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/textfile"
	"toolkit/internal/framework"
	"toolkit/spec"
	"toolkit/validate"
)

// UnfitError is a toolkit whose lint errors would keep a host from starting.
type UnfitError struct {
	Host     string
	Findings []validate.Finding
}

func (u *UnfitError) Error() string {
	return fmt.Sprintf("the errors above would stop %s from starting, so nothing was installed\n"+
		"Try another version with --ref, or tell the toolkit's author. Without --into it can be installed and run here.",
		u.Host)
}

// register puts the toolkit into a host's checkout, whole or not at all. The function that it returns undoes that.
func (r *Result) register(checkout string, from *source, replaces bool) (undo func() error, err error) {
	hosted := slices.DeleteFunc(r.Tree.Code.DeliveredTo(),
		func(f *framework.Framework) bool { return f.Delivery.Register == nil })
	if len(hosted) == 0 {
		return nil,
			fault.New(fault.Usage, "--into is for a host that loads tools from its own folders, and %s has no tools for one\n"+
				"Leave --into out. A program imports such tools itself.", r.Name)
	}
	if checkout, err = filepath.EvalSymlinks(checkout); err != nil {
		return nil, fault.New(fault.Usage, "cannot use --into: %v", err)
	}
	unlock, err := textfile.Lock(checkout)
	if err != nil {
		return nil, err
	}
	defer unlock()
	f := hosted[0]
	isThisHost := func(host Host) bool { return host.Checkout == checkout }
	var earlier Host
	if i := slices.IndexFunc(r.Hosts, isThisHost); i >= 0 {
		earlier = r.Hosts[i]
	}
	registration, err := f.Delivery.Register(framework.Guest{
		Release: framework.Release{
			Address: r.Source, GitHub: from.Address.GitHub(), Folder: r.Path, Tag: r.Ref, Files: os.DirFS(r.staged),
		},
		Name: r.Folder, Source: r.Tree.Code.Source, Needed: slices.Sorted(maps.Keys(r.Tree.Code.Loaded)),
		Tools: slices.DeleteFunc(slices.Clone(r.Tree.Tools), func(tool *spec.Tool) bool { return tool.Framework != f.Name }),
		Host:  os.DirFS(checkout), Placed: slices.Collect(maps.Keys(earlier.Files)),
	})
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return nil, fault.New(refusal.Kind, "%s cannot take %s: %s", checkout, r.Name, refusal.Message)
	} else if err != nil {
		return nil, err
	}
	fatal, err := r.fatalErrors(f)
	if err != nil {
		return nil, err
	}
	if len(fatal) > 0 {
		return nil, &UnfitError{f.Title, fatal}
	}
	changes, host, err := r.planChanges(checkout, registration, earlier, replaces)
	if err != nil {
		return nil, err
	}
	r.Hosts = append(slices.DeleteFunc(slices.Clone(r.Hosts), isThisHost), host)
	r.Next = registration.Next
	return apply(checkout, changes)
}

// fatalErrors lists the lint errors that would stop a host from starting. It leaves out those that only a call would
// meet, and those in files that the host never runs.
func (r *Result) fatalErrors(f *framework.Framework) ([]validate.Finding, error) {
	tree, findings := r.Tree, r.Errors
	// The host's rules apply only once its wrappers are read as tools.
	if exports := tree.Code.ScannedExports(); len(exports) > 0 {
		var err error
		if tree, err = discover.Load(tree.Code.Files, exports[0].Path); err != nil {
			return nil, err
		}
		report, err := validate.Lint(tree, validate.Options{Unsilenced: true})
		if err != nil {
			return nil, err
		}
		findings = report.Findings
	}
	return slices.DeleteFunc(slices.Clone(findings), func(finding validate.Finding) bool {
		isRun := tree.Code.Loaded[finding.File] || path.Ext(finding.File) != ".py" ||
			f.Scanned != nil && (path.Dir(finding.File) == "." || finding.Rule != "syntax-error")
		return finding.Severity != validate.Error || !isRun || !slices.Contains(f.Delivery.Stops, finding.Rule) ||
			finding.Rule == "name-undefined" && finding.Tool != nil
	}), nil
}

// change is one write to a host. before is nil for a new file, and after is nil for a deletion.
type change struct {
	file          string
	before, after []byte
	isExecutable  bool
}

func checksum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// planChanges lists the copies first and the edits to the host's own files next, so that the host never names a tool
// that is not there yet. Last come the deletions of what only the earlier version had.
func (r *Result) planChanges(
	checkout string, registration *framework.Registration, earlier Host, replaces bool,
) (changes []change, host Host, err error) {
	host = Host{checkout, map[string]string{}}
	current := func(file string) []byte {
		content, readErr := os.ReadFile(filepath.Join(checkout, file))
		if readErr != nil && !errors.Is(readErr, fs.ErrNotExist) {
			err = fault.New(fault.Environment, "cannot read the host's files: %v", readErr)
		}
		return content
	}
	isShipped := func(file string) bool { return checksum(current(file)) == earlier.Files[file] }
	// Whether the host is running cannot be told.
	isData := func(file string) bool { return !isProgram(file) && holdsData(checkout, file, isShipped, true) }
	var foreign, kept []string
	for _, file := range slices.Sorted(maps.Keys(registration.Copies)) {
		own := filepath.Join(r.staged, registration.Copies[file])
		content, readErr := os.ReadFile(own)
		info, statErr := os.Stat(own)
		if err := errors.Join(readErr, statErr); err != nil {
			return nil, host, err
		}
		before := current(file)
		host.Files[file] = checksum(content)
		isOther := before == nil || !bytes.Equal(before, content)
		if isOther && isData(file) {
			if host.Files[file] != earlier.Files[file] {
				kept = append(kept, file)
			}
			continue
		}
		if before != nil && isOther && !isShipped(file) {
			foreign = append(foreign, file)
		}
		changes = append(changes, change{file, before, content, info.Mode()&0o100 != 0})
		r.Written = append(r.Written, file)
	}
	if len(foreign) > 0 && !replaces {
		return nil, host, fault.New(fault.Refused,
			"%s has files of these names already, which were edited or are not from this toolkit:\n  %s\n"+
				"Nothing was installed. Move them away, or write over them with --replace.", checkout,
			strings.Join(foreign[:min(len(foreign), 10)], "\n  "))
	}
	if len(kept) > 0 {
		r.Notes = append(r.Notes, "kept in the host as data, though this version has its own: "+firstFew(kept))
	}
	for _, file := range slices.Sorted(maps.Keys(registration.Edits)) {
		changes = append(changes, change{file: file, before: current(file), after: registration.Edits[file]})
		r.Written = append(r.Written, file)
	}
	for _, file := range slices.Sorted(maps.Keys(earlier.Files)) {
		before := current(file)
		if host.Files[file] != "" || before == nil || !filepath.IsLocal(file) {
			continue
		}
		if isShipped(file) && !isData(file) {
			changes = append(changes, change{file: file, before: before})
			r.Deleted = append(r.Deleted, file)
		} else {
			r.Notes = append(r.Notes,
				fmt.Sprintf("this version has no %s; it is left in the host, since it was edited there", file))
		}
	}
	return changes, host, err
}

func apply(checkout string, changes []change) (undo func() error, err error) {
	var done []change
	undo = func() (err error) {
		for _, c := range slices.Backward(done) {
			err = errors.Join(err, put(checkout, change{file: c.file, after: c.before}))
		}
		return err
	}
	changes = slices.DeleteFunc(changes,
		func(c change) bool { return (c.before == nil) == (c.after == nil) && bytes.Equal(c.before, c.after) })
	for _, c := range changes {
		if err := textfile.CheckWritable(filepath.Join(checkout, c.file)); err != nil {
			return nil, fault.New(fault.Environment, "%v Nothing was installed.", err)
		}
	}
	for _, c := range changes {
		if err := put(checkout, c); err != nil {
			return nil,
				fault.New(fault.Environment, "cannot write to the host: %v\nNothing was installed.", errors.Join(err, undo()))
		}
		done = append(done, c)
	}
	return undo, nil
}

// put writes or deletes a file. It also removes the folders that a deletion leaves empty.
func put(checkout string, c change) error {
	full := filepath.Join(checkout, c.file)
	if c.after == nil {
		err := os.Remove(full)
		for folder := path.Dir(c.file); folder != "." && isEmpty(filepath.Join(checkout, folder)); folder = path.Dir(folder) {
			_ = os.Remove(filepath.Join(checkout, folder))
		}
		return err
	}
	if err := textfile.Write(full, c.after, 0o666); err != nil || !c.isExecutable {
		return err
	}
	info, err := os.Stat(full)
	if err != nil || info.Mode()&0o111 != 0 {
		return err
	}
	return os.Chmod(full, info.Mode()|info.Mode()&0o444>>2) // Whoever may read it may run it.
}

func isEmpty(folder string) bool {
	info, _ := os.Lstat(folder)
	entries, err := os.ReadDir(folder)
	return err == nil && len(entries) == 0 && info.IsDir()
}
