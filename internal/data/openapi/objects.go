package openapi

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/pb33f/go-yaml"
	"github.com/pb33f/libopenapi/datamodel/low"
)

var errTooManyObjects = fmt.Errorf("the document comes to more than the limit of %d objects", maxObjects)

// spend counts objects towards maxObjects.
func (r *reader) spend(objects int) error {
	r.objects += objects
	if r.objects > maxObjects {
		return errTooManyObjects
	}
	return nil
}

// spendOn counts the keys or items of a node, which are cheaper than objects.
func (r *reader) spendOn(node *yaml.Node) error { return r.spend(len(node.Content) / itemsPerObject) }

// object follows references to an object, and has the library read its plain fields into a T. It also gives the
// object's node, for the objects within it.
func object[T any](r *reader, node *yaml.Node, what string) (*T, *yaml.Node, error) {
	found, err := r.follow(node)
	if err != nil {
		return nil, nil, err
	}
	if isNull(found) {
		found = mapping()
	}
	if err := r.checkObject(found, what); err != nil {
		return nil, nil, err
	}
	fields := mapping()
	// The library takes the first of two keys, and a description beside a reference replaces the definition's.
	if description := r.member(node, "description"); node != found && textOf(description) != "" {
		fields.Content = append(fields.Content, scalar("!!str", "description"), description)
	}
	for i := 0; i < len(found.Content); i += 2 {
		if value := r.tidyField(found.Content[i].Value, found.Content[i+1]); !isNull(value) {
			fields.Content = append(fields.Content, found.Content[i], value)
			if isSequence(value) {
				r.objects += len(value.Content) / itemsPerObject
			}
		}
	}
	if err := cmp.Or(r.spend(1), r.spendOn(found)); err != nil {
		return nil, nil, err
	}
	model := new(T)
	return model, found, low.BuildModel(fields, model)
}

// tidyField gives a value the form in which the library reads it, since it passes over any other.
func (r *reader) tidyField(key string, value *yaml.Node) *yaml.Node {
	switch key {
	case "required", "deprecated", "explode", "allowReserved":
		return tidyFlag(value)
	case "title", "summary", "description", "version":
		text, _ := r.follow(value)
		return text
	case "tags", "consumes", "produces", "schemes":
		if isNull(value) {
			return nil
		}
		return sequence(items(value))
	}
	return value
}

func tidyFlag(value *yaml.Node) *yaml.Node {
	flag, ok := flagOf(value)
	if !ok {
		flag = textOf(value) == "1"
	}
	if !ok && !flag && textOf(value) != "0" {
		return nil
	}
	return scalar("!!bool", strconv.FormatBool(flag))
}

// texts gives the texts of a list that the library has read.
func texts(list low.NodeReference[[]low.ValueReference[string]]) (all []string) {
	for _, item := range list.Value {
		if text := textOf(item.ValueNode); text != "" {
			all = append(all, text)
		}
	}
	return all
}
