package release

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"toolkit/internal/base/secretfile"
	"toolkit/internal/base/words"
	"toolkit/internal/data/secrets"
	"toolkit/validate"
)

const (
	// maxSearched is the size of the largest file that is searched for keys. It leaves out data sets.
	maxSearched = 2 << 20
	secretRule  = "code-secret-hardcoded"
)

// checkSecrets refuses a release that would publish a key or a .env file. It names places, and never values.
func (p *Plan) checkSecrets() error {
	report, err := validate.Lint(p.tree, validate.Options{Select: []string{secretRule}, Unsilenced: true})
	if err != nil {
		return err
	}
	committed := p.repo.Files(p.Base)
	places := map[string]string{}
	for _, finding := range report.Findings {
		file := path.Join(p.folder, finding.File)
		if _, err := committed.Stat(file); err == nil && !allowsSecret(finding.Source) {
			places[fmt.Sprintf("%s:%d", file, finding.Line)] = finding.Message
		}
	}
	for _, file := range p.dotenvsAt(p.Base) {
		places[file] = "Git tracks it"
	}
	// A .env that was copied from .env.example may still hold that file's stand-ins.
	own := slices.DeleteFunc(p.ownSecrets(p.tree.Config), func(swap secrets.Swap) bool {
		return secrets.IsPlaceholder(swap.Real) || !secrets.LooksReal(swap.Real) && !secrets.LooksRandom(swap.Real)
	})
	err = fs.WalkDir(committed, p.folder, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return nil //nolint:nilerr // A toolkit that is not committed is another check's to report.
		}
		if isDotenv(entry) {
			places[file] = "Git tracks it"
		} else if info, _ := entry.Info(); info.Size() <= maxSearched {
			text, err := committed.ReadFile(file)
			for line, what := range writtenKeys(text, own) {
				places[fmt.Sprintf("%s:%d", file, line)] = what
			}
			return err
		}
		return nil
	})
	var lines []string
	for place, what := range places {
		lines = append(lines, place+": "+what)
	}
	slices.Sort(lines)
	if len(lines) > 0 {
		p.refuse("secrets", nil, "the release would publish secrets:%s\n"+
			"Revoke them, and take them out with git rm --cached or an edit. "+
			"A new commit leaves them in the earlier ones, so amend or rebase those.", indented(lines))
	} else if p.Remote != "" {
		p.warnOfEarlierSecrets()
	}
	return err
}

// dotenvsAt lists a commit's .env files in the toolkit's folder and above it, which are all pushed with it.
func (p *Plan) dotenvsAt(commit string) (files []string) {
	committed := p.repo.Files(commit)
	for folder := p.folder; ; folder = path.Dir(folder) {
		entries, _ := committed.ReadDir(folder)
		for _, entry := range entries {
			if isDotenv(entry) {
				files = append(files, path.Join(folder, entry.Name()))
			}
		}
		if folder == "." {
			return files
		}
	}
}

func (p *Plan) warnOfEarlierSecrets() {
	const most = 100
	for _, commit := range p.repo.CommitsSince(p.remoteRefs["refs/heads/"+p.Branch].Commit, p.Base, most) {
		if files := p.dotenvsAt(commit); len(files) > 0 {
			p.Warnings = append(p.Warnings, fmt.Sprintf("%s is still in the commit %.8s, which is pushed too; revoke "+
				"its keys, or rewrite that commit first", files[0], commit))
			return
		}
	}
}

// isDotenv passes over the files that people commit on purpose, such as .envrc and .env.defaults.
func isDotenv(entry fs.DirEntry) bool {
	name := strings.ToLower(entry.Name())
	return entry.Type().IsRegular() && secretfile.Is(name) && strings.Contains(name, ".env") &&
		!words.ContainsAny(name, ".envrc", "example", "sample", "template", "tmpl", "dist", "default")
}

// allowsSecret reports whether a line, in any kind of file, has an ignore[...] that names the rule.
func allowsSecret(line string) bool {
	return regexp.MustCompile(`ignore\[([^\]]*,)?\s*` + secretRule + `\s*[,\]]`).MatchString(line)
}

// writtenKeys gives the lines that hold one of the toolkit's own keys, a well-known service's or a private key.
func writtenKeys(file []byte, own secrets.Swaps) map[int]string {
	if bytes.IndexByte(file, 0) >= 0 {
		return nil
	}
	found, text := map[int]string{}, string(file)
	number := 0
	for line := range strings.Lines(text) {
		number++
		parts := strings.FieldsFunc(line, func(r rune) bool {
			return strings.ContainsRune(" \t\r\n\"'`=:,;?&()[]{}<>", r)
		})
		what := ""
		if key := own.Found(line); key != "" {
			what = "the real value of " + key + " is written there"
		} else if opensPrivateKey(line, text) || slices.ContainsFunc(parts, secrets.IsServiceKey) {
			what = "a key is written there"
		}
		if what != "" && !allowsSecret(line) {
			found[number] = what
		}
		text = text[len(line):]
	}
	return found
}

// opensPrivateKey reports whether a private key starts on the first line of a text, also within a string of JSON.
func opensPrivateKey(line, text string) bool {
	const label = "PRIVATE KEY-----"
	i := strings.Index(line, label)
	return i >= 0 && strings.Contains(line[:i], "BEGIN") &&
		regexp.MustCompile(`^(?:\s|\\+[rn]|["'])*[\w+/\\]{40}`).MatchString(text[i+len(label):])
}
