package runner

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/joho/godotenv"

	"toolkit/internal/fault"
	"toolkit/internal/textfile"
)

func readDotenv(options Options) (map[string]string, error) {
	path := cmp.Or(options.EnvFile, filepath.Join(options.Root, ".env"))
	// It may be absent, or be what someone called their virtual environment.
	if info, _ := os.Stat(path); options.EnvFile == "" && (info == nil || info.IsDir()) {
		return map[string]string{}, nil
	}
	name := cmp.Or(options.EnvFile, ".env")
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fault.New(fault.Config, "cannot read the config file: %v", err)
	}
	text, err := textfile.Decode(name, data)
	if err != nil {
		return nil, fault.New(fault.Config, "%v", err)
	}
	values, ok := parseDotenv(text)
	if ok {
		return values, nil
	}
	// The library's own message quotes the file, secrets and all.
	number := 0
	for line := range strings.Lines(text) {
		number++
		if _, ok := parseDotenv(line); !ok {
			break
		}
	}
	return nil, fault.New(fault.Config, "%s:%d: expected KEY=value, with any quote closed", name, number)
}

// parseDotenv expands only ${NAME}, as python-dotenv does, so that a $ in a password survives.
func parseDotenv(text string) (map[string]string, bool) {
	const dollar = "\x00"
	values, err := godotenv.Unmarshal(strings.NewReplacer("${", "${", "$", dollar, "\r\n", "\n", "\r", "\n").Replace(text))
	for name, value := range values {
		values[name] = strings.ReplaceAll(value, dollar, "$")
	}
	_, nameless := values[""]
	return values, err == nil && !nameless
}
