package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"syscall"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	"github.com/sashabaranov/go-openai"
)

const (
	retries    = 3
	firstPause = 500 * time.Millisecond
	// longestPause is the longest Retry-After that is waited for.
	longestPause = 2 * time.Minute
)

// newHTTPClient adds the retries that the OpenAI library lacks.
func newHTTPClient(query string, timeout time.Duration, note func(string)) *http.Client {
	client := retryablehttp.NewClient()
	client.Logger = nil
	client.RetryMax = retries
	client.RetryWaitMin = firstPause
	client.ErrorHandler = retryablehttp.PassthroughErrorHandler
	client.HTTPClient.Timeout = timeout
	client.HTTPClient.Transport = lenientTransport{client.HTTPClient.Transport, query}
	client.CheckRetry = func(ctx context.Context, response *http.Response, err error) (bool, error) {
		isTooLarge := errors.Is(err, errTooLarge)
		_, isRedirect := errors.AsType[*openai.RequestError](err)
		retryAfter := retryablehttp.DefaultBackoff(0, 0, 0, response)
		if isTooLarge || isRedirect || errors.Is(err, syscall.ECONNREFUSED) || retryAfter > longestPause {
			return false, nil
		}
		return retryablehttp.DefaultRetryPolicy(ctx, response, err)
	}
	client.Backoff = func(least, most time.Duration, attempt int, response *http.Response) time.Duration {
		pause := retryablehttp.DefaultBackoff(least, most, attempt, response)
		what := "gave no answer"
		if response != nil {
			what = fmt.Sprintf("answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
		}
		note(fmt.Sprintf("the model %s; trying again in %s", what, pause.Round(100*time.Millisecond)))
		return pause
	}
	return client.StandardClient()
}
