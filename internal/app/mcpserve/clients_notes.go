package mcpserve

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"toolkit/internal/exec"
)

// notesFor says where an entry goes, and what else it takes to work.
func (l Launch) notesFor(c client, name string) []string {
	file := c.file
	if l.Project != nil {
		file = filepath.Join(l.Project.Folder, file)
	}
	var notes []string
	switch {
	case c.name == "claude-desktop":
		notes = append(notes,
			"merge this into claude_desktop_config.json (Settings, Developer, Edit Config), then restart Claude Desktop")
	case c.name == "crewai":
		notes = append(notes, "give it to an agent as Agent(..., mcps=[server])")
	case c.name == "openmanus":
		notes = append(notes, fmt.Sprintf("merge this into OpenManus's %s; it calls the tools mcp_%s_TOOL", c.file, name))
	case c.name == "agentica":
		notes = append(notes, "merge this into "+file+", and give the agent McpTool.from_config(); that needs agentica[mcp]")
		if l.needsToken() {
			notes = append(notes, "put the server's token in the place of TOKEN, and then do not commit the file")
		}
	case c.name == "cursor" && l.Project == nil:
		notes = append(notes, "merge this into "+file+", in a project or in your home folder")
	default:
		notes = append(notes, "merge this into "+file)
	}
	if l.Endpoint == nil && c.projectVariable != "" {
		notes = append(notes, l.notesOnVariables(c)...)
	}
	switch {
	case l.Endpoint != nil:
		return append(notes, l.noteOnStarting())
	case l.Project == nil && c.projectVariable != "":
		return append(notes, "it names paths of this machine; for an entry that a team can commit, add --portable")
	case l.Project == nil:
		return notes
	case c.projectVariable == "" || c.name == "claude-code":
		notes = append(notes,
			"its paths start at the client's working directory, which must be "+l.Project.Folder+" or a clone of that")
	}
	return append(notes, "everyone who uses it needs toolkit on the client's PATH")
}

// noteOnStarting mentions the token, which the command leaves out. On loopback it would start without one.
func (l Launch) noteOnStarting() string {
	note := "start the server"
	if l.needsToken() {
		note = "put the token in " + TokenVariable + ", and " + note
	}
	if l.Project != nil {
		note += ", in " + l.Project.Folder + ","
	}
	return note + " with: toolkit serve " + l.line()
}

// notesOnVariables tells of the user's text that a client will not pass on as it is. No client has a way to escape it.
func (l Launch) notesOnVariables(c client) (notes []string) {
	for _, word := range l.Flags {
		if strings.Contains(strings.TrimPrefix(word, c.projectVariable), "${") {
			notes = append(notes, "the client takes the ${...} in "+word+" for a variable of its own")
		}
	}
	return notes
}

// notesOnSettings names the keys that the server would lack. In a clone, those include the ones in our own .env.
func (l Launch) notesOnSettings(settings []exec.Setting, root string) []string {
	var unset []string
	for _, setting := range settings {
		isLacking := setting.Origin == "" || setting.Origin == "environment"
		if l.Project != nil {
			isLacking = setting.Origin != exec.Overridden
		}
		if isLacking {
			unset = append(unset, setting.Name)
		}
	}
	keys, file := strings.Join(unset, ", "), cmp.Or(l.EnvFile, filepath.Join(root, ".env"))
	switch {
	case len(unset) == 0:
		return nil
	case l.Project != nil:
		return []string{fmt.Sprintf("each clone needs %s in its own %s", keys, l.Project.Inner(file))}
	}
	return []string{
		fmt.Sprintf("make sure that %s is in %s, since a client may not pass on your shell's variables", keys, file),
	}
}
