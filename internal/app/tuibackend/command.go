package tuibackend

import (
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"toolkit/internal/base/console"
	"toolkit/internal/base/shell"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/schematext"
	"toolkit/internal/exec"
	"toolkit/internal/tool/toolargs"
	"toolkit/internal/tool/toolname"
	"toolkit/spec"
)

// Command writes a call as one line of "toolkit run" for a POSIX shell. It holds no secret:
// the line reads each from a variable, and those are named.
func (t *Tester) Command(
	setup Setup, arguments spec.Object, settings exec.Settings,
) (command string, variables []string) {
	line := []string{"toolkit", "run"}
	add := func(words ...string) {
		for _, word := range words {
			line = append(line, shell.Quote(word))
		}
	}
	for _, flag := range [][2]string{
		{"-C", t.Directory}, {"--python", setup.Python}, {"--env-file", strings.TrimSuffix(setup.EnvFile, os.DevNull)},
	} {
		if flag[1] != "" {
			add(flag[:]...)
		}
	}
	if t.Remote != nil {
		add(t.RemoteFlags...)
	} else if setup.Record {
		add("--record")
	} else if setup.Live {
		add("--live")
	}
	for _, host := range setup.AllowHosts {
		add("--allow-host", host)
	}
	if setup.Sandbox {
		add("--sandbox")
	}
	for _, path := range setup.AllowWrite {
		add("--allow-write", path)
	}
	if setup.Timeout != 0 && setup.Timeout != 30*time.Second {
		add("--timeout", setup.Timeout.String())
	}
	for _, key := range slices.Sorted(maps.Keys(setup.Set)) {
		if slices.ContainsFunc(settings.Keys,
			func(shown exec.Setting) bool { return shown.Name == key && shown.Value == setup.Set[key] }) {
			add("--set", key+"="+setup.Set[key])
		} else {
			line, variables = append(line, "--set", shell.Quote(key+"=")+shell.Variable(key)), append(variables, key)
		}
	}
	isSecret := func(argument spec.Member) bool { return IsSecret(setup.Tool.Tool, argument, settings.Mask) }
	plain := slices.DeleteFunc(slices.Clone(arguments), isSecret)
	if flags, isExact := asFlags(setup.Tool, plain); isExact {
		add(t.reference(setup))
		add(flags...)
	} else {
		add("--args", console.Escape(string(jsondata.Encode(plain))), t.reference(setup))
	}
	for _, argument := range arguments {
		// The prefix keeps a parameter called path or user from reading the shell's own.
		name := "SECRET_" + strings.ToUpper(argument.Key)
		if isSecret(argument) {
			line = append(line, shell.Quote(schematext.FlagName(spec.Param{Name: argument.Key})+"=")+shell.Variable(name))
			variables = append(variables, name)
		}
	}
	return strings.Join(line, " "), variables
}

// reference is the tool's name if that finds it, and else its place.
func (t *Tester) reference(setup Setup) string {
	name := setup.Tool.Name
	found, _ := toolname.FindReference(setup.Snapshot.Tools, name)
	isTypable := isOneWord(name) && !strings.HasPrefix(name, "-")
	switch {
	case t.Remote != nil:
		return name
	case t.InstalledAs != "" && found == setup.Tool.Tool:
		return t.InstalledAs + "/" + name
	case t.InstalledAs != "":
		return t.InstalledAs + "/" + setup.Tool.File + ":" + setup.Tool.Symbol
	case (found == setup.Tool.Tool || setup.Tool.Stale) && !setup.Snapshot.isNamed && isTypable:
		return name
	}
	return t.Show(setup.Tool.File) + ":" + setup.Tool.Symbol
}

// isOneWord reports whether a text survives a terminal and a paste between quotes.
func isOneWord(text string) bool {
	return console.Escape(text) == text && !strings.ContainsAny(text, "\n\t")
}

// asFlags is exact only if "run" would read the flags back as the same arguments.
func asFlags(tool *Tool, arguments spec.Object) (flags []string, isExact bool) {
	for _, argument := range arguments {
		text, isText := argument.Value.(string)
		if !isText {
			text = string(jsondata.Encode(argument.Value))
		}
		name := schematext.FlagName(spec.Param{Name: argument.Key})
		// "run" looks for these two of its own before it knows the tool.
		if !isOneWord(name+text) || tool.NeedsBuilding || name == "--format" || name == "--help" {
			return nil, false
		}
		if _, isBoolean := argument.Value.(bool); isBoolean || strings.HasPrefix(text, "-") {
			flags = append(flags, name+"="+text)
		} else {
			flags = append(flags, name, text)
		}
	}
	parsed, err := toolargs.Parse(tool.Tool, pflag.NewFlagSet("", pflag.ContinueOnError), flags)
	read, _ := jsondata.Decode(jsondata.Encode(parsed.Arguments))
	given, _ := jsondata.Decode(jsondata.Encode(arguments))
	return flags, err == nil && jsondata.Equal(read, given)
}
