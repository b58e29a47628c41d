package runner

import (
	"context"
	"time"

	"toolkit/runner/internal/worker"
)

// modelName is "" unless a real model stands behind the tool's llm.
func (c *call) modelName() string {
	model := c.request.Model
	if model != nil && c.options.Live && (!model.AfterScript || c.inject().Get("llm") == nil) {
		return model.Name
	}
	return ""
}

// chat asks the model on the tool's behalf, so that the key never enters the worker.
func (c *call) chat(ctx context.Context, e *worker.Event, deadline time.Time) worker.ChatAnswer {
	if c.modelName() == "" {
		return worker.ChatAnswer{Failure: "there is no model"}
	}
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	text, err := c.request.Model.Chat(ctx, c.config.mask.JSON(e.Messages))
	if err != nil {
		c.note("the tool's llm failed: " + err.Error())
		return worker.ChatAnswer{Failure: err.Error()}
	}
	c.note("the tool's llm was the model " + c.request.Model.Name)
	return worker.ChatAnswer{Text: text}
}
