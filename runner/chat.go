package runner

import (
	"context"
	"slices"
	"time"
)

// modelName is "" unless a real model stands behind the tool's llm.
func (c *call) modelName() string {
	if model := c.plan.Model; model != nil && c.options.Live && (!model.AfterScript || c.inject.Get("llm") == nil) {
		return model.Name
	}
	return ""
}

// chat asks the model on the tool's behalf, so that the key never enters the worker.
func (c *call) chat(ctx context.Context, e event, deadline time.Time) chatAnswer {
	if c.modelName() == "" {
		return chatAnswer{Type: "answer", Failure: "there is no model"}
	}
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	answer, note := chatAnswer{Type: "answer"}, "the tool's llm was the model "+c.plan.Model.Name
	text, err := c.plan.Model.Chat(ctx, c.config.mask.JSON(e.Messages))
	answer.Text = text
	if err != nil {
		answer.Failure, note = err.Error(), "the tool's llm failed: "+err.Error()
	}
	if !slices.Contains(c.result.Notes, note) {
		c.result.Notes = append(c.result.Notes, note)
	}
	return answer
}
