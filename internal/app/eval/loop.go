package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/sashabaranov/go-openai"

	"toolkit/internal/app/llm"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/words"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/exec"
	"toolkit/internal/framework/catalog"
)

// maxCalls is the most that run of those in one reply.
const maxCalls = 32

// Transcript is what came of one prompt.
type Transcript struct {
	Model string `json:"model"`
	Steps []Step `json:"steps"`
	// Finished is set if the model came to an Answer.
	Finished bool       `json:"finished"`
	Answer   string     `json:"answer"`
	Tokens   llm.Tokens `json:"tokens"`
	// Error is why it did not.
	Error *fault.Error `json:"error"`
}

// Step is a reply of the model that is not its answer.
type Step struct {
	Text  string `json:"text"`
	Calls []Call `json:"calls"`
	// Problem says why the reply could not be used, or is "".
	Problem string `json:"problem,omitempty"`
}

// Call is one that the model asked for.
type Call struct {
	Tool string `json:"tool"`
	// Arguments are as the model wrote them: JSON, or else a text.
	Arguments any           `json:"arguments"`
	OK        bool          `json:"ok"`
	ModelSees string        `json:"model_sees"`
	Error     *exec.Failure `json:"error"`
}

// Watcher is told of a step before its calls run, and of each call after it has.
type Watcher interface {
	Began(number int, step Step)
	Called(Call)
}

// Run lets the model call tools until it answers, for at most so many replies.
func (a *Agent) Run(ctx context.Context, prompt string, steps int, watcher Watcher) *Transcript {
	transcript := &Transcript{Model: a.Model.Model, Steps: []Step{}}
	err := a.newConversation(prompt).run(ctx, steps, watcher, transcript)
	transcript.Tokens, transcript.Finished = a.Model.Used, err == nil
	if err != nil {
		transcript.Error = fault.Of(cmp.Or(ctx.Err(), err))
	}
	return transcript
}

func (c *conversation) run(ctx context.Context, steps int, watcher Watcher, transcript *Transcript) error {
	for number := 1; number <= steps; number++ {
		t, err := c.next(ctx)
		if err != nil {
			return err
		} else if len(t.requests) == 0 && t.problem == "" {
			transcript.Answer = t.text
			return nil
		}
		transcript.Steps = append(transcript.Steps, Step{Text: t.text, Calls: []Call{}, Problem: t.problem})
		step := &transcript.Steps[number-1]
		watcher.Began(number, *step)
		if t.problem != "" {
			c.say(openai.ChatMessageRoleUser, "Error: "+t.problem+". Try again.")
		}
		for i, r := range t.requests {
			call, err := c.call(ctx, r, i)
			if err != nil {
				call.Error = exec.ResultOf(err).Error
				step.Calls = append(step.Calls, call)
				return err
			}
			step.Calls = append(step.Calls, call)
			watcher.Called(call)
			c.answer(r, call.ModelSees)
		}
	}
	return fault.New(fault.Refused, "the model was still calling tools after %s\n"+
		"See above what kept it from answering, or allow more with --max-steps.", words.Count(steps, "step"))
}

// call gives an error only where no agent could go on.
func (c *conversation) call(ctx context.Context, r request, position int) (Call, error) {
	call := Call{Tool: r.name, Arguments: r.written}
	if r.malformed == "" {
		call.Arguments = json.RawMessage(jsondata.Encode(r.arguments))
	}
	if mistake := c.modelsMistake(r, position); mistake != "" {
		call.ModelSees, call.Error = "Error: "+mistake, &exec.Failure{Kind: string(fault.Usage), Message: mistake}
		return call, nil
	}
	result, err := c.executor.Call(ctx, c.toolRequest(r.offer.Tool, r.arguments))
	if err != nil {
		return call, err
	}
	for _, note := range exec.AllNotes(result) {
		c.Note(note)
	}
	call.OK, call.ModelSees, call.Error = result.OK, result.ModelSees, result.Error
	if result.OK || result.ModelSees != "" && result.Evidence.Built && !isLocalProblem(result) {
		return call, nil
	}
	if kind := fault.Kind(result.Error.Kind); isLocalProblem(result) || kind == fault.Exception && !result.Evidence.Built {
		return call, fault.New(kind, "%s cannot run: %s", r.offer.Tool.Name, result.Error.Message)
	}
	// The framework has no words for this, or would have ended there.
	cause, _, _ := strings.Cut(result.Error.Message, "\n")
	call.ModelSees = "Error: " + strings.TrimSuffix(cause, "; it was stuck here:")
	return call, nil
}

// isLocalProblem recognises the failures that are this machine's, and that a real agent would not meet.
func isLocalProblem(result *exec.Result) bool {
	kind := fault.Kind(result.Error.Kind)
	return kind == fault.Environment || kind == fault.Config || kind == fault.Manifest
}

func (c *conversation) modelsMistake(r request, position int) string {
	switch {
	case position >= maxCalls:
		return fmt.Sprintf("at most %d calls are made for one reply, so this one was not", maxCalls)
	case r.offer == nil:
		var names []string
		for _, o := range c.offers {
			names = append(names, o.Name)
		}
		return fmt.Sprintf("there is no tool %.100q; the tools are: %s", r.name, strings.Join(names, ", "))
	case r.malformed != "":
		return fmt.Sprintf("the arguments for %s %s", r.name, r.malformed)
	case c.Server != nil || catalog.Of(r.offer.Tool).Hosted:
		return "" // Its server or framework judges them.
	}
	return schemaProblem(r)
}

// schemaProblem says how a call's arguments break its tool's schema, or is "".
func schemaProblem(r request) string {
	problems := r.offer.Problems(r.arguments)
	if len(problems) == 0 {
		return ""
	}
	return fmt.Sprintf("invalid arguments for %s: %s", r.name, strings.Join(problems, "; "))
}
