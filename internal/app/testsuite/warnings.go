package testsuite

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/exec"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/spec"
)

// These warn of the ways in which a run can pass while it tests less than its author thinks.

// unreadFiles lists what looks like a cases file but is not read as one.
func (r *run) unreadFiles() (files []string) {
	_ = fs.WalkDir(os.DirFS(r.Root), "tests", func(file string, _ fs.DirEntry, _ error) error {
		name := strings.ToLower(path.Base(file))
		stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
		isRead := path.Dir(file) == "tests" && strings.HasSuffix(stem, ".cases")
		isYAML := words.ContainsAny(name, ".yaml", ".yml") && slices.Contains([]string{".yaml", ".yml", ".txt"},
			path.Ext(name))
		saysCases := slices.Contains(words.Split(name), "case") || slices.Contains(words.Split(name), "cases")
		if isYAML && saysCases && !isRead && name[0] != '.' {
			files = append(files, r.Show(file))
		}
		return nil
	})
	return files
}

func (r *run) warnOfUnreadFiles() {
	for _, file := range r.unreadFiles() {
		r.warn(file, "not-read", "cases are read only from tests/NAME.cases.yaml; rename or move this file")
	}
}

func (r *run) warnOfConfig(c chosenCase) {
	if len(c.Config) == 0 {
		return
	}
	var known []string
	for _, key := range r.tree.Config {
		known = append(known, key.Name)
	}
	for _, key := range slices.Sorted(maps.Keys(c.Config)) {
		isRead := slices.ContainsFunc(r.tree.Config, func(k spec.ConfigKey) bool { return k.IsNamed(key) })
		if nearest := words.Nearest(key, known); nearest != "" && !isRead {
			r.warn(c.tool.Name, "config "+key, "%sno tool is known to read %s; did you mean %s?",
				r.at(c.place()), key, nearest)
		}
	}
}

func (r *run) warnOfChangedFiles() {
	if changed := r.copy.ChangedSince(); len(changed) > 0 {
		r.warn("", "files", "the cases changed %s in the toolkit, such as %s\n"+
			"Later cases and runs see that. The home and temporary folders are new for each call.",
			words.Count(len(changed), "file"), r.Show(changed[0]))
	}
}

// warnOfWithheld is for a call that may pass only because it was refused a write, or read a secret as empty.
func (r *run) warnOfWithheld(s *testedTool, result *exec.Result) {
	if withheld := result.Evidence.Withheld; len(withheld) > 0 {
		r.warn(s.Name, "withheld", "%s", strings.Join(slices.Compact(slices.Clone(withheld)), "\n"))
	}
}

// warnOfNoRequest is for a tool whose cases all end before the request that its source has, as when they hit a cache.
func (r *run) warnOfNoRequest(s *testedTool) {
	entry := r.tree.Code.SourceOf(s.Tool).Entry
	if entry == nil || slices.ContainsFunc(s.baseCalls, func(b baseCall) bool { return len(b.exchanges) > 0 }) {
		return
	}
	for _, visit := range callflow.New(r.tree.Code.IsHost).Reach([]*python.Function{entry}) {
		if slices.ContainsFunc(visit.Calls, func(call *callflow.Call) bool { return call.Client() != "" }) &&
			!r.isExempt(s.Tool, httpFaults[0].name, "") {
			r.warn(s.Name, "no-request",
				"%sits source makes HTTP requests, but no call got as far as one, so there were no HTTP drills", r.at(s.Location))
		}
	}
}
