package installed

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"toolkit/discover"
	"toolkit/internal/base/fault"
	"toolkit/spec"
)

// DefaultMarket is SuperAGI's market.
const DefaultMarket = "https://github.com/TransformerOptimus/SuperAGI-Tools"

// Market is a repository with a toolkit in each folder, as it is on its default branch.
type Market struct {
	Market   string          `json:"market"`
	Commit   string          `json:"commit"`
	Toolkits []MarketToolkit `json:"toolkits"`
	// Unreadable tells of each folder that may be a toolkit, and could not be read.
	Unreadable []string `json:"unreadable"`
}

// MarketToolkit is one folder of a market.
type MarketToolkit struct {
	Name        string       `json:"name"`
	Version     string       `json:"version"`
	Description string       `json:"description"`
	Path        string       `json:"path"`
	Install     string       `json:"install"`
	Tools       []MarketTool `json:"tools"`
}

// MarketTool is one tool of a MarketToolkit.
type MarketTool struct {
	Name        string `json:"name"`
	Framework   string `json:"framework"`
	Description string `json:"description"`
}

// ReadMarket fetches a market. Each folder at its top is a toolkit, unless it only holds folders that have manifests.
func ReadMarket(ctx context.Context, address string) (*Market, error) {
	from, err := fetch(ctx, Wanted{Source: address, Ref: defaultBranch})
	if err != nil {
		return nil, err
	}
	defer from.Close()
	m := &Market{from.Address.Public(), from.Commit, []MarketToolkit{}, []string{}}
	entries, err := from.Files.ReadDir(".")
	if err != nil {
		return nil, fault.New(fault.Git, "cannot read %s: %v", m.Market, err)
	}
	if spec.FindManifest(from.Files, ".") != "" {
		m.add(from, ".")
		return m, ctx.Err()
	}
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && entry.Name() != "tests" && ctx.Err() == nil {
			m.add(from, entry.Name())
		}
	}
	return m, ctx.Err()
}

func (m *Market) add(from *source, folder string) {
	inside := path.Join(from.Path, folder)
	tree, err := discover.Load(from.Files.In(folder, "/"+path.Base(inside)))
	if err != nil {
		m.Unreadable = append(m.Unreadable, fmt.Sprintf("%s: %v", inside, err))
		return
	}
	toolkit := MarketToolkit{
		Name: cmp.Or(tree.Name, path.Base(inside)), Version: tree.Version,
		Description: cmp.Or(tree.Manifest, &spec.Manifest{}).Description,
		Path:        inside, Install: Command(m.Market, inside),
	}
	for _, tool := range tree.Tools {
		toolkit.Tools = append(toolkit.Tools, MarketTool{tool.Name, tool.Framework, tool.Description})
	}
	problems := tree.Code.Problems()
	if len(toolkit.Tools) > 0 {
		m.Toolkits = append(m.Toolkits, toolkit)
	} else if len(problems) > 0 {
		m.Unreadable = append(m.Unreadable,
			fmt.Sprintf("%s:%d: %s", path.Join(inside, problems[0].File), problems[0].Line, problems[0].Message))
	}
	for _, nested := range tree.Code.Nested {
		m.add(from, path.Join(folder, nested))
	}
}

// Filter keeps the tools that have all the query's words, in their own name and description or their toolkit's.
func (m *Market) Filter(query string) {
	loose := func(texts ...string) string {
		return strings.NewReplacer("_", " ", "-", " ").Replace(strings.ToLower(strings.Join(texts, " ")))
	}
	words := strings.Fields(loose(query))
	for i, toolkit := range m.Toolkits {
		m.Toolkits[i].Tools = slices.DeleteFunc(toolkit.Tools, func(tool MarketTool) bool {
			text := loose(toolkit.Name, toolkit.Path, toolkit.Description, tool.Name, tool.Description)
			return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
		})
	}
	m.Toolkits = slices.DeleteFunc(m.Toolkits, func(toolkit MarketToolkit) bool { return len(toolkit.Tools) == 0 })
}
