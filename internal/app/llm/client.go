package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/sashabaranov/go-openai"

	"toolkit/internal/base/bounded"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/words"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/secrets"
	"toolkit/internal/exec"
)

// Tokens is the usage that the endpoint reports, or zero if it reports none.
type Tokens struct {
	Prompt     int `json:"prompt"`
	Completion int `json:"completion"`
	Total      int `json:"total"`
}

// Add adds the usage of another answer.
func (t *Tokens) Add(more Tokens) {
	t.Prompt += more.Prompt
	t.Completion += more.Completion
	t.Total += more.Total
}

// Client asks one model. Nothing that it returns holds the key.
type Client struct {
	Endpoint
	// Used is the sum over all its answers.
	Used Tokens

	timeout time.Duration
	mask    secrets.Swaps
	api     *openai.Client
}

// Reply is a model's turn.
type Reply struct {
	openai.ChatCompletionMessage
	// CutShort says why the answer was cut short, or is "".
	CutShort string
	Tokens   Tokens
}

var cutReasons = map[openai.FinishReason]string{
	openai.FinishReasonLength:        "it ran into the limit on its length",
	openai.FinishReasonContentFilter: "the provider's content filter stopped it",
}

// Secret is the key if it should be masked in answers. It is "" for a word such as "not-needed", which local servers
// take as a key and a model may well write.
func (e Endpoint) Secret() string {
	if len(e.Key) < 16 && !strings.HasPrefix(e.Key, "sk-") && !strings.ContainsAny(e.Key, "0123456789") {
		return ""
	}
	return e.Key
}

// New makes a Client. The timeout is for one answer, and note is called with a message before each retry.
func New(endpoint Endpoint, timeout time.Duration, note func(string)) *Client {
	config := openai.DefaultConfig(endpoint.Key)
	address, query, _ := strings.Cut(endpoint.URL, "?")
	config.BaseURL = trimURL(address)
	config.HTTPClient = newHTTPClient(query, timeout, note)
	return &Client{
		Endpoint: endpoint, timeout: timeout, mask: secrets.NewMask(endpoint.Key), api: openai.NewClientWithConfig(config),
	}
}

// Ask sends a conversation, and returns the model's next turn.
func (c *Client) Ask(ctx context.Context, messages []openai.ChatCompletionMessage, tools []openai.Tool) (Reply, error) {
	request := openai.ChatCompletionRequest{Model: c.Model, Messages: messages, Tools: tools}
	response, err := c.api.CreateChatCompletion(ctx, request)
	if err == nil && len(response.Choices) == 0 {
		err = errors.New("it has no choices")
	}
	if err != nil {
		return Reply{}, cmp.Or(ctx.Err(), c.explain(err))
	}
	usage, choice := response.Usage, response.Choices[0]
	total := max(usage.TotalTokens, usage.PromptTokens+usage.CompletionTokens)
	reply := Reply{
		CutShort: cutReasons[choice.FinishReason], Tokens: Tokens{usage.PromptTokens, usage.CompletionTokens, total},
	}
	c.Used.Add(reply.Tokens)

	mask := secrets.NewMask(c.Secret())
	reply.Role = openai.ChatMessageRoleAssistant
	reply.Content = mask.Text(textOf(choice.Message))
	// Some servers demand their reasoning back with the calls that it led to.
	reply.ReasoningContent = choice.Message.ReasoningContent
	calls := choice.Message.ToolCalls
	if legacy := choice.Message.FunctionCall; legacy != nil && len(calls) == 0 {
		calls = []openai.ToolCall{{Function: *legacy}}
	}
	values := 0
	for i, call := range calls {
		// Arguments come as text, so the count of the body has missed them.
		values += bounded.CountJSON(call.Function.Arguments)
		if values > MaxValues {
			return Reply{}, c.explain(errTooLarge)
		}
		id := cmp.Or(call.ID, fmt.Sprintf("call_%d_%d", len(messages), i))
		name := cmp.Or(call.Function.Name, "unnamed")
		function := openai.FunctionCall{Name: mask.Text(name), Arguments: mask.Text(call.Function.Arguments)}
		reply.ToolCalls = append(reply.ToolCalls, openai.ToolCall{ID: id, Type: openai.ToolTypeFunction, Function: function})
	}
	return reply, nil
}

func textOf(message openai.ChatCompletionMessage) string {
	texts := []string{cmp.Or(message.Content, message.Refusal)}
	for _, part := range message.MultiContent {
		texts = append(texts, part.Text)
	}
	return strings.Join(texts, "")
}

// ForTools offers this model to tools that ask their framework's llm. The worker never gets the key.
func (c *Client) ForTools() *exec.Model {
	return &exec.Model{Name: c.Model, Chat: func(ctx context.Context, written json.RawMessage) (string, error) {
		var messages []openai.ChatCompletionMessage
		if json.Unmarshal(written, &messages) != nil {
			return "", errors.New(`the messages must be a list of {"role": ..., "content": ...}`)
		}
		reply, err := c.Ask(ctx, messages, nil)
		if errors.Is(err, context.DeadlineExceeded) {
			return "", errors.New("the model did not answer within the tool's time; allow more with --timeout")
		}
		return reply.Content, err
	}}
}

// explain turns a failed request into a message that says what to do next.
func (c *Client) explain(err error) error {
	status, reason := 0, ""
	if refusal, ok := errors.AsType[*openai.RequestError](err); ok {
		status, reason = refusal.HTTPStatusCode, reasonIn(refusal.Body)
	} else if refusal, ok := errors.AsType[*openai.APIError](err); ok {
		status, reason = refusal.HTTPStatusCode, refusal.Message
	}
	var advice string
	kind, cause := fault.Environment, fmt.Sprintf("answered %d %s", status, http.StatusText(status))
	if status == statusUnstated {
		cause = "answered with an error"
	}
	reason = words.OneLine(c.mask.Text(reason))
	if reason != "" {
		cause += fmt.Sprintf(": %.500s", reason)
	}
	const checkURL = "Check --base-url; it usually ends in /v1."
	network, isNetwork := errors.AsType[net.Error](err)
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		kind = fault.Config
		advice = "Check the key."
		if c.Key == "" {
			advice = "No key was sent. Set " + KeyVariable + ", and give the address with --base-url."
		}
	case status == http.StatusNotFound:
		kind = fault.Config
		advice = fmt.Sprintf("Check that it has the model %q. %s", c.Model, checkURL)
	case status == http.StatusTooManyRequests:
		advice = "Try again later, or check the account's quota."
	case status >= statusUnstated:
		advice = "See the server's log, or try later."
	case status >= http.StatusBadRequest:
		advice = "If that is about a tool, see: toolkit lint. The model must also support tool calls."
	case status != 0:
		advice = "A redirect is not followed, since the key would go with it. Give --base-url the new address."
	case errors.Is(err, errTooLarge):
		cause = fmt.Sprintf("gave an answer of %v", errTooLarge)
		advice = "Limit the length of its answers on the server. " + checkURL
	case isNetwork && network.Timeout():
		kind = fault.Timeout
		cause = fmt.Sprintf("gave no answer within %s", c.timeout)
		advice = "Allow more time with --timeout."
	case isNetwork:
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			err = wrapped.Err
		}
		cause = fmt.Sprintf("cannot be reached: %v", err)
		advice = "Check --base-url, and that the server is running."
	default:
		cause = fmt.Sprintf("gave an answer that is not a chat completion: %.200s", c.mask.Text(err.Error()))
		advice = checkURL
	}
	return fault.New(kind, "the model at %s %s\n%s", c.Endpoint, cause, advice)
}

// reasonIn extracts the message from an error body that is not in OpenAI's form. It is "" for an HTML page.
func reasonIn(body []byte) string {
	var fields struct{ Error, Detail, Message any }
	_ = json.Unmarshal(body, &fields) // A body that is not JSON leaves them nil.
	reason := cmp.Or(fields.Error, fields.Detail, fields.Message)
	switch text, isText := reason.(string); {
	case isText:
		return text
	case reason != nil:
		return string(jsondata.Encode(reason))
	case strings.HasPrefix(strings.TrimSpace(string(body)), "<"):
		return ""
	}
	return string(body)
}
