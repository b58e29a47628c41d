package callflow

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/secrets"
	"toolkit/internal/python/hints"
	"toolkit/spec"
)

// IsURLName reports whether a variable's name says that it holds a URL.
func IsURLName(name string) bool {
	name = "_" + strings.ToUpper(name)
	return slices.ContainsFunc([]string{"URL", "_URI", "_ENDPOINT", "_DSN", "_API_BASE"},
		func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// schemes are the URL schemes of services that do not speak HTTP, by the word for them in a name or a pydantic type.
var schemes = map[string]string{
	"POSTGRES": "postgresql", "POSTGRESQL": "postgresql", "PG": "postgresql", "DATABASE": "postgresql", "DB": "postgresql",
	"REDIS": "redis", "MONGO": "mongodb", "MONGODB": "mongodb", "MYSQL": "mysql", "MARIADB": "mariadb", "NEO4J": "neo4j",
	"AMQP": "amqp", "RABBITMQ": "amqp", "KAFKA": "kafka", "NATS": "nats", "CLICKHOUSE": "clickhouse", "FTP": "ftp",
	"COCKROACH": "cockroachdb", "SNOWFLAKE": "snowflake", "WEBSOCKET": "wss", "WS": "wss",
}

// Placeholder makes up a value for a variable of no known type. It is a URL if the name calls for one.
func Placeholder(name string) string {
	if !IsURLName(name) {
		return secrets.Placeholder(name)
	}
	// MONGO_DB_URL is MongoDB's, and REDIS_REST_URL or NOTION_DATABASE_URL is for HTTP.
	words := strings.Split(strings.ToUpper(name), "_")
	words = words[:len(words)-1]
	if last := len(words) - 1; last > 0 && slices.Contains([]string{"DB", "DATABASE", "CONNECTION"}, words[last]) {
		words = words[:last]
	}
	if len(words) == 0 {
		return placeholderURL("", name)
	}
	return placeholderURL(words[len(words)-1], name)
}

func placeholderURL(service, name string) string {
	scheme := cmp.Or(schemes[service], "https")
	if scheme == "redis" {
		name = "0" // Its path is the number of a database.
	}
	return scheme + "://mock-placeholder.test/" + name
}

// typedPlaceholder makes up a value that pydantic takes for a field, as an environment variable would give it.
func typedPlaceholder(name string, field hints.Field) string {
	value := sample(name, field, 0)
	if text, isText := value.(string); isText {
		return text
	}
	return string(jsondata.Encode(value))
}

// samples holds a valid value for each type that takes no arbitrary text, by the last part of its name.
var samples = map[string]any{
	"datetime": "2000-01-01T00:00:00Z", "AwareDatetime": "2000-01-01T00:00:00Z", "date": "2000-01-01", "time": "00:00:00",
	"timedelta": "PT1S", "UUID": "00000000-0000-4000-8000-000000000000", "UUID4": "00000000-0000-4000-8000-000000000000",
	"EmailStr":      "mock-placeholder@example.com", // The validator refuses .test.
	"DirectoryPath": ".", "IPv4Address": "192.0.2.1", "IPvAnyAddress": "192.0.2.1", "IPv6Address": "2001:db8::1",
	"PositiveFloat": 1, "NonNegativeFloat": 1, "NegativeInt": -1, "ByteSize": 1, "Json": "{}", "ZoneInfo": "UTC",
}

func sample(name string, field hints.Field, depth int) any {
	const maxDepth = 5
	members, _ := field.Type.Members()
	if len(members) == 0 || depth > maxDepth {
		return nil
	}
	t := members[0]
	limits := slices.Concat(field.Limits, field.Type.Limits, t.Limits)
	typeName := t.Name[strings.LastIndexByte(t.Name, '.')+1:]
	switch {
	case len(t.Choices) > 0:
		return t.Choices[0]
	case t.Record != nil:
		object := spec.Object{}
		for _, inner := range t.Record.Fields {
			if inner.Required {
				object = object.With(inner.Name, sample(name+"_"+strings.ToUpper(inner.Name), inner, depth+1))
			}
		}
		return object
	case samples[typeName] != nil:
		return samples[typeName]
	case isURLType(t):
		return placeholderURL(strings.ToUpper(strings.TrimPrefix(typeName[:len(typeName)-3], "Any")), name)
	case t.Kind == hints.Array && len(t.Args) == 0, t.Kind == hints.Mapping:
		return map[hints.Kind]any{hints.Array: []any{}, hints.Mapping: spec.Object{}}[t.Kind]
	case t.Kind == hints.Array, t.Kind == hints.Tuple:
		var items []any
		for _, item := range t.Args {
			items = append(items, sample(name, hints.Field{Type: item}, depth+1))
		}
		return items
	case t.JSON == "boolean":
		return false
	case t.JSON == "integer", t.JSON == "number":
		return sampleNumber(limits, t.JSON == "integer")
	}
	return sampleText(Placeholder(name), limits)
}

func isURLType(t *hints.Type) bool {
	return strings.HasPrefix(t.Name, "pydantic") && (strings.HasSuffix(t.Name, "Url") || strings.HasSuffix(t.Name, "Dsn"))
}

func limit(limits spec.Object, keyword string, otherwise float64) float64 {
	number, err := strconv.ParseFloat(fmt.Sprint(limits.Get(keyword)), 64)
	if err != nil {
		return otherwise
	}
	return number
}

// sampleNumber is 1, or the nearest to it that the limits allow.
func sampleNumber(limits spec.Object, isWhole bool) float64 {
	above, below := limit(limits, "exclusiveMinimum", math.Inf(-1)), limit(limits, "exclusiveMaximum", math.Inf(1))
	step := 1.0
	if !isWhole {
		step = min(step, (min(below, limit(limits, "maximum", below))-max(above, limit(limits, "minimum", above)))/2)
	}
	least, most := limit(limits, "minimum", above+step), limit(limits, "maximum", below-step)
	return min(max(1, least), most)
}

func sampleText(text string, limits spec.Object) string {
	const longest = 4096
	least, most := min(limit(limits, "minLength", 0), longest), min(limit(limits, "maxLength", longest), longest)
	text += strings.Repeat("x", max(int(least)-len(text), 0))
	return text[:min(len(text), max(int(most), 1))]
}
