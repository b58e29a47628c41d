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

// DefaultMarket is SuperAGI's own.
const DefaultMarket = "https://github.com/TransformerOptimus/SuperAGI-Tools"

// Market is a market's default branch.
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
	source, err := Fetch(ctx, Wanted{Source: address, Ref: DefaultBranch})
	if err != nil {
		return nil, err
	}
	defer source.Close()
	l := &Market{source.Address().Public(), source.Commit, []MarketToolkit{}, []string{}}
	entries, err := source.Files.ReadDir(".")
	if err != nil {
		return nil, fault.New(fault.Git, "cannot read %s: %v", l.Market, err)
	}
	if spec.FindManifest(source.Files, ".") != "" {
		l.add(source, ".")
		return l, ctx.Err()
	}
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && entry.Name() != "tests" && ctx.Err() == nil {
			l.add(source, entry.Name())
		}
	}
	return l, ctx.Err()
}

func (l *Market) add(source *Source, folder string) {
	inside := path.Join(source.Path, folder)
	tree, err := discover.Load(source.Files.In(folder, "/"+path.Base(inside)))
	if err != nil {
		l.Unreadable = append(l.Unreadable, fmt.Sprintf("%s: %v", inside, err))
		return
	}
	toolkit := MarketToolkit{
		Name: cmp.Or(tree.Name, path.Base(inside)), Version: tree.Version,
		Description: cmp.Or(tree.Manifest, &spec.Manifest{}).Description,
		Path:        inside, Install: Command(l.Market, inside),
	}
	for _, tool := range tree.Tools {
		toolkit.Tools = append(toolkit.Tools, MarketTool{tool.Name, tool.Framework, tool.Description})
	}
	problems := tree.Code.Problems()
	if len(toolkit.Tools) > 0 {
		l.Toolkits = append(l.Toolkits, toolkit)
	} else if len(problems) > 0 {
		l.Unreadable = append(l.Unreadable,
			fmt.Sprintf("%s:%d: %s", path.Join(inside, problems[0].File), problems[0].Line, problems[0].Message))
	}
	for _, nested := range tree.Code.Nested {
		l.add(source, path.Join(folder, nested))
	}
}

// Keep leaves the tools that have all the words, in their own name and description or their toolkit's.
func (l *Market) Keep(words string) {
	loose := strings.NewReplacer("_", " ", "-", " ")
	for i, toolkit := range l.Toolkits {
		l.Toolkits[i].Tools = slices.DeleteFunc(toolkit.Tools, func(tool MarketTool) bool {
			text := loose.Replace(strings.ToLower(
				strings.Join([]string{toolkit.Name, toolkit.Path, toolkit.Description, tool.Name, tool.Description}, " ")))
			return slices.ContainsFunc(strings.Fields(loose.Replace(strings.ToLower(words))),
				func(word string) bool { return !strings.Contains(text, word) })
		})
	}
	l.Toolkits = slices.DeleteFunc(l.Toolkits, func(toolkit MarketToolkit) bool { return len(toolkit.Tools) == 0 })
}
