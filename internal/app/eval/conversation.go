package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/sashabaranov/go-openai"

	"toolkit/internal/app/llm"
	"toolkit/internal/app/offer"
	"toolkit/internal/base/bounded"
	"toolkit/internal/base/words"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/framework"
	"toolkit/internal/tool/toolargs"
)

type message = openai.ChatCompletionMessage

// conversation is one prompt and what follows from it.
type conversation struct {
	*Agent
	messages []message
}

// turn is a reply, taken apart.
type turn struct {
	text     string
	requests []request
	// problem says why it is neither an answer nor a choice of tools, or is "".
	problem string
	tokens  llm.Tokens
}

// request is a call that the model asks for.
type request struct {
	// id is "" for one that was written out in the text.
	id, name, written string
	// offer is nil for a tool that the model made up, and arguments for those that are malformed.
	offer     *offer.Offer
	arguments map[string]any
	malformed string
}

const (
	finish = "finish"
	// maxBytesInToken is twice what is usual. Local servers drop tools without a word, and only their count shows it.
	maxBytesInToken = 10
)

const promptedRules = `You reach the user's goal by using tools, one in each reply. You cannot ask the user anything.

TOOLS:
%s
Reply with one JSON object and nothing else:
{"thoughts": {"text": "why you choose this tool"}, "tool": {"name": "the tool's name", "args": {}}}`

func (a *Agent) newConversation(prompt string) *conversation {
	c, system := &conversation{Agent: a}, a.System
	if a.prompted {
		var list strings.Builder
		for i, o := range a.offers {
			fmt.Fprintf(&list, "%d%s\n", i+1, strings.TrimPrefix(o.Sent.Prompt, "1"))
		}
		fmt.Fprintf(&list, "%d. %q: end the task, and answer the user. "+
			"Choose it at once if no other tool is needed, args: \"response\": \"your answer\"\n", len(a.offers)+1, finish)
		system = strings.TrimSpace(system + "\n\n" + fmt.Sprintf(promptedRules, &list))
	}
	if system != "" {
		c.say(openai.ChatMessageRoleSystem, system)
	}
	c.say(openai.ChatMessageRoleUser, prompt)
	return c
}

func (c *conversation) say(role, text string) {
	c.messages = append(c.messages, message{Role: role, Content: text})
}

func (a *Agent) functions() (tools []openai.Tool) {
	for i := 0; !a.prompted && i < len(a.offers); i++ {
		sent := a.offers[i].Sent
		if sent.Schema == nil {
			sent.Schema, sent.Strict = framework.NoParameters(), false
		}
		tools = append(tools, openai.Tool{Type: openai.ToolTypeFunction, Function: &openai.FunctionDefinition{
			Name: a.offers[i].Name, Description: sent.Description, Strict: sent.Strict,
			Parameters: json.RawMessage(jsondata.Encode(sent.Schema)),
		}})
	}
	return tools
}

// next asks the model for its turn.
func (c *conversation) next(ctx context.Context) (turn, error) {
	functions := c.functions()
	reply, err := c.Model.Ask(ctx, c.messages, functions)
	if err != nil {
		return turn{}, err
	}
	counted := reply.Tokens.Prompt
	if len(reply.ToolCalls) == 0 && counted > 0 && counted*maxBytesInToken < len(jsondata.Encode(functions)) {
		c.Note("the server counted too few tokens for the tools to have been in the prompt; check that the model's chat " +
			"template supports tools, and that its context holds them")
	}
	t := turn{text: strings.TrimSpace(reply.Content), tokens: reply.Tokens}
	for i, call := range reply.ToolCalls {
		r := c.parseRequest(call.ID, call.Function.Name, call.Function.Arguments)
		t.requests = append(t.requests, r)
		// Some servers refuse a history with arguments that do not parse.
		if r.malformed != "" || strings.TrimSpace(r.written) == "" {
			reply.ToolCalls[i].Function.Arguments = "{}"
		}
	}
	switch {
	case len(t.requests) > 0:
	case t.text == "":
		t.problem, reply.Content = "the reply is empty", " "
	case c.prompted:
		c.readPromptedReply(&t)
	}
	if reply.CutShort != "" && t.problem != "" {
		t.problem += "; " + reply.CutShort
	} else if reply.CutShort != "" {
		c.Note("a reply is not whole: " + reply.CutShort)
	}
	c.messages = append(c.messages, reply.ChatCompletionMessage)
	return t, nil
}

func (a *Agent) parseRequest(id, name, written string) request {
	r := request{id: id, name: name, written: written, offer: a.find(name)}
	if bounded.CountJSON(written) > llm.MaxValues {
		r.malformed = fmt.Sprintf("have more than the limit of %d values; send less", llm.MaxValues)
		return r
	}
	decoded, err := toolargs.DecodeJSON(cmp.Or(strings.TrimSpace(written), "{}"))
	r.arguments, _ = decoded.(map[string]any)
	if err != nil {
		r.malformed = fmt.Sprintf("are not JSON: %.200s", written)
	} else if decoded == nil {
		r.arguments = map[string]any{}
	} else if r.arguments == nil {
		r.malformed = fmt.Sprintf("are not a JSON object: %.200s", written)
	}
	return r
}

// promptedReply is the JSON that promptedRules asks for.
type promptedReply struct {
	Thoughts *json.RawMessage
	Tool     *struct {
		Name string
		Args json.RawMessage
	}
}

// thoughtsText reads a text, or an object with one under "text". It builds nothing else, which could be of any size.
func (p promptedReply) thoughtsText() string {
	var thoughts struct{ Text string }
	if p.Thoughts != nil && json.Unmarshal(*p.Thoughts, &thoughts.Text) != nil {
		_ = json.Unmarshal(*p.Thoughts, &thoughts)
	}
	return thoughts.Text
}

// findPromptedReply looks past the reasoning, fence or prose that may come first.
func findPromptedReply(text string) (written promptedReply, found bool) {
	const maxBraces = 100
	if _, after, reasoned := strings.Cut(text, "</think>"); reasoned {
		text = after
	}
	for range maxBraces {
		start := strings.IndexByte(text, '{')
		if start < 0 {
			break
		}
		written = promptedReply{}
		if json.NewDecoder(strings.NewReader(text[start:])).Decode(&written) == nil &&
			(written.Tool != nil || written.Thoughts != nil) {
			return written, true
		}
		text = text[start+1:]
	}
	return written, false
}

// readPromptedReply leaves prose as the answer.
func (c *conversation) readPromptedReply(t *turn) {
	written, found := findPromptedReply(t.text)
	if !found {
		if strings.HasPrefix(strings.TrimLeft(t.text, "`json \n"), "{") || words.ContainsAny(t.text, `"tool"`, `'tool'`) {
			t.problem = "the reply is not in the format that the prompt asks for"
		}
		return
	}
	t.text = written.thoughtsText()
	if written.Tool == nil || written.Tool.Name == "" {
		return
	}
	r := c.parseRequest("", written.Tool.Name, string(written.Tool.Args))
	if !strings.EqualFold(strings.TrimSpace(r.name), finish) {
		t.requests = append(t.requests, r)
	} else if response := r.arguments["response"]; response != nil {
		t.text = fmt.Sprint(response)
	}
}

// answer tells the model what came of a request.
func (c *conversation) answer(r request, text string) {
	// The library would leave out an empty text, and the API demands one.
	text = cmp.Or(text, " ")
	if r.id == "" {
		c.say(openai.ChatMessageRoleUser, text)
	} else {
		c.messages = append(c.messages, message{Role: openai.ChatMessageRoleTool, ToolCallID: r.id, Content: text})
	}
}
