package openapi

import (
	"cmp"
	"fmt"

	"github.com/pb33f/go-yaml"
)

// schemaGraph has each schema once. They are filled in from a queue, so no chain of references can exhaust the stack.
type schemaGraph struct {
	known map[target]*Schema
	queue []queuedSchema
	// broken has the schemas that cannot be read and, by way of users, those that contain one.
	broken map[*Schema]error
	users  map[*Schema][]*Schema
}

type queuedSchema struct {
	*Schema
	node *yaml.Node
}

func newSchemaGraph() schemaGraph {
	return schemaGraph{known: map[target]*Schema{}, broken: map[*Schema]error{}, users: map[*Schema][]*Schema{}}
}

// schema reads a schema and all that it contains. With an error it still gives one, whose broken parts are empty.
func (r *reader) schema(node *yaml.Node) (*Schema, error) {
	schema := r.reserve(target{node: node})
	for len(r.schemas.queue) > 0 {
		last := len(r.schemas.queue) - 1
		next := r.schemas.queue[last]
		r.schemas.queue = r.schemas.queue[:last]
		if err := r.fill(next.Schema, next.node); err != nil {
			if next.Name != "" {
				err = fmt.Errorf("schema %.200q: %w", next.Name, err)
			}
			r.schemas.fail(next.Schema, err)
		}
	}
	return schema, r.schemas.broken[schema]
}

// reserve gives the schema for a node, which is filled in later.
func (r *reader) reserve(at target) *Schema {
	if _, err := r.follow(at.node); err != nil {
		at.err = err
	}
	for at.err == nil && r.member(at.node, refKey) != nil && !hasKeywords(at.node) {
		r.objects += len(at.node.Content) / itemsPerObject
		at = r.step(at.node)
	}
	if err := cmp.Or(at.err, r.spend(0)); err != nil {
		schema := &Schema{}
		r.schemas.broken[schema] = err
		return schema
	}
	if isNull(at.node) {
		return &Schema{}
	}
	if r.schemas.known[at] == nil {
		r.schemas.known[at] = &Schema{Name: at.name}
		r.schemas.queue = append(r.schemas.queue, queuedSchema{r.schemas.known[at], at.node})
	}
	return r.schemas.known[at]
}

// part reserves a schema that another contains, and which breaks that one if it is broken itself.
func (r *reader) part(whole *Schema, at target) *Schema {
	part := r.reserve(at)
	if err := r.schemas.broken[part]; err != nil {
		r.schemas.fail(whole, err)
	} else {
		r.schemas.users[part] = append(r.schemas.users[part], whole)
	}
	return part
}

func (g schemaGraph) fail(schema *Schema, err error) {
	for failing := []*Schema{schema}; len(failing) > 0; failing = failing[1:] {
		if next := failing[0]; g.broken[next] == nil {
			g.broken[next] = err
			failing = append(failing, g.users[next]...)
		}
	}
}
