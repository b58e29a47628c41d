package spec

import (
	"io/fs"
	"regexp"
	"slices"
	"sync"

	"gopkg.in/yaml.v3"
)

// ReadRecording reads the file that a case names as its recording. Each mock is one exchange, and has one answer.
// Errors are of type *FileError.
func ReadRecording(files fs.FS, name string) ([]Mock, error) {
	parsing.Lock()
	defer parsing.Unlock()
	f := &yamlFile{name: name, isRecording: true}
	exchanges := []Mock{}
	for _, root := range f.documents(files) {
		for _, item := range f.list(root, "a recording") {
			mock := f.mock(item, 0)
			answers := append([]MockResponse{mock.Response}, mock.Later...)
			for _, answer := range answers {
				mock.Response, mock.Later = answer, nil
				exchanges = append(exchanges, mock)
			}
		}
	}
	if f.err != nil {
		return nil, f.err
	}
	return exchanges, nil
}

// freeFields reads a list whose items are a field, or a field with the words of its value that vary.
func (f *yamlFile) freeFields(node *yaml.Node) map[string][]string {
	if isNull(node) {
		return nil
	}
	items := []*yaml.Node{node}
	if dealias(node).Kind == yaml.SequenceNode {
		items = f.list(node, "free")
	}
	free := map[string][]string{}
	for _, item := range items {
		if dealias(item).Kind != yaml.MappingNode {
			free[f.text(item, "an item of free")] = nil
			continue
		}
		for _, pair := range f.pairs(item, "an item of free") {
			free[pair.key] = slices.Concat(free[pair.key], f.texts(pair.value, pair.key))
		}
	}
	for field := range free {
		if !fieldPattern().MatchString(field) {
			f.failAt(node.Line, "free takes fields such as query.ts, json.meta.id, form.nonce, headers.X-Date or body, not %q",
				field)
		}
	}
	return free
}

var fieldPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(url$|body$|credentials$|(query|form|headers|json|sha256)($|[.\[]))`)
})
