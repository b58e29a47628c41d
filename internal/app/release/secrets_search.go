package release

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"toolkit/internal/base/textfile"
	"toolkit/internal/base/words"
	"toolkit/internal/data/secrets"
	"toolkit/internal/git"
)

// maxSearched is the size of the largest file in which other keys than the toolkit's own are looked for.
const maxSearched = 16 << 20

// search finds the secrets in files, and keeps their places.
type search struct {
	// folder is the toolkit's, and before has its files at the last release, or is nil.
	folder string
	before fs.FS
	// own are the toolkit's real values, and mocks those that stand in for them.
	own   realValues
	mocks []string
	// places says what is at each. Those in old are doubtful, and were released before.
	places, old map[string]string
	// tooLarge are the files that were not read.
	tooLarge []string
	// searched has the versions of files that were read.
	searched map[[2]any]bool
	// settled has the values and .env files that were reported or allowed, which earlier commits need not repeat.
	settled map[string]bool
}

func (p *Plan) newSearch() *search {
	s := &search{
		folder: p.folder, places: map[string]string{}, old: map[string]string{}, searched: map[[2]any]bool{},
		settled: map[string]bool{},
	}
	if p.before != nil {
		s.before = p.before.Code.Files
	}
	for _, key := range p.tree.Config {
		if key.Mock != nil {
			s.mocks = append(s.mocks, *key.Mock)
		}
	}
	s.own = p.realValues(s.mocks)
	return s
}

// within gives the path in the toolkit of a file of the repository.
func (s *search) within(file string) (inside string, isWithin bool) {
	if s.folder == "." {
		return file, true
	}
	return strings.CutPrefix(file, s.folder+"/")
}

// file searches one version of a file. Where names its commit, and is "" for the one that is released.
func (s *search) file(file git.File, where string) error {
	version := [2]any{file.Path, file.Sys()}
	if s.searched[version] {
		return nil
	}
	s.searched[version] = true
	if file.Size() > git.MaxFileSize {
		s.tooLarge = append(s.tooLarge, file.Path+where)
		return nil
	}
	if isDotenv(file.Name()) {
		if s.isNews(file.Path, where) {
			s.places[file.Path+where] = "Git tracks it"
		}
		return nil
	}
	content, err := file.Read()
	if err != nil {
		return fmt.Errorf("%s%s cannot be searched for secrets: %w", file.Path, where, err)
	}
	text, err := textfile.Decode(file.Path, content)
	if err != nil {
		text = string(content)
	}
	s.text(file.Path, text, where, func(line int) string { return fmt.Sprintf("%s:%d%s", file.Path, line, where) })
	return nil
}

func (s *search) message(commit git.Commit) {
	place := fmt.Sprintf("the message of the commit %.8s", commit.Hash)
	s.text("message.txt", commit.Message, "", func(int) string { return place })
}

func (s *search) text(file, text, where string, place func(line int) string) {
	lines := strings.Split(text, "\n")
	if len(text) <= maxSearched && !strings.Contains(text, "\x00") {
		for _, found := range secrets.FindWritten(text, s.mocks) {
			if !isWorthReporting(found, file) || !s.isNews(found.Value, where) || allowsSecret(lines[found.Line-1]) {
				continue
			}
			// The name is the file's own text, which is never quoted.
			switch {
			case found.Certainty == secrets.Issued:
				s.places[place(found.Line)] = "a key is written there"
			case s.wasReleased(file, found.Value):
				s.old[place(found.Line)] = "a credential is written there"
			default:
				s.places[place(found.Line)] = "a credential is written there"
			}
		}
	}
	whole, _ := s.own.findIn(text)
	isPlaced := false
	for i := 0; whole != "" && i < len(lines); i++ {
		key, isGenerated := s.own.findIn(lines[i])
		isPlaced = isPlaced || key != ""
		// A comment may be older than the value that was pasted beside it.
		if key != "" && s.isNews("$"+key, where) && (isGenerated || !allowsSecret(lines[i])) {
			s.places[place(i+1)] = "the real value of " + key + " is written there"
		}
	}
	if whole != "" && !isPlaced && s.isNews("$"+whole, where) {
		s.places[place(1)] = "the real value of " + whole + " is written in it, over several lines"
	}
}

// isNews reports whether to judge a finding: each one in the released commit, and in earlier ones only the first.
func (s *search) isNews(finding, where string) bool {
	isNews := where == "" || !s.settled[finding]
	s.settled[finding] = true
	return isNews
}

func (s *search) wasReleased(file, value string) bool {
	inside, isWithin := s.within(file)
	if s.before == nil || !isWithin {
		return false
	}
	text, _ := textfile.Read(s.before, inside)
	return strings.Contains(text, value)
}

// isWorthReporting asks more of a value in the files where people make credentials up.
func isWorthReporting(found secrets.Written, file string) bool {
	parts := words.Split(file)
	has := func(names string) bool {
		return slices.ContainsFunc(strings.Fields(names), func(name string) bool { return slices.Contains(parts, name) })
	}
	isIllustration := has("test tests testing conftest fixtures doc docs example examples sample samples template") ||
		slices.Contains([]string{".md", ".mdx", ".rst", ".txt"}, path.Ext(file))
	return found.Certainty >= secrets.Generated || !isIllustration
}

// allowsSecret reports whether a line, in any kind of file, has an ignore[...] that names the rule.
func allowsSecret(line string) bool {
	return regexp.MustCompile(`ignore\[([^\]]*,)?\s*` + secretRule + `\s*[,\]]`).MatchString(line)
}
