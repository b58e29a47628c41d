package runner

import (
	"context"
	"errors"
	"testing"
)

func TestASignalEndsTheWaitForMasking(t *testing.T) {
	ctx, signal := context.WithCancel(t.Context())
	_, err := unlessInterrupted(ctx, func() *Result {
		signal()
		<-t.Context().Done()
		return nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
