package mcpclient

import (
	"cmp"
	"fmt"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/exec"
	"toolkit/spec"
)

func (c *connection) resultOf(answer spec.Object) *exec.Result {
	var parts []string
	for _, block := range listOf(answer.Get("content")) {
		parts = append(parts, textOf(block))
	}
	var output any = strings.Join(parts, "\n")
	if structured := answer.Get("structuredContent"); structured != nil {
		output = structured
		if len(parts) == 0 {
			parts = []string{string(jsondata.Encode(structured))}
		}
		// The Python servers wrap what is not an object.
		object := objectOf(structured)
		if len(object) == 1 && object[0].Key == "result" && !strings.Contains(parts[0], `"result"`) {
			output = object[0].Value
		}
	}
	text := strings.Join(parts, "\n")
	masked := c.mask.Text(text)
	result := &exec.Result{
		OK: answer.Get("isError") != true, Output: c.mask.JSON(jsondata.Encode(output)), ModelSees: masked, Text: masked,
		HTTP: []exec.Exchange{}, LeakedSecret: masked != text,
	}
	if !result.OK {
		result.Error = &exec.Failure{Kind: string(fault.ToolError), Message: masked}
	}
	return result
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
