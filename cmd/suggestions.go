package cmd

import (
	"regexp"
	"strings"

	"toolkit/internal/base/shell"
)

const (
	subcommand = `(?:add|diff|doctor|eval|init|lint|list|publish|run|serve|show|test|tui)\b`
	// commandOnItsOwn matches a suggested command that ends its line, and commandInProse the start of any other.
	commandOnItsOwn = `((?:^  |: )toolkit ` + subcommand + `(?: [^\s(]*[^\s.,;)])*)$`
	commandInProse  = `((?:^  |: |\b(?:with|[Rr]un|or|see) )toolkit)( ` + subcommand + `)`
)

// pasteable has the commands that a message suggests find what this one found: the folder of -C, and a tool that was
// named by its file or its toolkit.
func (a *app) pasteable(message string) string {
	if own, typed := a.toolNames[0], a.toolNames[1]; strings.ContainsAny(typed, "/:") || strings.HasSuffix(typed, ".py") {
		message = strings.ReplaceAll(message, "toolkit run "+shell.Quote(own)+" ", "toolkit run "+shell.Quote(typed)+" ")
	}
	if a.entered == "" {
		return message
	}
	flag := strings.ReplaceAll("-C "+shell.Quote(a.entered), "$", "$$")
	pattern := regexp.MustCompile(commandOnItsOwn + `|` + commandInProse)
	hasFolder := regexp.MustCompile(`toolkit ` + subcommand + `.* -C `)
	lines := strings.Split(message, "\n")
	for i, line := range lines {
		if !hasFolder.MatchString(line) {
			lines[i] = pattern.ReplaceAllString(line, "${1}${2} "+flag+"${3}")
		}
	}
	return strings.Join(lines, "\n")
}
