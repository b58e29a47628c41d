package release

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"toolkit/internal/data/dotenv"
	"toolkit/internal/data/secrets"
	"toolkit/spec"
)

// ownSecrets gives the real values of the toolkit's secrets, from its .env and the environment.
func (p *Project) ownSecrets(keys []spec.ConfigKey) (found []secrets.Swap) {
	values := dotenv.ReadValid(filepath.Join(p.root, ".env"))
	add := func(key spec.ConfigKey, value string) {
		if value != "" && (key.Mock == nil || *key.Mock != value) {
			found = append(found, secrets.Swap{Key: key.Name, Real: value, Mock: secrets.Hidden})
		}
	}
	for _, key := range keys {
		if key.Secret {
			add(key, values[key.Name])
			add(key, os.Getenv(key.Name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		isConfig := slices.ContainsFunc(keys, func(key spec.ConfigKey) bool { return key.Name == name })
		if !isConfig && spec.SecretName(name) {
			add(spec.ConfigKey{Name: name}, values[name])
		}
	}
	return found
}

// realValues are the toolkit's own secrets, sorted by how they are looked for.
type realValues struct {
	// generated and chosen ones count anywhere, in any encoding.
	generated, chosen secrets.Swaps
	// ordinary ones may occur by chance, so they count only where they are assigned to their key.
	ordinary []assignment
}

type assignment struct {
	key, value string
	pattern    *regexp.Regexp
}

func (p *Project) realValues(keys []spec.ConfigKey, mocks []string) (sorted realValues) {
	own := p.ownSecrets(keys)
	values := dotenv.ReadValid(filepath.Join(p.root, ".env"))
	for _, swap := range own {
		values[swap.Key] = cmp.Or(values[swap.Key], swap.Real)
	}
	// A setting may hold a secret as one of its parts, as the URL of a database does.
	for _, name := range slices.Sorted(maps.Keys(values)) {
		for _, part := range secrets.FindWritten(values[name], mocks) {
			own = append(own, secrets.Swap{Key: name, Real: part.Value, Mock: secrets.Hidden})
		}
	}
	for _, swap := range own {
		switch certainty := secrets.OwnCertainty(swap.Real); {
		case certainty >= secrets.Generated:
			sorted.generated = sorted.generated.With(swap)
		case certainty == secrets.Chosen:
			sorted.chosen = sorted.chosen.With(swap)
		case certainty == secrets.Ordinary:
			pattern, err := regexp.Compile(`\b(?i:` + regexp.QuoteMeta(swap.Key) + `)["'\]]*\s*(?:[:=]\s*["']?|,\s*["'])` +
				regexp.QuoteMeta(swap.Real) + `(?:$|[\s"',;)}` + "`])")
			if err == nil {
				sorted.ordinary = append(sorted.ordinary, assignment{swap.Key, swap.Real, pattern})
			}
		}
	}
	return sorted
}

// findIn names a key whose value is in a text, or "". A generated value cannot be there by chance.
func (r realValues) findIn(text string) (key string, isGenerated bool) {
	if key := r.generated.Found(text); key != "" {
		return key, true
	}
	for _, a := range r.ordinary {
		if strings.Contains(text, a.value) && a.pattern.MatchString(text) {
			return a.key, false
		}
	}
	return r.chosen.Found(text), false
}
