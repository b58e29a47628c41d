package runner

import (
	"cmp"
	"maps"
	"slices"

	"toolkit/internal/data/secrets"
	"toolkit/internal/exec"
	"toolkit/runner/internal/worker"
	"toolkit/spec"
)

// Settings tells what config a call would get, and from where. It starts no worker.
func (s *Session) Settings(request exec.Request) (exec.Settings, error) {
	c := newCall(s.toolkit, s.options, request)
	resolved, err := resolveConfig(s.toolkit, c.request, c.options)
	if err != nil {
		return exec.Settings{}, err
	}
	keys := slices.Clone(s.toolkit.Config)
	for _, name := range slices.Sorted(maps.Keys(c.options.Set)) {
		if !slices.ContainsFunc(keys, func(key spec.ConfigKey) bool { return key.Name == name }) {
			keys = append(keys, spec.ConfigKey{Name: name, Secret: spec.SecretName(name)})
		}
	}
	settings := exec.Settings{Mask: resolved.mask}
	for _, key := range keys {
		setting := exec.Setting{ConfigKey: key, Needed: mayRead(request.Tool, key)}
		setting.Required = key.Required && !isSpared(request.Tool, key)
		if _, has := resolved.values[key.Name]; !has {
			key.Name = cmp.Or(givenAs(key, resolved.values), key.Name)
		}
		if value, has := resolved.values[key.Name]; has {
			setting.Value, setting.Origin = secrets.PasswordsInURLs(resolved.mask.Text(value)), c.originOf(key, value)
			if key.Secret && value != "" {
				setting.Value = secrets.Hidden
			}
		}
		settings.Keys = append(settings.Keys, setting)
	}
	return settings, nil
}

// originOf is for a key that has a value.
func (c *call) originOf(key spec.ConfigKey, value string) string {
	if _, isSet := c.options.Set[key.Name]; isSet {
		return exec.Overridden
	}
	if !c.options.Live {
		switch {
		case key.Mock != nil:
			return "mock"
		case key.Default != nil:
			return "default"
		}
		return "placeholder"
	}
	dotenv, _ := readDotenv(c.options)
	switch {
	case worker.Environ()[key.Name] != "":
		return "environment"
	case dotenv[key.Name] == value && (value != "" || key.Default == nil):
		return cmp.Or(c.options.EnvFile, ".env")
	}
	return "default"
}
