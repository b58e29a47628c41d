package runner

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"

	"toolkit/internal/fault"
	"toolkit/internal/secrets"
	"toolkit/spec"
)

// config is what a run gives a tool from outside its code.
type config struct {
	// values are added to the tool's environment.
	values               map[string]string
	mask                 secrets.Mask
	mocked, placeholders []string
	// mockedSecrets names the secrets whose value is a mock or a placeholder.
	mockedSecrets []string
	// allowed holds host and port, or a Unix socket's path and "".
	allowed [][2]string
}

func resolveConfig(toolkit *spec.Toolkit, tool *spec.Tool, options Options) (*config, error) {
	c := &config{values: map[string]string{}}
	if err := c.allowHosts(toolkit.Manifest, options.AllowHosts); err != nil {
		return nil, err
	}
	dotenv, err := readDotenv(options)
	if err != nil && options.Live {
		return nil, err
	}
	environment := environMap(os.Environ())
	maps.DeleteFunc(environment, func(_, value string) bool { return value == "" })
	if options.Live {
		maps.Copy(c.values, dotenv)
		maps.Copy(c.values, environment)
	}
	maps.Copy(c.values, options.Set)
	c.mask = maskFor(toolkit, options.Set, c.values, dotenv, environment)

	var missing []spec.ConfigKey
	required, _ := tool.Recipe.Get("required_config").([]any)
	for _, key := range toolkit.Config {
		key.Required = key.Required || slices.Contains(required, any(key.Name))
		// A declared key that no source visibly reads may be read by a library, for any tool.
		needed := slices.Contains(tool.Config, key.Name) ||
			key.Declared && (key.ReadAt.File == "" || slices.Contains(tool.Unresolved, "config"))
		if _, set := options.Set[key.Name]; set || c.values[key.Name] != "" {
			continue
		}
		if !options.Live {
			c.mock(key, needed)
		} else if key.Default != nil {
			c.values[key.Name] = *key.Default
		} else if key.Required && needed {
			missing = append(missing, key)
		}
	}
	if len(missing) > 0 {
		return nil, missingConfig(missing)
	}
	return c, nil
}

func (c *config) mock(key spec.ConfigKey, needed bool) {
	var noted *[]string
	switch {
	case key.Mock != nil:
		c.values[key.Name], noted = *key.Mock, &c.mocked
	case key.Default != nil:
		c.values[key.Name] = *key.Default
	case (key.Required || key.Secret) && !key.Fallback:
		c.values[key.Name], noted = placeholder(key.Name), &c.placeholders
	}
	if noted != nil && key.Secret && !secrets.IsShort(c.values[key.Name]) {
		c.mockedSecrets = append(c.mockedSecrets, key.Name)
	}
	if noted != nil && needed {
		*noted = append(*noted, key.Name)
	}
}

func placeholder(name string) string {
	if strings.HasSuffix(strings.ToUpper(name), "URL") {
		return "https://mock-placeholder.test/" + name
	}
	return "mock-placeholder-" + name
}

// maskFor hides the secrets that the tool is given, and those that it could come across.
// A short value counts only if it is config in use, or USE_TOKEN=1 would hide every 1.
func maskFor(toolkit *spec.Toolkit, set, given map[string]string, around ...map[string]string) secrets.Mask {
	keys := map[string]spec.ConfigKey{}
	for _, key := range toolkit.Config {
		keys[key.Name] = key
	}
	var values []string
	for _, source := range append(around, given) {
		for name, value := range source {
			key, isConfig := keys[name]
			inUse := set[name] == value || isConfig && given[name] == value
			if (key.Secret || !isConfig && spec.SecretName(name)) && (inUse || !secrets.IsShort(value)) {
				values = append(values, value)
			}
		}
	}
	return secrets.NewMask(values...)
}

func missingConfig(keys []spec.ConfigKey) error {
	var list strings.Builder
	for _, key := range keys {
		fmt.Fprintln(&list, strings.TrimRight("  "+key.Name+"  "+key.Description, " \n"))
	}
	return fault.New(fault.Config, "--live needs config that is not set:\n%s"+
		"Put it in .env or the environment, or pass --set %s=VALUE.", list.String(), keys[0].Name)
}

func (c *config) allowHosts(manifest *spec.Manifest, flags []string) error {
	c.allowed = [][2]string{}
	for _, address := range slices.Concat(flags, cmp.Or(manifest, &spec.Manifest{}).AllowHosts) {
		host, port, err := net.SplitHostPort(address)
		if _, portErr := strconv.ParseUint(port, 10, 16); strings.HasPrefix(address, "/") {
			host, port = address, ""
		} else if err != nil || portErr != nil || host == "" {
			return fault.New(fault.Usage, "--allow-host takes HOST:PORT, as in localhost:5432, not %q", address)
		}
		c.allowed = append(c.allowed, [2]string{host, port})
	}
	return nil
}

// expand replaces each ${KEY} in constructor arguments.
func (c *config) expand(value any) any {
	switch v := value.(type) {
	case string:
		for name, replacement := range c.values {
			v = strings.ReplaceAll(v, "${"+name+"}", replacement)
		}
		return v
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = c.expand(item)
		}
		return items
	case spec.Object:
		object := make(spec.Object, len(v))
		for i, member := range v {
			object[i] = spec.Member{Key: member.Key, Value: c.expand(member.Value)}
		}
		return object
	}
	return value
}
