package cmd

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"toolkit/internal/app/testsuite"
	"toolkit/internal/base/console"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/base/words"
	"toolkit/internal/data/schematext"
	"toolkit/internal/exec"
	"toolkit/internal/python"
	"toolkit/internal/tool/toolargs"
	"toolkit/spec"
)

func (a *app) printResult(result *exec.Result, live bool) error {
	if !live {
		a.err.Styled(console.Dim, "mocked: %s\n", whatWasMocked(result))
	}
	a.noteAll(result.Notes)
	for _, file := range result.Files {
		a.err.Styled(console.Dim, "file: %s (%s)\n", file.Path, words.Count(int(file.Size), "byte"))
	}
	if result.LeakedSecret {
		a.note(testsuite.LeakNote)
	}
	kind := fault.Kind("")
	if !result.OK {
		kind = fault.Kind(result.Error.Kind)
	}
	showsOutput := result.Output != nil && testsuite.HasOwnOutput(result)
	if a.wantsJSON() {
		if err := a.out.JSON(result); err != nil {
			return err
		}
	} else if showsOutput {
		a.out.Printf("%s\n", strings.TrimSuffix(result.Text, "\n"))
	}
	switch {
	case result.OK:
		return nil
	case showsOutput:
		a.printError("the tool returned an error")
	default:
		a.printError(result.Error.Message)
	}
	return reported{exitCodes[kind]}
}

func whatWasMocked(result *exec.Result) string {
	parts := append([]string{}, result.MockedConfig...)
	for _, key := range result.Placeholders {
		parts = append(parts, key+" (placeholder)")
	}
	answered, allowed := 0, 0
	for _, exchange := range result.HTTP {
		if !exchange.Mocked {
			allowed++
		} else if exchange.Status != 0 {
			answered++
		}
	}
	if answered > 0 {
		parts = append(parts, words.Count(answered, "HTTP request"))
	}
	var recordings []string
	for _, traffic := range result.Evidence.Exchanges {
		if traffic.Recorded && !slices.Contains(recordings, traffic.Mock.File) {
			recordings = append(recordings, traffic.Mock.File)
		}
	}
	if recordings != nil {
		parts[len(parts)-1] += " (from " + strings.Join(recordings, ", ") + ")"
	}
	line := cmp.Or(strings.Join(parts, ", "), "nothing")
	if allowed > 0 {
		line += "; " + words.Count(allowed, "real request") + " went to allowed hosts"
	}
	if len(result.Reached) > 0 {
		line += "; " + exec.ReachedNote(result)
	}
	if allowed+len(result.Reached) > 0 {
		return line
	}
	return line + "; --live uses real config and network"
}

func (a *app) runHelp(command *cobra.Command, line runLine) error {
	tool := line.tool
	if tool == nil {
		return command.Help()
	}
	if tool.Description != "" {
		a.out.Printf("%s\n\n", python.CleanDoc(tool.Description))
	}
	if line.asksWorker {
		a.note("its schema is settled only when it runs, so it may take other flags than these")
	}
	a.out.Printf("Usage:\n  toolkit run %s", shell.Quote(line.name))
	var rows [][2]string
	for _, param := range tool.Params {
		fields := toolargs.Fields(tool, param)
		if param.Required {
			a.out.Printf(" %s", schematext.Flag(fields[0].Param))
		}
		for _, field := range fields {
			rows = append(rows, [2]string{schematext.Flag(field.Param), paramHelp(field.Param)})
			if entry := field.AnyKey(tool); entry != nil {
				rows = append(rows, [2]string{schematext.Flag(entry.Param), paramHelp(entry.Param)})
			}
		}
	}
	a.out.Printf(" [flags]\n")
	a.printRows("Parameters", rows)
	rows = nil
	for _, key := range line.workspace.Config {
		if slices.Contains(tool.Config, key.Name) {
			rows = append(rows, [2]string{key.Name, key.Description})
		}
	}
	a.printRows("Config", rows)
	a.out.Printf("\nFlags of toolkit:\n%s", ownFlags(command).FlagUsages())
	return nil
}

func paramHelp(param spec.Param) string {
	facts := schematext.Limits(param.Schema)
	if shape := schematext.Shape(param.Schema); shape != "" {
		facts = append(facts, shape)
	}
	if param.Required {
		facts = append(facts, "required")
	} else if value := param.Schema.Get("default"); value != nil {
		text, _ := json.Marshal(value)
		facts = append(facts, fmt.Sprintf("default %s", text))
	}
	help := strings.Join(strings.Fields(param.Schema.Text("description")), " ")
	if len(facts) > 0 {
		help += " (" + strings.Join(facts, ", ") + ")"
	}
	return strings.TrimSpace(help)
}

func (a *app) printRows(heading string, rows [][2]string) {
	width := 0
	for _, row := range rows {
		width = max(width, ansi.StringWidth(row[0]))
	}
	if len(rows) > 0 {
		a.out.Printf("\n%s:\n", heading)
	}
	for _, row := range rows {
		padding := strings.Repeat(" ", width-ansi.StringWidth(row[0])+3)
		a.out.Printf("  %s\n", strings.TrimSpace(row[0]+padding+row[1]))
	}
}
