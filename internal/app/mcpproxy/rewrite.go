package mcpproxy

import (
	"encoding/json"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"toolkit/internal/data/jsondata"
	"toolkit/spec"
)

const (
	revisionKey     = "io.modelcontextprotocol/protocolVersion"
	subscriptionKey = "io.modelcontextprotocol/subscriptionId"
)

var listKinds = [...]string{"tools", "resources", "prompts"}

// object is the top level of a JSON object. Unlike a struct, it matches keys exactly as the server does.
type object map[string]json.RawMessage

// objectOf is empty for anything else.
func objectOf(data json.RawMessage) object {
	var members object
	if json.Unmarshal(data, &members) != nil || members == nil {
		return object{}
	}
	return members
}

func (o object) text(key string) (text string) {
	_ = json.Unmarshal(o[key], &text)
	return text
}

func encode(value any) json.RawMessage {
	data, _ := json.Marshal(value) // It is given only what came from JSON.
	return data
}

// idIn gives the request that a cancellation names.
func idIn(params json.RawMessage) jsonrpc.ID {
	var value any
	_ = json.Unmarshal(objectOf(params)["requestId"], &value)
	id, _ := jsonrpc.MakeID(value)
	return id
}

func withID(params json.RawMessage, id jsonrpc.ID) json.RawMessage {
	members := objectOf(params)
	members["requestId"] = encode(id.Raw())
	return encode(members)
}

// findTool reports whether the tool that a call names is offered.
func (p *Proxy) findTool(r *request) bool {
	params := objectOf(r.Params)
	name := params.text("name")
	r.tool, r.arguments = p.source.Find(name), params["arguments"]
	if r.arguments == nil {
		r.arguments = json.RawMessage("{}")
	}
	if r.tool.Name != name {
		params["name"] = encode(r.tool.Name)
		r.Params = encode(params)
	}
	return !r.tool.IsHidden && (!r.tool.MustBeListed || p.listed[name])
}

// rewrite makes the few changes to a result that are ours to make.
func (p *Proxy) rewrite(r *request, result json.RawMessage) json.RawMessage {
	switch r.Method {
	case "initialize", "server/discover":
		return p.rewriteGreeting(r, result)
	case "tools/list":
		return p.rewriteTools(result)
	}
	return result
}

func (p *Proxy) rewriteGreeting(r *request, result json.RawMessage) json.RawMessage {
	greeting := objectOf(result)
	capabilities := objectOf(greeting["capabilities"])
	if r.Method == "initialize" {
		r.session.capabilities = capabilities
	}
	if p.options.Instructions == "" && !p.options.Reloads {
		return result
	}
	if p.options.Instructions != "" {
		greeting["instructions"] = encode(strings.TrimLeft(greeting.text("instructions")+"\n", "\n") + p.options.Instructions)
	}
	for _, kind := range listKinds {
		if p.options.Reloads && capabilities[kind] != nil {
			capability := objectOf(capabilities[kind])
			capability["listChanged"] = encode(true)
			capabilities[kind] = encode(capability)
			greeting["capabilities"] = encode(capabilities)
		}
	}
	return encode(greeting)
}

func (p *Proxy) rewriteTools(result json.RawMessage) json.RawMessage {
	page := objectOf(result)
	var listed []json.RawMessage
	_ = json.Unmarshal(page["tools"], &listed)
	kept, isChanged := []json.RawMessage{}, false
	for _, definition := range listed {
		members := objectOf(definition)
		tool := p.source.Find(members.text("name"))
		if tool.MustBeListed {
			p.listed[tool.Name] = true
		}
		if tool.Annotate != nil {
			decoded, _ := jsondata.Decode(members["annotations"])
			annotations, _ := decoded.(spec.Object)
			members["annotations"] = jsondata.Encode(tool.Annotate(annotations))
			definition = encode(members)
		}
		if !tool.IsHidden {
			kept = append(kept, definition)
		}
		isChanged = isChanged || tool.IsHidden || tool.Annotate != nil
	}
	if !isChanged {
		return result
	}
	page["tools"] = encode(kept)
	return encode(page)
}
