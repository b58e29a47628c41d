package apitools

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"toolkit/internal/base/textfile"
	"toolkit/internal/data/openapi"
	"toolkit/scaffold"
)

// New makes a toolkit of plain functions for some operations. Before the toolkit gets its name and its first commit,
// finish may add files to it.
func (api *API) New(
	options scaffold.Options, operations []*openapi.Operation, finish func(root string) ([]string, error),
) (created *scaffold.Created, added *Added, err error) {
	options.Description = cmp.Or(options.Description, api.about())
	fill := func(root string) ([]string, error) {
		if added, err = api.AddTo(root, operations); err != nil {
			return nil, err
		}
		const lintFile = "ruff.toml"
		settings := fmt.Sprintf("target-version = \"py310\"\nline-length = %d\n", lineWidth)
		if err := textfile.Write(filepath.Join(root, lintFile), []byte(settings), 0o666); err != nil {
			return nil, err
		}
		more, err := finish(root)
		return slices.Concat(more, added.Files, []string{lintFile}), err
	}
	created, err = scaffold.NewFilled(options, fill)
	return created, added, err
}

// about is one line on what the tools are for.
func (api *API) about() string { return "Tools for " + sentence(api.Title) }
