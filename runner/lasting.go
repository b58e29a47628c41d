package runner

import (
	"cmp"
	"context"

	"toolkit/spec"
)

// callLasting makes a call on the worker that has the toolkit loaded. One that is cancelled, stuck or crashed takes its
// worker with it.
func (s *Session) callLasting(
	ctx context.Context, c *call, key string, start func(forks bool) (*worker, error),
) (_ *Result, err error) {
	c.worker = s.lasting[key]
	if c.worker != nil && c.worker.isStopped() {
		c.worker.idle = false
		s.dropLasting(key)
	}
	if s.lasting[key] == nil {
		if c.worker, err = start(false); err != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
		if s.lasting == nil {
			s.lasting = map[string]*worker{}
		}
		s.lasting[key], c.worker.prepared = c.worker, map[*spec.Tool]bool{}
	}
	c.worker.logs.direct(c.logsOutput(), c.config.mask)
	result, err := c.run(ctx)
	if !c.worker.idle {
		s.dropLasting(key)
	}
	return result, err
}

func (s *Session) dropLasting(key string) {
	s.lasting[key].close()
	delete(s.lasting, key)
}
