package llm

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"strconv"

	"toolkit/internal/data/jsondata"
	"toolkit/spec"
)

const (
	maxAnswer = 32 << 20
	// statusUnstated is for a failure that came with 200, and has no code of its own. No server uses it.
	statusUnstated = 499
)

// lenient puts the answers of servers that are only nearly compatible into the API's form.
type lenient struct{ http.RoundTripper }

func (l lenient) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := l.RoundTripper.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxAnswer))
	if err = errors.Join(err, response.Body.Close()); err != nil {
		return nil, err
	}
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
		body = jsondata.Encode(conform("",
			spec.Object{{Key: "choices", Value: answer.Get("choices")}, {Key: "usage", Value: answer.Get("usage")}}))
	}
	response.Body, response.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	return response, nil
}

// failureIn finds what a gateway reports in the place of a choice, or in one.
func failureIn(answer spec.Object) any {
	if choices, _ := answer.Get("choices").([]any); len(choices) > 0 {
		answer, _ = choices[0].(spec.Object)
	}
	return answer.Get("error")
}

// conform gives each value the type that the API has under its key.
func conform(key string, value any) any {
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
		list[i] = conform("", list[i])
	}
	object, _ := value.(spec.Object)
	for i, member := range object {
		object[i].Value = conform(member.Key, member.Value)
	}
	return value
}
