package runner

import (
	"context"

	"toolkit/internal/data/secrets"
	"toolkit/internal/exec"
	"toolkit/runner/internal/sandbox"
	"toolkit/runner/internal/worker"
)

// UseResident has later mocked calls forked from a process that keeps their libraries loaded after this program ends.
// That is this program again, started with resident.Arguments, and it must then call ServeResident.
func (s *Session) UseResident() { s.resident = true }

// ServeResident is the life of a resident worker.
func (*Session) ServeResident(ctx context.Context) error { return worker.ServeResident(ctx) }

// mayUseResident leaves out a plain function, which starts at once, and any call with a real secret in its config.
func (c *call) mayUseResident() bool {
	for key, value := range c.options.Set {
		isSecret := secrets.IsSecretKey(key) || secrets.IsCredential(key) || secrets.LooksRandom(value) ||
			secrets.IsServiceKey(value)
		if isSecret || value != secrets.InURLs(secrets.PasswordsInURLs(c.config.mask.Text(value))) {
			return false
		}
	}
	return c.framework.Hosted && !c.options.Live && sandbox.Supported().Network == nil
}

// repeatCold makes a call again, since its resident worker has failed in the middle of it.
func (s *Session) repeatCold(ctx context.Context, method string, request exec.Request) (*Result, error) {
	s.resident = false
	result, err := s.do(ctx, method, request)
	if err == nil {
		result.Notes = append(result.Notes, "the resident worker ended in the middle of the call, so it was made again")
	}
	return result, err
}
