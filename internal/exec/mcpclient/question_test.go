package mcpclient

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestTheTimeoutIsNotForTheUser(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var questions interview
		ask := func() string {
			answer, _ := questions.handle(t.Context(), &mcp.ElicitRequest{Params: &mcp.ElicitParams{}})
			return answer.Action
		}
		call, end := questions.begin(t.Context(), time.Second, func(context.Context, Question) Answer {
			time.Sleep(time.Hour)
			return Answer{Action: Accept}
		}, nil)
		if action := ask(); action != Accept || call.Err() != nil {
			t.Errorf("got %s, and the call has %v", action, call.Err())
		}
		<-call.Done()
		if !errors.Is(context.Cause(call), context.DeadlineExceeded) {
			t.Errorf("the call ended with %v", context.Cause(call))
		}
		end()
		if action := ask(); action != Cancel {
			t.Errorf("outside a call, got %s", action)
		}
	})
}
