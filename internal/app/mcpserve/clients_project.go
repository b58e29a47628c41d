package mcpserve

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"toolkit/internal/base/fault"
)

// Project is the folder that a team shares. A portable entry names paths from there.
type Project struct {
	Folder string
	// variable is what the client replaces with the folder, or "" for its working directory.
	variable string
}

// FindProject gives the project that holds a toolkit: the one in which the command was started, or else the one around
// the toolkit. With neither, it is the toolkit's own folder. start is "" if there was no -C.
func FindProject(clientName, start, root string, overHTTP bool) (*Project, error) {
	c, err := findClient(clientName)
	if err != nil {
		return nil, err
	}
	if c.name == "claude-desktop" {
		return nil, fault.New(fault.Usage, "Claude Desktop has no project folder and fills in no variables, so its entry "+
			"cannot be portable\nLeave out --portable, and have each person print their own entry.")
	}
	project := &Project{Folder: root}
	if !overHTTP {
		project.variable = c.projectVariable
	}
	// The toolkit may be a repository of its own inside the one that the user works in.
	for _, from := range []string{cmp.Or(start, root), root} {
		if folder := c.projectAround(from); folder != "" && (&Project{Folder: folder}).Inner(root) != "" {
			project.Folder = folder
			break
		}
	}
	return project, nil
}

// projectAround gives the nearest folder that has the client's file or is the top of a Git repository, or "".
func (c client) projectAround(start string) string {
	// A file at home is the user's own, for every project.
	home, _ := os.UserHomeDir()
	for folder := start; folder != home && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if slices.ContainsFunc([]string{".git", c.file}, func(name string) bool {
			_, err := os.Stat(filepath.Join(folder, name))
			return name != "" && err == nil
		}) {
			return folder
		}
	}
	return ""
}

// Inner gives an absolute path as one from the project's folder, with forward slashes, which every system takes. It is
// "" for a path outside. The two may reach that folder by different links.
func (p *Project) Inner(path string) string {
	own, _ := os.Stat(p.Folder)
	for folder, below := path, ""; folder != below; folder, below = filepath.Dir(folder), folder {
		if info, _ := os.Stat(folder); os.SameFile(info, own) {
			inner, _ := filepath.Rel(folder, path)
			return filepath.ToSlash(inner)
		}
	}
	return ""
}

// Path names a path of the project for the client.
func (p *Project) Path(path string) string {
	switch inner := p.Inner(path); {
	case p.variable == "":
		return inner
	case inner == ".":
		return p.variable
	default:
		return p.variable + "/" + inner
	}
}
