package claudeagent

import (
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/lint"
)

// On the shape of an image: https://github.com/anthropics/claude-agent-sdk-python/pull/175
var Result = &lint.Rule{
	Name: "claude-agent-sdk-result", Severity: lint.Error,
	Finds: "A result that is not a dict with a list of blocks under `content`",
	Cost:  "The model gets an error of Python's in place of the result.",
	Fix:   `return {"content": [{"type": "text", "text": ...}]}`,
	Example: lint.Example{Sample: sample, File: "tide_tool.py", Diff: `
-    return {"port": port, "time": "14:05"}
+    return {"content": [{"type": "text", "text": f"{port}: 14:05"}]}`},
	Check: eachResult(checkResult),
}

func checkResult(p *lint.Pass, t *lint.Tool, result callflow.Origin) {
	report := func(node syntax.Node, format string, args ...any) *lint.Finding {
		return p.ReportNode(result.Scope.Module, node, t, format, args...).Habit("result")
	}
	// Another rule tells of a tool that never returns a value.
	kind := kindOf(result, result.Expr)
	if kind != "" && kind != aDict && (kind != "None" || len(result.Body.Returns) > 1) {
		report(result.Expr, "%s returns %s, not a dict with content", t.Name, kind)
	}
	items, known := itemsOf(result.Expr)
	content := items["content"].value
	if known && content == nil {
		report(result.Expr, "%s returns a dict with no content", t.Name).WithCost("The model gets an empty result.")
	}
	if content == nil {
		return
	}
	if kind := kindOf(result, content); kind != "" && kind != aList {
		report(content, "the content is %s, not a list of blocks", kind)
	}
	if blocks, ok := content.(*syntax.List); ok {
		for _, block := range blocks.Items {
			if problem, isDropped := blockProblem(result, block); isDropped {
				report(block, "this block %s", problem).WithCost("The SDK leaves it out of the result.")
			} else if problem != "" {
				report(block, "this block %s", problem)
			}
		}
	}
}

// blockKeys gives the keys that the SDK reads, for each type of block that it passes on.
var blockKeys = map[string][]string{
	"text": {"text"}, "image": {"data", "mimeType"}, "resource": nil, "resource_link": nil,
}

func blockProblem(result callflow.Origin, block syntax.Expr) (problem string, isDropped bool) {
	if kind := kindOf(result, block); kind != "" && kind != aDict {
		return "is " + kind + ", not a dict", false
	}
	items, known := itemsOf(block)
	if known && items["type"].key == nil {
		return "has no type", true
	}
	kind, isKnownKind := result.Scope.Eval(items["type"].value).(string)
	if !known || !isKnownKind {
		return "", false
	}
	keys, isPassedOn := blockKeys[kind]
	if !isPassedOn {
		return "has the type " + kind + ", which the SDK does not know", true
	}
	for _, key := range keys {
		if items[key].key == nil {
			return "has no " + key, false
		}
		if kind := kindOf(result, items[key].value); kind != "" && kind != aString {
			return "has " + kind + " for its " + key + ", which must be a string", false
		}
	}
	return "", false
}
