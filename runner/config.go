package runner

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/data/dotenv"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/secrets"
	"toolkit/internal/exec"
	"toolkit/internal/framework"
	"toolkit/internal/python/pydeps"
	"toolkit/runner/internal/worker"
	"toolkit/spec"
)

// config is what a run gives a tool from outside its code.
type config struct {
	keys []spec.ConfigKey
	// values are added to the tool's environment, and unset are taken out of it.
	values map[string]string
	unset  []string
	mask   secrets.Swaps
	// swaps lead from the real values to those of mock mode.
	swaps                secrets.Swaps
	mocked, placeholders []string
	// inferred names the keys that have a placeholder only because the source seems to need one.
	inferred []string
	// mockedSecrets names the secrets whose value is a mock or a placeholder.
	mockedSecrets   []string
	mockModeSecrets secrets.Swaps
	required        []string
	// missing are the keys that live mode needs and lacks.
	missing []spec.ConfigKey
	// allowed holds host and port, or a Unix socket's path and "".
	allowed [][2]string
	// baseURLs are mock values with a last slash added or dropped, where the real value differs in that.
	baseURLs []string
}

func resolveConfig(toolkit *spec.Toolkit, request exec.Request, options Options) (*config, error) {
	c := &config{keys: toolkit.Config, values: map[string]string{}}
	if err := c.allowHosts(toolkit.Manifest, options.AllowHosts); err != nil {
		return nil, err
	}
	if drill := request.Drill; drill != nil && drill.Fault != nil {
		c.refuseHosts(drill.Fault.Down)
	}
	fromFile, err := readDotenv(options)
	if err != nil && options.Live {
		return nil, err
	}
	environment := worker.Environ()
	maps.DeleteFunc(environment, func(_, value string) bool { return value == "" })
	if options.Live {
		maps.Copy(c.values, fromFile)
		maps.Copy(c.values, environment)
	}
	keys, set := slices.Clone(toolkit.Config), maps.Clone(options.Set)
	required, _ := request.Tool.Recipe.Get("required_config").([]any)
	for i, key := range keys {
		keys[i].Required = key.Required || slices.Contains(required, any(key.Name))
		// A drill looks for secrets in the logs, where a real one would be masked, so it uses mock values.
		if key.Secret && request.Drill != nil {
			delete(set, key.Name)
		}
	}
	maps.Copy(c.values, set)
	all := slices.Concat(keys, aliasesIn(keys, c.values, fromFile, environment))
	found := findSecrets(all, set, c.values, fromFile, environment)
	c.fillUnset(keys, request, set, options.Live)
	c.missing = notInNearbyFiles(c.missing, options.Root, request.Tool.File)
	c.prepareMask(found, all, request, options.Live)
	for name, value := range request.Config {
		delete(c.values, name)
		if value == nil {
			c.unset = append(c.unset, name)
		} else {
			c.values[name] = *value
		}
	}
	return c, nil
}

// aliasesIn gives a key for each variable that the code takes in a key's place, so that it is masked as that is.
func aliasesIn(keys []spec.ConfigKey, sources ...map[string]string) (aliases []spec.ConfigKey) {
	for _, key := range keys {
		if key.Aliases == "" && !key.AnyCase {
			continue
		}
		for _, source := range sources {
			for _, name := range slices.Sorted(maps.Keys(source)) {
				isKnown := func(other spec.ConfigKey) bool { return other.Name == name }
				if key.IsNamed(name) && !slices.ContainsFunc(keys, isKnown) && !slices.ContainsFunc(aliases, isKnown) {
					alias := key
					if mock, isGiven := mockValue(key); isGiven {
						alias.Placeholder = mock
					}
					alias.Name = name
					aliases = append(aliases, alias)
				}
			}
		}
	}
	return aliases
}

// givenAs names the variable that gives a key its value in place of the key's own, or is "".
func givenAs(key spec.ConfigKey, values map[string]string) string {
	if key.Aliases != "" || key.AnyCase {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			if values[name] != "" && key.IsNamed(name) {
				return name
			}
		}
	}
	return ""
}

// fillUnset gives a value to the keys that have none yet.
func (c *config) fillUnset(keys []spec.ConfigKey, request exec.Request, set map[string]string, live bool) {
	given := maps.Clone(c.values)
	for name, value := range request.Config {
		given[name] = *cmp.Or(value, new(""))
	}
	for _, key := range keys {
		needed := mayRead(request.Tool, key)
		demanded := needed && !isSpared(request.Tool, key)
		if demanded && framework.NeedsValue(key) {
			c.required = append(c.required, key.Name)
		}
		own, isRequested := request.Config[key.Name]
		if key.Secret {
			mock, _ := mockValue(key)
			c.mockModeSecrets = c.mockModeSecrets.With(secretParts(key.Name, *cmp.Or(own, &mock))...)
		}
		if _, isSet := set[key.Name]; isSet || isRequested || c.values[key.Name] != "" || givenAs(key, given) != "" {
			continue
		}
		if !live {
			c.mock(key, needed)
		} else if key.Default != nil {
			c.values[key.Name] = *key.Default
		} else if key.Required && demanded {
			c.missing = append(c.missing, key)
		}
	}
}

// addFrameworkNeeds gives a framework's libraries what they need.
func (c *config) addFrameworkNeeds(needs pydeps.Runtime, known []spec.ConfigKey, live bool) {
	maps.Copy(c.values, needs.Environment)
	for _, name := range needs.Placeholders {
		isKnown := slices.ContainsFunc(known, func(key spec.ConfigKey) bool { return key.Name == name })
		if !live && c.values[name] == "" && !isKnown {
			c.values[name] = frameworkPlaceholder(name)
		}
	}
}

func frameworkPlaceholder(name string) string {
	if strings.HasPrefix(name, "AWS_") && strings.HasSuffix(name, "_REGION") {
		return "us-east-1" // boto3 makes no client for a region that cannot be part of a host name.
	}
	return secrets.Placeholder(name)
}

// isSpared reports whether a tool can do without a key that other tools require.
func isSpared(tool *spec.Tool, key spec.ConfigKey) bool {
	spared, _ := tool.Recipe.Get("optional_config").([]any)
	return slices.Contains(spared, any(key.Name))
}

// mayRead also holds for a declared key that no source visibly reads, if the tool calls a library that may.
func mayRead(tool *spec.Tool, key spec.ConfigKey) bool {
	return slices.Contains(tool.Config, key.Name) ||
		key.Declared && (key.ReadAt.File == "" || slices.Contains(tool.Unresolved, "config")) && !isSpared(tool, key)
}

func (c *config) mock(key spec.ConfigKey, needed bool) {
	value, isGiven := mockValue(key)
	if !isGiven {
		return
	}
	c.values[key.Name] = value
	noted := &c.placeholders
	if key.Mock != nil {
		noted = &c.mocked
	} else if key.Default != nil {
		return
	}
	if key.Secret && !secrets.IsShort(value) {
		c.mockedSecrets = append(c.mockedSecrets, key.Name)
	}
	if needed && key.Mock == nil && key.Placeholder != "" && !key.Declared {
		c.inferred = append(c.inferred, key.Name)
	}
	if needed {
		*noted = append(*noted, key.Name)
	}
}

// prepareMask also prepares the swaps. What a case sets is in its file already, and is the same in both modes.
func (c *config) prepareMask(found []secrets.Swap, keys []spec.ConfigKey, request exec.Request, live bool) {
	values := slices.Clone(request.Hidden)
	for _, secret := range found {
		if own := request.Config[secret.Key]; own == nil || !strings.Contains(*own, secret.Real) {
			values, c.swaps = append(values, secret.Real), c.swaps.With(secret)
		}
	}
	c.mask = secrets.NewMask(values...)
	if live {
		c.baseURLs = respelledBaseURLs(keys, c.values)
		c.swaps = c.swaps.With(plainSwaps(keys, c.values, request.Arguments)...)
		c.swaps = slices.DeleteFunc(c.swaps,
			func(swap secrets.Swap) bool { return swap.Plain && request.Config[swap.Key] != nil })
	}
}

func missingConfig(keys []spec.ConfigKey) error {
	var list strings.Builder
	var names []string
	for _, key := range keys {
		names = append(names, key.Name)
		fmt.Fprintln(&list, strings.TrimRight("  "+key.Name+"  "+key.Description, " \n"))
	}
	return fault.New(fault.Config, "--live needs config that is not set:\n%s"+
		"Put it in .env or the environment, or pass %s.", list.String(), setFlags(names))
}

func (c *config) allowHosts(manifest *spec.Manifest, flags []string) error {
	c.allowed = [][2]string{}
	for _, address := range slices.Concat(flags, cmp.Or(manifest, &spec.Manifest{}).AllowHosts) {
		host, port, err := net.SplitHostPort(address)
		_, portErr := strconv.ParseUint(port, 10, 16)
		if strings.HasPrefix(address, "/") {
			host, port = path.Clean(address), ""
		} else if strings.HasPrefix(address, "@") {
			host, port = address, ""
		} else if err != nil || portErr != nil || host == "" {
			return fault.New(fault.Usage, "--allow-host takes HOST:PORT, as in localhost:5432, not %q", address)
		}
		c.allowed = append(c.allowed, [2]string{host, port})
	}
	return nil
}

// refuseHosts takes back the allowed hosts at some addresses. It goes by the port, since a host has many spellings.
func (c *config) refuseHosts(addresses []string) {
	c.allowed = slices.DeleteFunc(c.allowed, func(allowed [2]string) bool {
		return slices.ContainsFunc(addresses, func(address string) bool {
			_, port, _ := net.SplitHostPort(address)
			return port == allowed[1]
		})
	})
}

// expand replaces each ${KEY} in constructor arguments.
func (c *config) expand(arguments spec.Object) spec.Object {
	expanded, _ := jsondata.MapTexts(arguments, func(text string) string {
		for name, replacement := range c.values {
			text = strings.ReplaceAll(text, "${"+name+"}", replacement)
		}
		for _, name := range c.unset {
			text = strings.ReplaceAll(text, "${"+name+"}", "")
		}
		return text
	}).(spec.Object)
	return expanded
}

func readDotenv(options Options) (map[string]string, error) {
	file := cmp.Or(options.EnvFile, filepath.Join(options.Root, ".env"))
	if options.EnvFile == "" && dotenv.IsAbsent(file) {
		return map[string]string{}, nil
	}
	return dotenv.Read(file, cmp.Or(options.EnvFile, ".env"))
}
