package llm

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"strconv"

	"github.com/sashabaranov/go-openai"

	"toolkit/internal/base/bounded"
	"toolkit/internal/data/jsondata"
	"toolkit/spec"
)

const (
	maxAnswer = 32 << 20
	// MaxValues is for one reply. It is low, since the OpenAI library takes hundreds of bytes for each {} in a list.
	MaxValues = 250_000
	// statusUnstated is the status that we give an error that came with 200 and names no status itself.
	statusUnstated = 499
)

var errTooLarge = fmt.Errorf("more than the limit of %d MB or %d values", maxAnswer>>20, MaxValues)

// lenientTransport puts the answers of servers that are only nearly compatible into the API's form.
type lenientTransport struct {
	next http.RoundTripper
	// query is that of the base URL, as Azure has. The OpenAI library cannot send one.
	query string
}

func (l lenientTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.URL.RawQuery = l.query
	response, err := l.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	// A redirect becomes an error, so that it is never followed with the key.
	if response.StatusCode/100 == 3 {
		return nil, errors.Join(&openai.RequestError{HTTPStatusCode: response.StatusCode}, response.Body.Close())
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer+1))
	if err = errors.Join(err, response.Body.Close()); err != nil {
		return nil, err
	}
	if len(body) > maxAnswer || bounded.CheckJSON(body, MaxValues) != nil {
		return nil, errTooLarge
	}
	// The retry library reads only whole seconds.
	if seconds, err := strconv.ParseFloat(response.Header.Get("Retry-After"), 64); err == nil {
		response.Header.Set("Retry-After", fmt.Sprintf("%.0f", math.Ceil(min(seconds, 1e6))))
	}
	decoded, _ := jsondata.Decode(body)
	answer, _ := decoded.(spec.Object)
	if failure := failureIn(answer); failure != nil && response.StatusCode == http.StatusOK {
		details, _ := failure.(spec.Object)
		response.StatusCode, _ = strconv.Atoi(fmt.Sprint(details.Get("code")))
		if response.StatusCode < 400 || response.StatusCode > 599 {
			response.StatusCode = statusUnstated
		}
		body = jsondata.Encode(spec.Object{{Key: "error", Value: failure}})
	} else if answer.Get("choices") != nil {
		needed := spec.Object{{Key: "choices", Value: answer.Get("choices")}, {Key: "usage", Value: answer.Get("usage")}}
		body = jsondata.Encode(normalise("", needed))
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	response.ContentLength = int64(len(body))
	return response, nil
}

// failureIn finds the error that a gateway reports instead of choices, or inside the first choice.
func failureIn(answer spec.Object) any {
	if choices, _ := answer.Get("choices").([]any); len(choices) > 0 {
		answer, _ = choices[0].(spec.Object)
	}
	return answer.Get("error")
}

// normalise converts each value to the type that OpenAI's API has under its key.
func normalise(key string, value any) any {
	list, isList := value.([]any)
	_, isText := value.(string)
	switch {
	case value == nil, key == "logprobs", key == "tool_calls" && !isList:
		return nil
	case (key == "arguments" || key == "id") && !isText:
		return string(jsondata.Encode(value))
	case key == "prompt_tokens", key == "completion_tokens", key == "total_tokens":
		count, _ := strconv.ParseFloat(fmt.Sprint(value), 64)
		return int64(count)
	}
	for i := range list {
		list[i] = normalise("", list[i])
	}
	object, _ := value.(spec.Object)
	for i, member := range object {
		object[i].Value = normalise(member.Key, member.Value)
	}
	return value
}
