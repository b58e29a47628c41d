package mcpserve

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"toolkit/internal/app/offer"
	"toolkit/internal/base/fault"
	"toolkit/internal/exec"
	"toolkit/internal/framework/catalog"
	"toolkit/runner"
)

// hosted is a toolkit that is no one MCP server, as it was last read. We speak MCP for its tools.
type hosted struct {
	options  Options
	offers   []*offer.Offer
	results  map[*offer.Offer]*resultType
	executor exec.Executor
	// ctx ends every call when the server closes.
	ctx context.Context
	// warmed is closed once the first worker is warm. Waiting for it is quicker than starting another.
	warmed chan struct{}
	noted  sync.Map
	// calls are those under way, which a reload lets finish.
	calls sync.WaitGroup
}

// newHosted runs the author's code only for tools that cannot be described without it. The first worker warms in the
// background.
func newHosted(ctx context.Context, options Options, offers []*offer.Offer) (*hosted, error) {
	h := &hosted{
		options: options, results: map[*offer.Offer]*resultType{}, ctx: ctx, warmed: make(chan struct{}),
		executor: runner.NewPool(options.Tree.Toolkit, options.Options, options.Workers),
	}
	h.offers = h.resolve(offers)
	if len(h.offers) == 0 {
		h.executor.Close()
		return nil, cmp.Or(ctx.Err(),
			error(fault.New(fault.Exception, "no tool could be loaded, so there is nothing to serve\nSee: toolkit test")))
	}
	for _, o := range h.offers {
		// The server of an MCP tool may change its result, or keep a part of it back.
		if o.Tool.Framework != mcpFramework {
			h.results[o] = resultTypeOf(o)
		}
	}
	h.calls.Go(h.warm)
	return h, nil
}

func (h *hosted) close() {
	h.calls.Wait()
	h.executor.Close()
}

// resolve asks the framework for what reading left open, and leaves out a tool whose schema, or whose being offered,
// then stays in doubt.
func (h *hosted) resolve(offers []*offer.Offer) []*offer.Offer {
	offers = slices.DeleteFunc(offers, func(o *offer.Offer) bool {
		isInDoubt := catalog.NeedsRuntimeSchema(o.Source) || o.Source.Conditional
		if !isInDoubt && !catalog.NeedsDescribing(o.Source) {
			return false
		}
		err := o.Resolve(h.ctx, h.executor, exec.Request{})
		switch {
		case err == nil && slices.Contains(o.Tool.Unresolved, "name"):
			o.Name = ""
		case err == nil || h.ctx.Err() != nil:
		case isInDoubt:
			h.options.Warn("%s cannot be loaded, so it is left out: %v", o.Tool.Name, err)
		default:
			h.options.Warn("%s cannot be loaded: %v", o.Tool.Name, err)
		}
		return err != nil && isInDoubt
	})
	offer.GiveNames(offers, legalName)
	return offers
}

// warm loads each framework in the first worker.
func (h *hosted) warm() {
	defer close(h.warmed)
	seen := map[string]bool{}
	for _, o := range h.offers {
		if seen[o.Tool.Framework] {
			continue
		}
		seen[o.Tool.Framework] = true
		err := exec.ErrorOf(h.executor.Warm(h.ctx, exec.Request{Tool: o.Tool}))
		// Missing config has been reported already.
		if err != nil && h.ctx.Err() == nil && fault.Of(err).Kind != fault.Config {
			h.options.Warn("%v", err)
		}
	}
}

// renamings has a line for each tool that is not offered under its own name.
func (h *hosted) renamings() (changes []string) {
	for _, o := range h.offers {
		if o.Name != o.Tool.Name && !slices.Contains(o.Tool.Unresolved, "name") {
			changes = append(changes, fmt.Sprintf("%q is offered as %s", o.Tool.Name, o.Name))
		}
	}
	return changes
}
