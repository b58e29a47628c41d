package uv

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"toolkit/internal/base/textfile"
)

// pipSettings gives the options that "pip install" would take from its files and variables.
func pipSettings() map[string]string {
	sections := map[string]map[string]string{"global": {}, "install": {}}
	for _, path := range pipFiles() {
		text, _ := textfile.ReadPath(path, path)
		readINI(text, sections)
	}
	settings := sections["global"]
	maps.Copy(settings, sections["install"])
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if option, isPips := strings.CutPrefix(name, "PIP_"); isPips && value != "" {
			settings[optionName(option)] = value
		}
	}
	return settings
}

func optionName(key string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(key)), "_", "-")
}

// pipFiles lists pip's configuration files, the one that wins last.
func pipFiles() (files []string) {
	named := os.Getenv("PIP_CONFIG_FILE")
	if named == os.DevNull {
		return nil
	}
	name, legacy := "pip.conf", ".pip"
	if runtime.GOOS == "windows" {
		name, legacy = "pip.ini", "pip"
	}
	for _, folder := range append(systemConfigFolders(), "/Library/Application Support") {
		files = append(files, filepath.Join(folder, "pip", name))
	}
	files = append(files, "/etc/pip.conf")
	if _, err := os.Stat(named); err == nil {
		return append(files, named)
	}
	home, _ := os.UserHomeDir()
	return append(files, filepath.Join(home, legacy, name), filepath.Join(userConfigFolder(), "pip", name),
		filepath.Join(home, "Library", "Application Support", "pip", name))
}

// readINI fills the sections that it is given. An indented line continues a value.
func readINI(text string, sections map[string]map[string]string) {
	var section map[string]string
	key, keyIndent := "", 0
	for _, line := range textfile.Lines(text) {
		trimmed := strings.TrimSpace(line)
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		separator := strings.IndexAny(trimmed, "=:")
		switch {
		case trimmed == "" || trimmed[0] == '#' || trimmed[0] == ';':
		case key != "" && indent > keyIndent:
			section[key] = strings.TrimSpace(section[key] + " " + trimmed)
		case trimmed[0] == '[':
			section, key = sections[strings.Trim(trimmed, "[]")], ""
		case section != nil && separator > 0:
			key, keyIndent = optionName(trimmed[:separator]), indent
			section[key] = strings.TrimSpace(trimmed[separator+1:])
		}
	}
}
