package release

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"toolkit/internal/base/secretfile"
	"toolkit/internal/base/words"
	"toolkit/internal/git"
	"toolkit/validate"
)

const (
	secretRule = "code-secret-hardcoded"
	// maxCommits is how many of the commits that a push carries are searched.
	maxCommits = 1000
)

// checkSecrets refuses a release that would publish a key or a .env file. It names places, and never values.
func (p *Plan) checkSecrets() error {
	s := p.newSearch()
	if err := p.searchRelease(s); err != nil {
		return err
	}
	if err := p.searchPushed(s); err != nil {
		return err
	}
	if len(s.old) > 0 {
		p.Warnings = append(p.Warnings, fmt.Sprintf("these look like secrets, but %s had them too:%s", p.Since,
			indented(listed(s.old))))
	}
	if len(s.tooLarge) > 0 {
		p.Warnings = append(p.Warnings, fmt.Sprintf("these files are over %d MB, and were not searched for secrets:%s",
			git.MaxFileSize>>20, indented(s.tooLarge)))
	}
	if len(s.places) > 0 {
		p.refuse("secrets", nil, "the release would publish secrets:%s\n"+
			"Revoke them, and take them out with git rm --cached or an edit. "+
			"A new commit leaves them in the earlier ones, so amend or rebase those.\n"+
			"For one that is made up, add to its line: # toolkit: ignore[%s]", indented(listed(s.places)), secretRule)
	}
	return nil
}

func listed(places map[string]string) (lines []string) {
	for _, place := range slices.Sorted(maps.Keys(places)) {
		lines = append(lines, place+": "+places[place])
	}
	return lines
}

// searchRelease looks through the toolkit as it is tagged, whether or not the remote has that commit.
func (p *Plan) searchRelease(s *search) error {
	report, err := validate.Lint(p.tree, validate.Options{Select: []string{secretRule}, Unsilenced: true})
	if err != nil {
		return err
	}
	committed := p.repo.Files(p.Base)
	for _, finding := range report.Findings {
		file := path.Join(p.folder, finding.File)
		if _, err := committed.Stat(file); err == nil && !allowsSecret(finding.Source) {
			s.places[fmt.Sprintf("%s:%d", file, finding.Line)] = finding.Message
		}
	}
	dotenvs := p.dotenvsAt(p.Base)
	return git.NewWalker(committed).Walk(p.Base, func(file git.File) error {
		if _, isOurs := s.within(file.Path); isOurs || slices.Contains(dotenvs, file.Path) {
			return s.file(file, "")
		}
		return nil
	})
}

// searchPushed looks through every commit that the push carries, in all folders of the repository.
func (p *Plan) searchPushed(s *search) error {
	for _, known := range p.knownCommits() {
		commits, parents, err := p.repo.CommitsSince(known, p.Base, maxCommits)
		if err != nil {
			return err
		}
		if len(commits) == maxCommits {
			p.Warnings = append(p.Warnings,
				fmt.Sprintf("only the last %d commits that are pushed were searched for secrets", maxCommits))
		}
		walker := git.NewWalker(p.repo.Files(p.Base))
		for _, parent := range parents {
			// A shallow clone may lack one, and then its files are searched too.
			_ = walker.Walk(parent, func(git.File) error { return nil })
		}
		for _, commit := range commits {
			where := fmt.Sprintf(" in the commit %.8s", commit.Hash)
			s.message(commit)
			if commit.Hash == p.Base {
				where = ""
			}
			if err := walker.Walk(commit.Hash, func(file git.File) error { return s.file(file, where) }); err != nil {
				return err
			}
		}
	}
	return nil
}

// knownCommits lists, for each destination, commits that it has. If none was asked, remote-tracking branches stand in.
func (p *Plan) knownCommits() (lists [][]string) {
	for _, d := range p.destinations {
		var known []string
		for name, ref := range d.refs {
			known = append(known, ref.Commit)
			// The branch may have gone on to a commit that is not here.
			tracking, isTracked := p.refs[strings.Replace(name, "refs/heads/", "refs/remotes/"+p.Remote+"/", 1)]
			if isTracked && strings.HasPrefix(name, "refs/heads/") && tracking != ref && p.repo.Resolve(ref.Commit) == "" {
				known = append(known, tracking.Commit)
			}
		}
		lists = append(lists, known)
	}
	if lists != nil {
		return lists
	}
	var known []string
	for name, ref := range p.refs {
		if strings.HasPrefix(name, "refs/remotes/") {
			known = append(known, ref.Commit)
		}
	}
	return [][]string{known}
}

// dotenvsAt lists a commit's .env files in the toolkit's folder and above it, which are all pushed with it.
func (p *Plan) dotenvsAt(commit string) (files []string) {
	committed := p.repo.Files(commit)
	for folder := p.folder; ; folder = path.Dir(folder) {
		entries, _ := committed.ReadDir(folder)
		for _, entry := range entries {
			if entry.Type().IsRegular() && isDotenv(entry.Name()) {
				files = append(files, path.Join(folder, entry.Name()))
			}
		}
		if folder == "." {
			return files
		}
	}
}

// isDotenv passes over the files that people commit on purpose, such as .envrc and .env.defaults.
func isDotenv(name string) bool {
	name = strings.ToLower(name)
	return secretfile.Is(name) && strings.Contains(name, ".env") &&
		!words.ContainsAny(name, ".envrc", "example", "sample", "template", "tmpl", "dist", "default")
}
