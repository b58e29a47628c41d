package spec

import (
	"cmp"
	"io/fs"
	"net/netip"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
	"gopkg.in/yaml.v3"

	"toolkit/internal/base/textfile"
)

// Manifest is toolkit.yaml.
type Manifest struct {
	// File is the name that the author gave it: toolkit.yaml or toolkit.yml.
	File        string
	Name        string
	Version     string
	Description string
	Framework   string
	Tools       []ToolEntry
	Config      []ConfigKey
	// AllowHosts are the loopback addresses that mock mode lets through.
	AllowHosts []string
	// Sandbox has mock mode run tools in the sandbox, where the system has one.
	Sandbox bool
	// FailurePrefixes is nil if the key is absent, and the defaults then apply.
	FailurePrefixes []string
	// Inject holds what an agent would hand to a tool, such as its dependencies or its state.
	Inject Object
	// Server says how to start the toolkit's MCP server, where its source does not settle that.
	Server ServerSettings
	// LintExclude holds globs of files that lint passes over.
	LintExclude []string
	// LintRules maps a rule's name to "off", "info", "warning" or "error".
	LintRules map[string]string
	// LintProviders names the model providers whose limits lint applies. None means all.
	LintProviders []string
	// Exemptions name the drills that are skipped for some tools.
	Exemptions []Exemption
	// OutputBudget is the length of a result, in characters, above which test warns. It is 0 if unset.
	OutputBudget int
	// Redact names the fields whose values are kept out of recordings, cases and reports, besides credentials.
	Redact []string
	// Effects marks tools as ones that read, write or destroy.
	Effects []EffectEntry
	// ExpectedErrors names the exception classes by which tools report a failure. A name may be dotted.
	ExpectedErrors []string
}

// ServerSettings is what stands under "server".
type ServerSettings struct {
	// Entry is the name of one of the project's scripts, FILE.py or FILE.py:FUNCTION. It may be "".
	Entry string
	Args  []string
}

// ToolEntry is one item under "tools".
type ToolEntry struct {
	File string
	// Symbol is empty when the entry names a whole file.
	Symbol string
	Init   Object
	Line   int
	// Inject replaces the keys of the manifest's Inject that it has.
	Inject Object
}

// Exemption is one item under "test.exempt". It skips each of its drills for each of its tools. An empty list is all.
type Exemption struct {
	Tools, Drills []string
	Line          int
}

// FindManifest returns the name of the manifest in a folder of files, or "".
func FindManifest(files fs.FS, folder string) string {
	for _, name := range []string{"toolkit.yaml", "toolkit.yml"} {
		if textfile.Exists(files, path.Join(folder, name)) {
			return name
		}
	}
	return ""
}

// ReadManifest reads the manifest at the root of files, or returns nil if there is none.
// Its "requires" is checked against productVersion. Errors are of type *FileError.
func ReadManifest(files fs.FS, productVersion string) (*Manifest, error) {
	f := &yamlFile{name: FindManifest(files, ".")}
	if f.name == "" {
		return nil, nil
	}
	if f.name != "toolkit.yml" && textfile.Exists(files, "toolkit.yml") {
		f.failAt(0, "toolkit.yml is here too; keep one of them")
	}
	roots := f.documents(files)
	if len(roots) == 0 {
		f.failAt(0, "the file is empty; it needs at least \"format: 1\" and a name")
	} else if len(roots) > 1 {
		f.failAt(roots[1].Line, "a second YAML document starts here; remove the --- line above")
	}
	if f.err != nil {
		return nil, f.err
	}
	f.checkCompatibility(roots[0], productVersion)
	manifest := f.manifest(roots[0])
	if f.err != nil {
		return nil, f.err
	}
	return manifest, nil
}

// checkCompatibility runs before the keys are checked, since a file for a newer toolkit may have keys that we lack.
func (f *yamlFile) checkCompatibility(root *yaml.Node, productVersion string) {
	pairs := f.pairs(root, "the manifest")
	for _, pair := range pairs {
		if pair.key == "requires" {
			f.checkRequires(f.text(pair.value, pair.key), pair.line, productVersion)
		}
	}
	for _, pair := range pairs {
		if pair.key == "format" && f.text(pair.value, pair.key) != "1" {
			f.failAt(pair.line, "toolkit %s reads format 1, not %q; upgrade toolkit, or write \"format: 1\"",
				productVersion, f.text(pair.value, pair.key))
		}
	}
}

func (f *yamlFile) checkRequires(versions string, line int, productVersion string) {
	constraint, err := semver.NewConstraint(versions)
	if err != nil {
		f.failAt(line, "requires must be a version range such as \">=0.1.0\", not %q", versions)
		return
	}
	if ours, err := semver.NewVersion(productVersion); err == nil {
		if release, _ := ours.SetPrerelease(""); !constraint.Check(&release) {
			f.failAt(line, "this toolkit requires toolkit %s, and this is %s; upgrade toolkit", versions, productVersion)
		}
	}
}

func (f *yamlFile) manifest(root *yaml.Node) *Manifest {
	fields := f.fields(root, "the manifest", keysOf[manifestLayout]()...)
	m := &Manifest{
		File:        f.name,
		Name:        f.text(fields["name"], "name"),
		Version:     f.text(fields["version"], "version"),
		Description: f.text(fields["description"], "description"),
		Framework:   f.text(fields["framework"], "framework"),
	}
	if isNull(fields["format"]) {
		f.failAt(root.Line, "format is missing; add the line \"format: 1\"")
	}
	if strings.TrimSpace(m.Name) == "" {
		f.failAt(root.Line, "name is missing; add a line such as \"name: my-tools\"")
	}
	if _, err := semver.NewVersion(m.Version); m.Version != "" && err != nil {
		f.failAt(fields["version"].Line, "version must look like 1.2.3, not %q", m.Version)
	}
	for _, item := range f.list(fields["tools"], "tools") {
		m.Tools = append(m.Tools, f.toolEntry(item))
	}
	for _, pair := range f.pairs(fields["config"], "config") {
		m.Config = append(m.Config, f.configKey(pair))
	}
	if !isNull(fields["failure_prefixes"]) {
		m.FailurePrefixes = append([]string{}, f.texts(fields["failure_prefixes"], "failure_prefixes")...)
	}
	m.AllowHosts = f.allowedHosts(f.fields(fields["network"], "network", keysOf[networkLayout]()...)["allow"])
	m.Sandbox = *cmp.Or(f.optionalBool(fields["sandbox"], "sandbox"), new(false))
	m.Effects = f.effects(fields["effects"])
	m.Inject = f.object(fields["inject"], "inject")
	server := f.fields(fields["server"], "server", keysOf[serverLayout]()...)
	m.Server = ServerSettings{f.text(server["entry"], "server.entry"), f.texts(server["args"], "server.args")}
	m.Redact = f.texts(f.fields(fields["record"], "record", keysOf[recordLayout]()...)["redact"], "record.redact")
	f.lintSettings(fields["lint"], m)
	f.testSettings(fields["test"], m)
	return m
}

func (f *yamlFile) allowedHosts(node *yaml.Node) []string {
	addresses := f.texts(node, "network.allow")
	for _, address := range addresses {
		parsed, err := netip.ParseAddrPort(strings.Replace(address, "localhost:", "127.0.0.1:", 1))
		if err != nil || !parsed.Addr().IsLoopback() {
			f.failAt(node.Line, "network.allow takes only loopback addresses with a port, as in localhost:11434, not %q\n"+
				"Pass any other to run with --allow-host.", address)
		}
	}
	return addresses
}

func (f *yamlFile) toolEntry(node *yaml.Node) ToolEntry {
	entry := ToolEntry{Line: node.Line}
	if dealias(node).Kind == yaml.MappingNode {
		fields := f.fields(node, "a tools entry", keysOf[toolLayout]()...)
		entry.Init = f.object(fields["init"], "init")
		entry.Inject = f.object(fields["inject"], "inject")
		node = fields["use"]
	}
	reference := f.text(node, "a tools entry")
	entry.File, entry.Symbol, _ = strings.Cut(strings.ReplaceAll(reference, `\`, "/"), ":")
	entry.File = path.Clean(entry.File)
	if !fs.ValidPath(entry.File) || path.Ext(entry.File) != ".py" {
		f.failAt(entry.Line, "%q is not a tools entry; write FILE.py or FILE.py:NAME, with a path inside the toolkit",
			reference)
	}
	return entry
}

func (f *yamlFile) checkVariable(pair yamlPair) {
	if pair.key == "" || strings.ContainsAny(pair.key, "=\x00") {
		f.failAt(pair.line, "%q cannot be the name of an environment variable", pair.key)
	}
}

func (f *yamlFile) configKey(pair yamlPair) ConfigKey {
	f.checkVariable(pair)
	if !isNull(pair.value) && pair.value.Kind == yaml.ScalarNode {
		f.failAt(pair.line, "config key %s must be a mapping, as in {default: VALUE} or {mock: VALUE}\n"+
			"If this line is a setting of the key above, indent it further.", pair.key)
	}
	fields := f.fields(pair.value, "config key "+pair.key, keysOf[configKeyLayout]()...)
	key := ConfigKey{
		Name:        pair.key,
		Declared:    true,
		Description: f.text(fields["description"], "description"),
		Default:     f.optionalText(fields["default"], "default"),
		Mock:        f.optionalText(fields["mock"], "mock"),
		Secret:      SecretName(pair.key),
	}
	key.Required = key.Default == nil
	if required := f.optionalBool(fields["required"], "required"); required != nil {
		key.Required = *required
	}
	if secret := f.optionalBool(fields["secret"], "secret"); secret != nil {
		key.Secret = *secret
	}
	return key
}

// SecretName reports whether a key counts as secret when nothing says otherwise.
func SecretName(name string) bool {
	return slices.ContainsFunc([]string{"KEY", "TOKEN", "SECRET", "PASSWORD"}, func(ending string) bool {
		return strings.HasSuffix(strings.ToUpper(name), ending)
	})
}

func (f *yamlFile) lintSettings(node *yaml.Node, m *Manifest) {
	fields := f.fields(node, "lint", keysOf[lintLayout]()...)
	m.LintProviders = f.texts(fields["providers"], "lint.providers")
	m.LintExclude = f.texts(fields["exclude"], "lint.exclude")
	m.LintRules = map[string]string{}
	for _, pair := range f.pairs(fields["rules"], "lint.rules") {
		level := f.text(pair.value, pair.key)
		if !slices.Contains([]string{"off", "info", "warning", "error"}, level) {
			f.failAt(pair.line, "%s must be off, info, warning or error, not %q", pair.key, level)
		}
		m.LintRules[pair.key] = level
	}
}

func (f *yamlFile) testSettings(node *yaml.Node, m *Manifest) {
	fields := f.fields(node, "test", keysOf[testLayout]()...)
	for _, item := range f.list(fields["exempt"], "test.exempt") {
		parts := f.fields(item, "an item of test.exempt", keysOf[exemptionLayout]()...)
		exemption := Exemption{f.texts(parts["tool"], "tool"), f.texts(parts["drill"], "drill"), item.Line}
		if len(exemption.Tools)+len(exemption.Drills) == 0 {
			f.failAt(item.Line, "an exemption needs a tool, a drill or both, as in {tool: weather, drill: http-429}")
		}
		m.Exemptions = append(m.Exemptions, exemption)
	}
	m.ExpectedErrors = f.expectedErrors(fields["expected_errors"])
	if text := f.optionalText(fields["output_budget"], "test.output_budget"); text != nil {
		m.OutputBudget, _ = strconv.Atoi(*text)
		if m.OutputBudget <= 0 {
			f.failAt(fields["output_budget"].Line,
				"test.output_budget must be a number of characters, such as 50000, not %q", *text)
		}
	}
}

func (f *yamlFile) expectedErrors(node *yaml.Node) []string {
	names := f.texts(node, "test.expected_errors")
	catchAlls := []string{"Exception", "BaseException", "ExceptionGroup", "BaseExceptionGroup", "object"}
	for _, name := range names {
		if !regexp.MustCompile(`^[\pL_][\pL\pN_]*(\.[\pL_][\pL\pN_]*)*$`).MatchString(name) {
			f.failAt(node.Line, "test.expected_errors takes names of classes, such as HelpdeskError or "+
				"client.HelpdeskError, not %q", name)
		}
		if slices.Contains(catchAlls, strings.TrimPrefix(name, "builtins.")) {
			f.failAt(node.Line, "test.expected_errors cannot have %s, since any bug would then pass as a reported failure\n"+
				"Raise a class of your own, as in \"class HelpdeskError(Exception)\", and name that.", name)
		}
	}
	return names
}
