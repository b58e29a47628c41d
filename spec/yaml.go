package spec

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/agnivade/levenshtein"
	"gopkg.in/yaml.v3"

	"toolkit/internal/base/bounded"
	"toolkit/internal/base/fault"
)

const (
	maxYAMLSize = 16 << 20
	// Aliases can multiply a small file, so each value that is read counts as its text plus yamlValueWeight bytes.
	maxYAMLExpanded = 64 << 20
	yamlValueWeight = 16
	maxYAMLNesting  = 200
	// maxYAMLKept bounds the memory of what is read from all the files of a folder.
	maxYAMLKept = 256 << 20
	// entryWeight is about what a case, a request or a response takes, however little it says.
	entryWeight = 512
)

// parsing is held while a folder is read, since lint and a call may each want it, and one file's nodes can take 300 MB.
var parsing sync.Mutex

// FileError is a mistake in one of the toolkit's YAML files. It has a File, a Line and a Message.
type FileError = fault.FileError

// yamlFile reads values out of a file's nodes, and keeps the first mistake in err. After one, it returns zero values.
type yamlFile struct {
	name     string
	err      error
	expanded int
	// kept estimates the bytes that have been made from this file, and from those before it in its folder.
	kept int
	// levels adds up the depths of the values that data has read, which is what indenting them costs.
	levels int
	// isRecording makes requests exact unless they say otherwise.
	isRecording bool
}

// readFolder parses the files in a folder whose names end in the suffix and .yaml or .yml, in order of name. Each is a
// list, whose items go to read with their index in the file. What names such a file in messages.
func readFolder[T any](
	files fs.FS, folder, suffix, what string, read func(f *yamlFile, item *yaml.Node, index int) T,
) (all []T, err error) {
	entries, err := fs.ReadDir(files, folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		return nil, &FileError{File: folder, Message: "cannot be read: " + err.Error()}
	}
	parsing.Lock()
	defer parsing.Unlock()
	kept := 0
	for _, entry := range entries {
		name := entry.Name()
		if name[0] == '.' || !strings.HasSuffix(name, suffix+".yaml") && !strings.HasSuffix(name, suffix+".yml") {
			continue
		}
		f := &yamlFile{name: folder + "/" + name, kept: kept}
		first := len(all)
		for _, root := range f.documents(files) {
			for _, item := range f.list(root, what) {
				if f.keep(entryWeight) {
					all = append(all, read(f, item, len(all)-first))
				}
			}
		}
		if f.err != nil {
			return nil, f.err
		}
		kept = f.kept
	}
	return all, nil
}

func (f *yamlFile) failAt(line int, format string, args ...any) {
	if f.err == nil {
		f.err = &FileError{File: f.name, Line: line, Message: fmt.Sprintf(format, args...)}
	}
}

// documents parses the file, and returns the root of each document in it.
func (f *yamlFile) documents(files fs.FS) (roots []*yaml.Node) {
	if info, err := fs.Stat(files, f.name); err == nil && (info.Size() > maxYAMLSize || !info.Mode().IsRegular()) {
		f.failAt(0, "this must be an ordinary file of at most %d MB", maxYAMLSize>>20)
		return nil
	}
	data, err := fs.ReadFile(files, f.name)
	if err != nil {
		f.failAt(0, "cannot be read: %v", err)
		return nil
	}
	if err := bounded.CheckYAML(data, bounded.MaxValues); err != nil {
		f.failAt(0, "%v\nSplit it into several files, or put long JSON in quotes, as one text.", err)
		return nil
	}
	roots, err = decodeAll(data)
	if err != nil {
		line, message := explainSyntax(err, data)
		f.failAt(line, "%s", message)
	}
	return roots
}

// expand counts bytes against the file's limit and the folder's, and reports whether reading may go on.
func (f *yamlFile) expand(node *yaml.Node, size int) bool {
	f.expanded += size
	if f.expanded > maxYAMLExpanded {
		f.failAt(node.Line, "the file's values expand to more than the limit of %d MB\nSplit it into several files.",
			maxYAMLExpanded>>20)
	}
	return f.keep(size)
}

// keep is expand for the folder's limit alone.
func (f *yamlFile) keep(size int) bool {
	f.kept += size
	if f.kept > maxYAMLKept {
		f.failAt(0, "with this file, its folder's values take more than the limit of %d MB\n"+
			"Delete those that are not needed, or make the largest smaller.", maxYAMLKept>>20)
	}
	return f.err == nil
}

func isNull(node *yaml.Node) bool { return node == nil || node.ShortTag() == "!!null" }

// open follows an alias and checks the node's kind. It returns nil for null and for a mistake.
func (f *yamlFile) open(node *yaml.Node, kind yaml.Kind, what string) *yaml.Node {
	if isNull(node) || f.err != nil {
		return nil
	}
	if !f.expand(node, yamlValueWeight*(1+len(dealias(node).Content))+len(dealias(node).Value)) {
		return nil
	}
	if target := dealias(node); target.Kind == kind {
		return target
	}
	shape := map[yaml.Kind]string{
		yaml.ScalarNode: "a single value", yaml.SequenceNode: "a list", yaml.MappingNode: "a mapping of key: value",
	}
	f.failAt(node.Line, "%s must be %s, not %s", what, shape[kind], shape[dealias(node).Kind])
	return nil
}

func dealias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// optionalText returns a scalar as it was typed, so that 1.10 and 007 stay themselves.
func (f *yamlFile) optionalText(node *yaml.Node, what string) *string {
	if node = f.open(node, yaml.ScalarNode, what); node == nil {
		return nil
	}
	return &node.Value
}

func (f *yamlFile) text(node *yaml.Node, what string) string {
	if text := f.optionalText(node, what); text != nil {
		return *text
	}
	return ""
}

func (f *yamlFile) optionalBool(node *yaml.Node, what string) *bool {
	if node = f.open(node, yaml.ScalarNode, what); node == nil {
		return nil
	}
	var value bool
	if node.Decode(&value) != nil {
		f.failAt(node.Line, "%s must be true or false without quotes, not %q", what, node.Value)
	}
	return &value
}

func (f *yamlFile) list(node *yaml.Node, what string) []*yaml.Node {
	if node = f.open(node, yaml.SequenceNode, what); node == nil {
		return nil
	}
	return node.Content
}

// texts reads a list of scalars. A lone scalar is a list of one.
func (f *yamlFile) texts(node *yaml.Node, what string) (texts []string) {
	if !isNull(node) && dealias(node).Kind == yaml.ScalarNode {
		return []string{f.text(node, what)}
	}
	for _, item := range f.list(node, what) {
		texts = append(texts, f.text(item, "an item of "+what))
	}
	return texts
}

type yamlPair struct {
	key   string
	line  int
	value *yaml.Node
}

// pairs reads a mapping in order, with << merged in.
func (f *yamlFile) pairs(node *yaml.Node, what string) []yamlPair {
	return f.mergedPairs(node, what, 0)
}

func (f *yamlFile) mergedPairs(node *yaml.Node, what string, depth int) (pairs []yamlPair) {
	if node = f.open(node, yaml.MappingNode, what); node == nil || f.tooDeep(node, depth) {
		return nil
	}
	seen := map[string]int{}
	var inherited []yamlPair
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		if key.ShortTag() == "!!merge" {
			sources := []*yaml.Node{value}
			if value.Kind == yaml.SequenceNode {
				sources = value.Content
			}
			for _, source := range sources {
				inherited = append(inherited, f.mergedPairs(source, "what << merges", depth+1)...)
			}
			continue
		}
		name := f.text(key, "a key")
		if first, repeated := seen[name]; repeated {
			f.failAt(key.Line, "%q is already set on line %d; keep one of them", name, first)
		}
		seen[name] = key.Line
		pairs = append(pairs, yamlPair{name, key.Line, value})
	}
	for _, pair := range inherited {
		if _, overridden := seen[pair.key]; !overridden {
			seen[pair.key] = pair.line
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

func (f *yamlFile) tooDeep(node *yaml.Node, depth int) bool {
	if depth > maxYAMLNesting {
		f.failAt(node.Line, "values are nested deeper than the limit of %d", maxYAMLNesting)
	}
	return f.err != nil
}

// fields reads a mapping that may have only the known keys, and any that start with "x-".
func (f *yamlFile) fields(node *yaml.Node, what string, known ...string) map[string]*yaml.Node {
	fields := map[string]*yaml.Node{}
	for _, pair := range f.pairs(node, what) {
		if !slices.Contains(known, pair.key) && !strings.HasPrefix(pair.key, "x-") {
			nearest := slices.MinFunc(known, func(a, b string) int {
				typed := strings.ToLower(pair.key[:min(len(pair.key), 100)])
				return levenshtein.ComputeDistance(typed, a) - levenshtein.ComputeDistance(typed, b)
			})
			f.failAt(pair.line, "unknown key %q in %s; the nearest known key is %q\nKnown keys: %s.",
				pair.key, what, nearest, strings.Join(known, ", "))
		}
		fields[pair.key] = pair.value
	}
	return fields
}

// object reads a mapping as JSON's types. It is nil if there is none.
func (f *yamlFile) object(node *yaml.Node, what string) Object {
	object, _ := f.data(f.open(node, yaml.MappingNode, what), 0).(Object)
	return object
}

// data converts a node to JSON's types. Dates stay text, and numbers keep their digits.
func (f *yamlFile) data(node *yaml.Node, depth int) any {
	f.levels += depth
	if isNull(node) || f.tooDeep(node, depth) {
		return nil
	}
	node = dealias(node)
	switch node.Kind {
	case yaml.MappingNode:
		object := Object{}
		for _, pair := range f.pairs(node, "a value") {
			f.expand(node, escapesIn(pair.key))
			object = append(object, Member{pair.key, f.data(pair.value, depth+1)})
		}
		return object
	case yaml.SequenceNode:
		items := []any{}
		for _, item := range f.list(node, "a value") {
			items = append(items, f.data(item, depth+1))
		}
		return items
	}
	text := f.text(node, "a value")
	f.expand(node, escapesIn(text))
	switch node.ShortTag() {
	case "!!bool":
		return strings.EqualFold(text, "true")
	case "!!int", "!!float":
		if json.Valid([]byte(text)) {
			return json.Number(text)
		}
		// YAML would read 01234 as octal; whoever typed it meant a code.
		leadingZero := len(text) > 1 && text[0] == '0' && text[1] >= '0' && text[1] <= '9'
		var number float64
		if !leadingZero && node.Decode(&number) == nil && !math.IsInf(number, 0) && !math.IsNaN(number) {
			return number
		}
	}
	return text
}
