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

// sender adds what the library lacks: retries, and a query in the base URL, as Azure has.
type sender struct {
	client *retryablehttp.Client
	query  string
}

func newSender(query string, timeout time.Duration, note func(string)) sender {
	client := retryablehttp.NewClient()
	client.Logger = nil
	client.RetryMax = retries
	client.RetryWaitMin = firstPause
	client.ErrorHandler = retryablehttp.PassthroughErrorHandler
	client.HTTPClient.Timeout = timeout
	client.HTTPClient.Transport = lenientTransport{client.HTTPClient.Transport}
	client.HTTPClient.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	client.CheckRetry = func(ctx context.Context, response *http.Response, err error) (bool, error) {
		_, isTooLarge := errors.AsType[*http.MaxBytesError](err)
		retryAfter := retryablehttp.DefaultBackoff(0, 0, 0, response)
		if isTooLarge || errors.Is(err, syscall.ECONNREFUSED) || retryAfter > longestPause {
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
	return sender{client, query}
}

func (s sender) Do(request *http.Request) (*http.Response, error) {
	request.URL.RawQuery = s.query
	repeatable, err := retryablehttp.FromRequest(request)
	if err != nil {
		return nil, err
	}
	response, err := s.client.Do(repeatable)
	// The library would take a redirect for an answer.
	if err == nil && response.StatusCode/100 == 3 {
		return nil, errors.Join(&openai.RequestError{HTTPStatusCode: response.StatusCode}, response.Body.Close())
	}
	return response, err
}
