package taint

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
)

var (
	sqlVerbs = strings.Fields("SELECT INSERT REPLACE UPDATE DELETE CREATE DROP ALTER TRUNCATE PRAGMA DESCRIBE DESC SHOW " +
		"EXPLAIN WITH USE CALL GRANT MATCH MERGE")
	// sqlPairs tell a query in small letters from prose, by its first word and a later one.
	sqlPairs = map[string]string{
		"select": " from ", "insert": "into ", "update": " set ", "delete": "from ", "create": "table ", "drop": "table ",
		"alter": "table ", "pragma": "",
	}
)

// IsSQL reports whether a text is the start of a query, or a clause of one.
func IsSQL(text string) bool {
	text = strings.TrimLeft(text, " \t\r\n("+Unknown)
	end := strings.IndexAny(text, " \t\r\n")
	if end < 0 {
		return false
	}
	later, isPair := sqlPairs[strings.ToLower(text[:end])]
	return slices.Contains(sqlVerbs, text[:end]) ||
		isPair && strings.Contains(strings.ToLower(words.OneLine(text[end:]))+" ", later) ||
		words.ContainsAny(" "+text, " WHERE ", " ORDER BY ", " LIKE ", " = '")
}
