package mcpserve

import (
	"regexp"

	"toolkit/internal/app/offer"
	"toolkit/internal/base/fault"
)

// IsStopped reports whether a reload has ended the old server, and could not start a new one.
func (s *Server) IsStopped() bool { return s.isStopped }

// reloadOwnServer keeps the old server until the new code is imported, and ends it before the new lifespan begins.
func (s *Server) reloadOwnServer(options Options, offers []*offer.Offer) error {
	if why := whyNotOneServer(offers); why != "" {
		return fault.New(fault.Usage, "%s now\nStart toolkit serve again.", why)
	}
	isPaused := false
	pause := func() {
		isPaused, s.isStopped = true, true
		s.proxy.Pause()
	}
	source, first, err := startOwnServer(s.ctx, options, offers, pause)
	if err != nil && !isPaused && s.ctx.Err() == nil && mayBeHeldByOldServer(err) {
		pause()
		source, first, err = startOwnServer(s.ctx, options, offers, nil)
	}
	if err != nil {
		s.proxy.Resume()
		return err
	}
	s.isStopped = false
	s.proxy.Reload(source, first)
	return nil
}

// mayBeHeldByOldServer is for an import that takes a lock or a port. Each database has an exception of its own for
// that, so only the words can tell.
func mayBeHeldByOldServer(err error) bool {
	held := regexp.MustCompile(`(?i)\block(ed)?\b|already (in use|running|accessed)|BlockingIOError|FileExistsError`)
	return fault.Of(err).Kind == fault.Timeout || held.MatchString(err.Error())
}
