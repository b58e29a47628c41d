package pyenv

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/uv"
)

// settings are those that uv will find for the project: the nearest uv.toml, else [tool.uv].
func (p *plan) settings() uv.Settings {
	settings := p.shared.Tool.UV.Settings
	settings.Index = slices.Concat(p.Tool.UV.Index, settings.Index)
	for _, folder := range foldersUpTo(p.workspace, "") {
		if file := uv.ReadSettings(filepath.Join(folder, "uv.toml")); exists(folder, "uv.toml") {
			file.Index = append(file.Index, settings.Index...)
			file.Required = cmp.Or(file.Required, settings.Required)
			file.IndexURL = cmp.Or(file.IndexURL, settings.IndexURL)
			return file
		}
	}
	return settings
}

// configureIndexes makes sure that an index which the project names is not displaced by the user's usual one.
func (b *build) configureIndexes(settings uv.Settings) {
	if b.usesPoetry() && b.lock == "" {
		settings.Index = append(settings.Index, b.Tool.Poetry.indexes()...)
	}
	own := poetryCredentials()
	if b.lock == "" && b.script == "" && exists(b.folder, pydeps.RequirementsFile) {
		list, _ := readRequirements(b.folder)
		for _, setting := range list.Settings {
			switch option, value := splitOption(setting.Text); option {
			case "-i", "--index-url":
				settings.IndexURL = os.ExpandEnv(value)
			case "--extra-index-url":
				settings.Extra = append(settings.Extra, value)
			case "--trusted-host":
				own = append(own, "UV_INSECURE_HOST="+value)
			}
		}
	}
	own = append(own, b.defaultIndex(settings)...)
	hasExtra := len(settings.Extra) > 0 ||
		slices.ContainsFunc(settings.Index, func(i uv.Index) bool { return !i.Explicit })
	b.user = uv.ReadUserIndexes()
	b.uv.Env = slices.Concat(b.user.Env(settings.DefaultIndex() != "", hasExtra), own,
		[]string{"UV_PROJECT_ENVIRONMENT=" + b.environment, "VIRTUAL_ENV=" + b.environment})
}

// defaultIndex gives the variable that names a project's default index, since a variable wins over every file.
func (b *build) defaultIndex(settings uv.Settings) []string {
	address := settings.DefaultIndex()
	if address == "" {
		return nil
	}
	if !strings.Contains(address, "://") {
		address = fileURL(resolve(b.workspace, address))
	}
	// Its credentials are found by its name.
	i := slices.IndexFunc(settings.Index, func(index uv.Index) bool { return index.Default })
	if i >= 0 && settings.Index[i].Name != "" {
		address = settings.Index[i].Name + "=" + address
	}
	return []string{"UV_DEFAULT_INDEX=" + address}
}
