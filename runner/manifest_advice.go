package runner

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/yamledit"
	"toolkit/spec"
)

// manifestAdvice words the call's remedy as an edit of the manifest, whatever that has so far.
func (c *call) manifestAdvice() string {
	file := filepath.Join(c.options.Root, cmp.Or(c.manifest.File, "toolkit.yaml"))
	before := []byte("format: 1\nname: " + yamledit.Scalar(filepath.Base(c.options.Root)) + "\n")
	if c.manifest.File != "" {
		before, _ = os.ReadFile(file) // If it cannot be read, it cannot be edited either.
	}
	after, err := c.withRemedy(before)
	switch {
	case err != nil:
		return fmt.Sprintf("%s should gain this: %s", pathToEdit(file), jsondata.Encode(c.remedy))
	case c.manifest.File == "":
		return fmt.Sprintf("Start %s with:\n  %s", pathToEdit(file),
			strings.ReplaceAll(strings.TrimSpace(string(after)), "\n", "\n  "))
	}
	return fmt.Sprintf("In %s, %s", pathToEdit(file), describeEdit(before, after))
}

func (c *call) withRemedy(manifest []byte) ([]byte, error) {
	if gained, ok := c.remedy.Get("server").(spec.Object); ok {
		var server spec.Object
		if entry := c.manifest.Server.Entry; entry != "" {
			server = server.With("entry", entry)
		}
		return yamledit.PutMapping(manifest, "server", yamledit.Expanded(merged(server, gained)))
	}
	init, inject := c.tool.Init, c.tool.Inject
	if gained, ok := c.remedy.Get("init").(spec.Object); ok {
		init = merged(init, gained)
	}
	if gained, ok := c.remedy.Get("inject").(spec.Object); ok {
		if !slices.ContainsFunc(gained, func(member spec.Member) bool { return inject.Get(member.Key) != nil }) {
			return yamledit.PutMapping(manifest, "inject", yamledit.Expanded(merged(c.manifest.Inject, gained)))
		}
		inject = merged(inject, gained)
	}
	own, _ := c.remedy.Get("own_inject").(spec.Object)
	for _, member := range own {
		inject = inject.With(member.Key, member.Value)
	}
	entry := yamledit.Expanded{{Key: "use", Value: c.tool.File + ":" + c.tool.Symbol}}
	if init != nil {
		entry = append(entry, spec.Member{Key: "init", Value: init})
	}
	if inject != nil {
		entry = append(entry, spec.Member{Key: "inject", Value: inject})
	}
	return yamledit.AddEntry(c.withoutOwnEntry(manifest), "tools", entry)
}

// merged adds the members of one object to another's, at any depth.
func merged(object, gained spec.Object) spec.Object {
	object = slices.Clone(object)
	for _, member := range gained {
		old, _ := object.Get(member.Key).(spec.Object)
		if inner, ok := member.Value.(spec.Object); ok {
			member.Value = merged(old, inner)
		}
		object = object.With(member.Key, member.Value)
	}
	return object
}

// withoutOwnEntry takes the tool's entry out if it is the last, so that the new one takes its place. Any other can
// stay, since the last entry for a tool gives its arguments.
func (c *call) withoutOwnEntry(manifest []byte) []byte {
	last := len(c.manifest.Tools) - 1
	isOwn := func(entry spec.ToolEntry) bool { return entry.File == c.tool.File && entry.Symbol == c.tool.Symbol }
	if last >= 0 && isOwn(c.manifest.Tools[last]) {
		if without, err := yamledit.RemoveEntry(manifest, "tools", last); err == nil {
			return without
		}
	}
	return manifest
}

// describeEdit ends with the new lines as they are to stand in the file, so that they can be pasted.
func describeEdit(before, after []byte) string {
	linesOf := func(file []byte) []string {
		text := strings.ReplaceAll(strings.TrimPrefix(string(file), "\uFEFF"), "\r\n", "\n")
		return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	}
	old, now := linesOf(before), linesOf(after)
	same := 0
	for same < min(len(old), len(now)) && old[same] == now[same] {
		same++
	}
	old, now = old[same:], now[same:]
	for len(old) > 0 && len(now) > 0 && old[len(old)-1] == now[len(now)-1] {
		old, now = old[:len(old)-1], now[:len(now)-1]
	}
	step := fmt.Sprintf("replace lines %d to %d with", same+1, same+len(old))
	switch len(old) {
	case 0:
		step = fmt.Sprintf("after line %d, add", same)
	case 1:
		step = fmt.Sprintf("replace line %d with", same+1)
	}
	return step + ":\n" + strings.Join(now, "\n")
}

// pathToEdit is showPath, unless -C has led away from the folder that the user's shell is in.
func pathToEdit(file string) string {
	shell, shellErr := os.Stat(os.Getenv("PWD"))
	here, hereErr := os.Stat(".")
	if shellErr == nil && hereErr == nil && os.SameFile(shell, here) {
		return showPath(file)
	}
	return filepath.ToSlash(file)
}
