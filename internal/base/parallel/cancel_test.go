package parallel

import (
	"context"
	"errors"
	"testing"
)

func TestASignalEndsTheWait(t *testing.T) {
	ctx, signal := context.WithCancel(t.Context())
	_, err := UnlessCancelled(ctx, func() bool {
		signal()
		<-t.Context().Done()
		return true
	})
	if !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
