package superagi

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/textfile"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/framework"
	"toolkit/spec"
)

const (
	externalTools = "superagi/tools/external_tools"
	toolsFile     = "tools.json"
)

var delivery = framework.Delivery{
	Branch: "main", Warn: warn, Instruct: instruct, Register: register,
	Stops: []string{
		"syntax-error", "name-undefined", "dependency-missing", "dependency-conflict", "tool-field-annotation",
		"superagi-relative-import", "superagi-import", "superagi-import-alias", "superagi-root-code",
		"superagi-python-version", "superagi-module-name", "superagi-tool-instance", "superagi-env-keys",
		"superagi-pydantic", "superagi-reserved-name",
	},
}

// refusal says why the host cannot download a toolkit itself, or is "".
func refusal(release framework.Release) string {
	name := path.Base(release.GitHub)
	switch {
	case release.GitHub == "":
		return fmt.Sprintf("SuperAGI adds toolkits only from public repositories on github.com, and would reject %s",
			release.Address)
	case !regexp.MustCompile(`^https://github\.com/[\w-]+/[\w-]+$`).MatchString(release.GitHub):
		return fmt.Sprintf("SuperAGI would reject %s: a repository's name may have only letters, digits, - and _",
			release.GitHub)
	case slices.Contains(BuiltinFolders, name):
		return fmt.Sprintf("SuperAGI cannot load tools from a repository named %s, like one of its own toolkits", name)
	case release.Folder != ".":
		return fmt.Sprintf("SuperAGI looks only at the top of a repository, and would not find the toolkit in %s",
			release.Folder)
	}
	return ""
}

func warn(release framework.Release) (warnings []string) {
	if reason := refusal(release); reason != "" && release.Address != "" {
		warnings = append(warnings, reason)
	}
	if release.Before == nil {
		return warnings
	}
	earlier, _ := fs.Glob(release.Before, "*.py")
	for _, file := range earlier {
		if _, err := fs.Stat(release.Files, file); err != nil {
			warnings = append(warnings, fmt.Sprintf(
				"%s was deleted, but will linger: SuperAGI never deletes what it has downloaded, and runs every file at the top. "+
					"Keep it as an empty file.", file))
		}
	}
	return warnings
}

func instruct(release framework.Release) string {
	if refusal(release) != "" {
		return "SuperAGI's users put it into their checkout, and restart:\n  " + release.Install + " --into SUPERAGI_CHECKOUT"
	}
	return fmt.Sprintf("SuperAGI's users add %s under Toolkits, and restart.\n"+
		"The repository must be public. Each restart downloads main as it is then, never a tag.", release.GitHub)
}

func register(guest framework.Guest) (*framework.Registration, error) {
	if info, err := fs.Stat(guest.Host, "superagi/tools"); err != nil || !info.IsDir() {
		return nil, fault.New(fault.Usage, "it has no superagi/tools folder\nName the top of a checkout of SuperAGI.")
	}
	// The host imports the folder as a package, and its own of the same name first.
	folder := strings.ReplaceAll(guest.Name, ".", "_")
	if slices.Contains(BuiltinFolders, folder) {
		folder += "_toolkit"
	}
	r := &framework.Registration{
		Copies: map[string]string{}, Edits: map[string][]byte{},
		Next: "Restart SuperAGI, which installs the requirements and registers the tools.",
	}
	if len(guest.Placed) > 0 {
		if earlier, _, _ := strings.Cut(strings.TrimPrefix(guest.Placed[0], externalTools+"/"), "/"); earlier != folder {
			r.Next = fmt.Sprintf("If %s has %s, take that out, or it is downloaded again beside this one.\n%s",
				toolsFile, earlier, r.Next)
		}
	}
	err := fs.WalkDir(guest.Files, ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			r.Copies[path.Join(externalTools, folder, file)] = file
		}
		return err
	})
	if err != nil || guest.GitHub == "" {
		return r, err
	}
	if reason := refusal(guest.Release); reason != "" {
		r.Next += fmt.Sprintf("\nIt is not in %s, since %s.", toolsFile, reason)
		return r, nil
	}
	r.Next += fmt.Sprintf("\nEach restart downloads main over these files. To stay at this version, take %s out of %s.",
		folder, toolsFile)
	r.Edits[toolsFile], err = withLink(guest.Host, folder, guest.GitHub)
	return r, err
}

// withLink returns the host's tools.json with a toolkit's link in it. Order, indentation and line endings are kept.
func withLink(host fs.FS, name, link string) ([]byte, error) {
	text, err := textfile.Read(host, toolsFile)
	if errors.Is(err, fs.ErrNotExist) || err == nil && strings.TrimSpace(text) == "" {
		text, err = "{\n  \"tools\": {}\n}\n", nil
	}
	decoded, _ := jsondata.Decode([]byte(text))
	document, isObject := decoded.(spec.Object)
	links, isListed := document.Get("tools").(spec.Object)
	if err == nil {
		err = json.Unmarshal([]byte(text), new(any))
	}
	if err == nil && (!isObject || !isListed && document.Get("tools") != nil) {
		err = errors.New(`it must be an object, with another under "tools"`)
	}
	if err != nil {
		return nil, fault.New(fault.Usage, "its %s cannot be read: %v\nMend it, then install again.", toolsFile, err)
	}
	other := links.Text(name)
	if other != "" && !strings.EqualFold(strings.Replace(other, "http://", "https://", 1), link) {
		return nil, fault.New(fault.Refused, "its %s already has %s, from %s\nTake that out first.", toolsFile, name, other)
	}
	indent := "  "
	if found := regexp.MustCompile(`\n([ \t]+)`).FindStringSubmatch(text); found != nil {
		indent = found[1]
	}
	var edited bytes.Buffer
	_ = json.Indent(&edited, jsondata.Encode(document.With("tools", links.With(name, link))), "", indent)
	if strings.HasSuffix(text, "\n") {
		edited.WriteByte('\n')
	}
	if strings.Contains(text, "\r\n") {
		return bytes.ReplaceAll(edited.Bytes(), []byte("\n"), []byte("\r\n")), nil
	}
	return edited.Bytes(), nil
}
