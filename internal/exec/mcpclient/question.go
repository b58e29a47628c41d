package mcpclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/schematext"
	"toolkit/internal/data/secrets"
	"toolkit/internal/tool/toolargs"
	"toolkit/spec"
)

// Question is a form that a server wants the user to fill in during a call. MCP calls that elicitation.
type Question struct {
	Message string
	Fields  []Field
}

// Field is one part of a question.
type Field struct {
	spec.Param
	// Choices are the values that it can take, if they are listed. Titles has the names of those that have one.
	Choices []string
	Titles  map[string]string
}

// The ways to answer a question.
const (
	Accept  = "accept"
	Decline = "decline"
	Cancel  = "cancel"
)

// Answer has values only if its action is Accept.
type Answer struct {
	Action string
	Values map[string]any
}

// Asker puts a question to the user. It must return once ctx has ended.
type Asker func(ctx context.Context, question Question) Answer

// Parse reads a value as a tool's flag would be read. For a list, that is JSON or one item.
func (f Field) Parse(text string) (any, error) {
	value, fits := toolargs.ParseValue(f.Schema, text)
	if !fits {
		return nil, fmt.Errorf("%s must be %s", f.Name, schematext.Expected(f.Schema))
	}
	if problem := toolargs.Problem(&spec.Tool{}, f.Param, value); problem != "" {
		return nil, errors.New(problem)
	}
	// The SDK checks the answer again, and would take a json.Number for text.
	if number, isNumber := value.(json.Number); isNumber {
		return number.Int64()
	}
	return value, nil
}

// Default gives the server's own suggestion as it would be typed, unless that is missing or does not fit.
func (f Field) Default() (text string, isGiven bool) {
	value := f.Schema.Get("default")
	text, isText := value.(string)
	if !isText {
		text = string(jsondata.Encode(value))
	}
	if _, err := f.Parse(text); value == nil || err != nil {
		return "", false
	}
	return text, true
}

// questionOf puts the required fields first. The SDK has lost the order of the others.
func questionOf(params *mcp.ElicitParams, mask secrets.Swaps) Question {
	decoded, _ := jsondata.Decode(jsondata.Encode(params.RequestedSchema))
	schema, question := objectOf(decoded), Question{Message: mask.Text(params.Message)}
	required := listOf(schema.Get("required"))
	for _, property := range objectOf(schema.Get("properties")) {
		field := Field{Titles: map[string]string{}}
		field.Name, field.Schema = property.Key, objectOf(property.Value)
		field.Required = slices.Contains(required, any(field.Name))
		field.findChoices(field.Schema)
		field.findChoices(objectOf(field.Schema.Get("items")))
		question.Fields = append(question.Fields, field)
	}
	place := func(field Field) int {
		if field.Required {
			return slices.Index(required, any(field.Name))
		}
		return len(required)
	}
	slices.SortStableFunc(question.Fields, func(a, b Field) int { return place(a) - place(b) })
	return question
}

func (f *Field) findChoices(schema spec.Object) {
	titles := listOf(schema.Get("enumNames"))
	for i, value := range schematext.Enum(schema) {
		f.Choices = append(f.Choices, fmt.Sprint(value))
		if i < len(titles) {
			f.Titles[fmt.Sprint(value)] = fmt.Sprint(titles[i])
		}
	}
	for _, member := range slices.Concat(listOf(schema.Get("oneOf")), listOf(schema.Get("anyOf"))) {
		if value, isChoice := objectOf(member).Get("const").(string); isChoice {
			f.Choices, f.Titles[value] = append(f.Choices, value), objectOf(member).Text("title")
		}
	}
}

// interview passes a server's questions to the user, one at a time, and only during a call.
type interview struct {
	mutex sync.Mutex
	// ask is nil between calls.
	ask func(ctx context.Context, params *mcp.ElicitParams) Answer
}

// begin gives a call its context. The time that the user takes does not count, and the limit starts anew after it.
func (i *interview) begin(
	ctx context.Context, limit time.Duration, ask Asker, mask secrets.Swaps,
) (call context.Context, end func()) {
	call, stop := context.WithCancelCause(ctx)
	timer := time.AfterFunc(limit, func() { stop(context.DeadlineExceeded) })
	i.mutex.Lock()
	defer i.mutex.Unlock()
	i.ask = func(ctx context.Context, params *mcp.ElicitParams) Answer {
		if call.Err() != nil {
			return Answer{Action: Cancel}
		}
		timer.Stop()
		defer timer.Reset(limit)
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(call, cancel)()
		return ask(ctx, questionOf(params, mask))
	}
	return call, func() {
		stop(nil)
		i.mutex.Lock()
		defer i.mutex.Unlock()
		timer.Stop()
		i.ask = nil
	}
}

func (i *interview) handle(ctx context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
	if request.Params.URL != "" {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "this client takes only forms, and no URL"}
	}
	i.mutex.Lock()
	defer i.mutex.Unlock()
	if i.ask == nil {
		return &mcp.ElicitResult{Action: Cancel}, nil
	}
	answer := i.ask(ctx, request.Params)
	return &mcp.ElicitResult{Action: answer.Action, Content: answer.Values}, nil
}
