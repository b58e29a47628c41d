package runner

import (
	"path"
	"path/filepath"
	"slices"

	"toolkit/internal/data/dotenv"
	"toolkit/internal/data/secrets"
	"toolkit/runner/internal/worker"
	"toolkit/spec"
)

// noteLoadedFile treats a file that the tool's code loads in live mode, such as an env_file, as .env is treated.
func (c *call) noteLoadedFile(e *worker.Event) {
	values := e.Values
	if values == nil {
		values = dotenv.ReadValid(e.Text)
	}
	keys := slices.Concat(c.config.keys, aliasesIn(c.config.keys, values))
	found := findSecrets(keys, nil, values)
	plain := slices.DeleteFunc(plainSwaps(keys, values, c.request.Arguments),
		func(swap secrets.Swap) bool { return c.request.Config[swap.Key] != nil })
	c.hideLoaded(append(found, plain...))
	c.config.baseURLs = append(slices.Clip(c.config.baseURLs), respelledBaseURLs(keys, values)...)
	c.attach(c.worker)
}

// notInNearbyFiles drops the keys that load_dotenv() would find in a .env between a tool's file and the toolkit's root.
func notInNearbyFiles(keys []spec.ConfigKey, root, file string) []spec.ConfigKey {
	for folder := path.Dir(file); len(keys) > 0 && folder != path.Dir(folder); folder = path.Dir(folder) {
		values := dotenv.ReadValid(filepath.Join(root, folder, ".env"))
		keys = slices.DeleteFunc(keys,
			func(key spec.ConfigKey) bool { return values[key.Name] != "" || givenAs(key, values) != "" })
	}
	return keys
}

// hideLoaded changes a copy of the config, which other calls may share.
func (c *call) hideLoaded(found []secrets.Swap) {
	own := *c.config
	for _, secret := range found {
		if set := c.request.Config[secret.Key]; set == nil || *set != secret.Real {
			c.loadedSecrets = c.loadedSecrets.With(secret)
			own.swaps = own.swaps.With(secret)
			if !secret.Plain {
				own.mask = own.mask.With(secrets.NewMask(secret.Real)...)
			}
		}
	}
	c.config = &own
}
