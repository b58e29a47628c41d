package mcpclient

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"toolkit/internal/base/bounded"
	"toolkit/internal/base/fault"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/secrets"
	"toolkit/internal/exec"
	"toolkit/spec"
)

func resultOf(answer spec.Object, mask secrets.Swaps) *exec.Result {
	var parts []string
	for _, block := range listOf(answer.Get("content")) {
		parts = append(parts, textOf(block))
	}
	var output any = strings.Join(parts, "\n")
	if structured := answer.Get("structuredContent"); structured != nil {
		output = structured
		if object := objectOf(structured); isWrapper(object, parts) {
			output = object[0].Value
		}
		if len(parts) == 0 {
			parts = []string{string(jsondata.Encode(structured))}
		}
	}
	text := strings.Join(parts, "\n")
	masked := mask.Text(text)
	result := &exec.Result{
		OK: answer.Get("isError") != true, Output: mask.JSON(jsondata.Encode(output)), ModelSees: masked, Text: masked,
		HTTP: []exec.Exchange{}, LeakedSecret: masked != text,
	}
	if answer.Get("structuredContent") == nil {
		result.Evidence.Blocks = make([]string, len(parts))
		for i, part := range parts {
			result.Evidence.Blocks[i] = mask.Text(part)
		}
	}
	if !result.OK {
		result.Error = &exec.Failure{Kind: string(fault.ToolError), Message: masked}
	}
	return result
}

// isWrapper recognises the {"result": ...} that the Python servers put around what is not an object. Their text has no
// such wrapper.
func isWrapper(structured spec.Object, texts []string) bool {
	if len(structured) != 1 || structured[0].Key != "result" {
		return false
	}
	if len(texts) == 0 { // They send no text for None or an empty list.
		list, isList := structured[0].Value.([]any)
		return structured[0].Value == nil || isList && len(list) == 0
	}
	text := texts[0]
	if written := []byte(text); json.Valid(written) {
		if bounded.CheckJSON(written, bounded.MaxValues) != nil {
			return true // It has more values than the structured content can.
		}
		sent, _ := jsondata.Decode(written)
		return !jsondata.Equal(sent, structured)
	}
	return structured[0].Value == any(text) || !strings.Contains(text, `"result"`)
}

// resultOfRefusal is for a JSON-RPC error in place of a result. A model is told its message.
func (c *connection) resultOfRefusal(refusal *jsonrpc.Error) *exec.Result {
	reason := c.mask.Text(reasonOf(refusal))
	result := exec.ResultOf(fault.New(fault.Exception, "the server answered with error %d: %s", refusal.Code, reason))
	if refusal.Code == jsonrpc.CodeInvalidParams {
		result = exec.ResultOf(fault.New(fault.Usage, "the server refused the call: %s", reason))
	}
	result.Text, result.ModelSees, result.LeakedSecret = reason, reason, reason != reasonOf(refusal)
	return result
}

func (c *connection) maskedArguments(arguments map[string]any) spec.Object {
	decoded, _ := jsondata.Decode(c.mask.JSON(jsondata.Encode(arguments)))
	return objectOf(decoded)
}

// textOf shows a block that is of no known kind as it came.
func textOf(written any) string {
	block := objectOf(written)
	switch text, isText := block.Get("text").(string); block.Text("type") {
	case "text":
		if isText {
			return text
		}
	case "image", "audio":
		return fmt.Sprintf("[%s, %d bytes]", block.Text("mimeType"), len(strings.TrimRight(block.Text("data"), "="))*3/4)
	case "resource_link":
		return "[" + block.Text("uri") + "]"
	case "resource":
		resource := objectOf(block.Get("resource"))
		return cmp.Or(resource.Text("text"), "["+resource.Text("uri")+"]")
	}
	return string(jsondata.Encode(written))
}
