package cmd

import (
	"errors"
	"os"
	"strings"
	"time"

	"toolkit/internal/app/llm"
	"toolkit/internal/data/secrets"
	"toolkit/internal/exec"
	"toolkit/runner"
)

// replyLimit allows for a local model that must first be loaded.
const replyLimit = 2 * time.Minute

// modelForEval also takes the key out of the environment, which live tools inherit.
func (a *app) modelForEval(options *evalOptions, hasTimeout bool) (*llm.Client, error) {
	endpoint, err := llm.Resolve(options.endpoint, os.DirFS(options.Root))
	if err != nil {
		return nil, err
	}
	a.noteAll(endpoint.Notes)
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if name == llm.KeyVariable || !secrets.IsShort(endpoint.Key) && strings.TrimPrefix(value, "Bearer ") == endpoint.Key {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	limit := replyLimit
	if hasTimeout {
		limit = options.Timeout
	}
	return llm.New(endpoint, limit, func(note string) { a.note("%s", note) }), err
}

// modelForRun is nil unless the run is live and an endpoint is set up. A recording could not replay its replies.
func (a *app) modelForRun(options runner.Options) *exec.Model {
	if !options.Live || options.Record {
		return nil
	}
	endpoint, err := llm.Resolve(llm.Endpoint{}, os.DirFS(options.Root))
	if err != nil {
		return nil
	}
	model := llm.New(endpoint, options.Timeout, func(note string) { a.note("%s", note) }).ForTools()
	model.AfterScript = true
	return model
}
