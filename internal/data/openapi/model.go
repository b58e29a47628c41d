// Package openapi reads Swagger 2.0 and OpenAPI 3.0 and 3.1 documents into one model. Texts are as the document has
// them, markup included, and are untrusted. Values are as jsondata.Decode gives them.
package openapi

// Document is an API. Its lists keep the order in which they are written.
type Document struct {
	Title, Description, Version string
	// Server is the first server's URL, with its variables' defaults filled in. It may be relative, or "".
	Server     string
	Schemes    []*Scheme
	Operations []*Operation
}

// Scheme is a way to authenticate.
type Scheme struct {
	Name, Description string
	// Kind is "apiKey", "basic", "bearer", "oauth2" or "openIdConnect". Any other is the document's own word for it,
	// or "undefined" for a scheme that an operation names and the document does not describe.
	Kind string
	// In is "header", "query" or "cookie", and Key is the name there. Both are for an apiKey. A caller may add
	// schemes that are in "path" or "body".
	In, Key string
	// TokenURL is set if an oauth2 scheme has the client credentials flow. It may be relative.
	TokenURL string
}

// Requirement is a scheme that an operation needs, with its scopes.
type Requirement struct {
	Scheme *Scheme
	Scopes []string
}

// Operation is one method of one path.
type Operation struct {
	// Method is in upper case. It is "*" for a path whose operations cannot be listed, and Read then says why.
	ID, Method, Path     string
	Summary, Description string
	Tags                 []string
	Deprecated           bool
	// Server is set if the operation or its path has a server other than the document's.
	Server string
	// Security lists alternatives, each of which needs all of its schemes. An empty one needs none. The document's
	// own list is filled in where the operation has no list.
	Security [][]Requirement
	// Read gives the rest, which is read only for the operations that are chosen. Its error says why this operation
	// cannot be read, as a clause that can follow its name.
	Read func() (*Exchange, error)
}

// Exchange is what an operation takes and answers.
type Exchange struct {
	// Parameters include those of the path. In Swagger 2.0, body and formData parameters are in Body.
	Parameters []*Parameter
	// Body is nil if the operation takes none.
	Body      *Body
	Responses []*Response
}

// Parameter is a value in the path, the query, a header or a cookie.
type Parameter struct {
	Name, In, Description string
	Required, Deprecated  bool
	Encoding
	// Schema is never nil.
	Schema   *Schema
	Examples []any
}

// Encoding says how a parameter, or a field of a form, becomes text.
type Encoding struct {
	// Style and Explode have their defaults filled in. Style is one of OpenAPI 3's, or "tabDelimited".
	Style         string
	Explode       bool
	AllowReserved bool
	// MediaType is set for a parameter that has "content", and for a field that has a contentType.
	MediaType string
}

// Body is a request's body.
type Body struct {
	Description string
	Required    bool
	Contents    []*Content
}

// Response is one answer.
type Response struct {
	// Status is as in "200", "2XX" or "default".
	Status   string
	Contents []*Content
}

// Content is a body in one media type.
type Content struct {
	MediaType string
	// Schema is never nil.
	Schema   *Schema
	Examples []any
	// Fields holds the encodings that the document states for the fields of a form.
	Fields map[string]Encoding
}

// Schema is a JSON Schema with its references followed, so it may contain itself. All references to one definition
// give the same pointer. A $ref with keywords beside it is a schema that has those, and the definition in AllOf.
// The zero Schema allows any value.
type Schema struct {
	// Name is the last step of the reference that leads here, or "" for a schema that is written in place.
	Name               string
	Title, Description string
	// Types leaves out "null", which sets Nullable. Swagger's "file" is a string with the format "binary".
	Types    []string
	Nullable bool
	Format   string
	// Enum has one item for a const. That is nil for a schema whose only type is "null".
	Enum []any
	// Default is nil if there is none.
	Default                         any
	Examples                        []any
	ReadOnly, WriteOnly, Deprecated bool

	// Minimum and Maximum hold the stricter of the inclusive and the exclusive bound.
	Minimum, Maximum, MultipleOf       *float64
	ExclusiveMinimum, ExclusiveMaximum bool
	// MinLength and MaxLength are for a string, MinItems and MaxItems for an array.
	MinLength, MinItems, MinProperties int
	MaxLength, MaxItems                *int
	Pattern                            string
	UniqueItems                        bool

	Items       *Schema
	PrefixItems []*Schema
	Properties  []Property
	Required    []string
	// Additional is the schema of other properties, or nil if it is not stated. Closed is set if there may be none.
	Additional *Schema
	Closed     bool

	AllOf, OneOf, AnyOf []*Schema
	// Discriminator names the property that tells OneOf or AnyOf apart. Mapping gives its value for each schema that
	// the document maps, where that is not simply the schema's Name.
	Discriminator string
	Mapping       map[*Schema]string
}

// Property is one member of an object's schema.
type Property struct {
	Name   string
	Schema *Schema
}
