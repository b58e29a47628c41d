package runner

import (
	"cmp"
	"path/filepath"

	"toolkit/internal/data/dotenv"
)

func readDotenv(options Options) (map[string]string, error) {
	path := cmp.Or(options.EnvFile, filepath.Join(options.Root, ".env"))
	if options.EnvFile == "" && dotenv.IsAbsent(path) {
		return map[string]string{}, nil
	}
	return dotenv.Read(path, cmp.Or(options.EnvFile, ".env"))
}
