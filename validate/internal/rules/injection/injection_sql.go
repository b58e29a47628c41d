package injection

import (
	"strings"

	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/taint"
)

var SQL = &lint.Rule{
	Name: "injection-sql", Severity: lint.Warning,
	Finds: "A model's argument in the text of a query, unless the tool is there to run any query",
	Cost:  "A quote in the value breaks the query, and a crafted value reads or changes other rows and tables.",
	Fix:   "pass a value as a parameter of the query; check the name of a table or column against a list",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
 import sqlite3


 def harbour_depth(port: str) -> str:
     """Give the depth of a port's harbour. Use it when the user asks if a boat can enter."""
     ports = sqlite3.connect("ports.db")
-    rows = ports.execute(f"SELECT depth FROM ports WHERE name = '{port}'")
+    rows = ports.execute("SELECT depth FROM ports WHERE name = ?", [port])
     return f"{rows.fetchone()[0]} m"`},
	Check: eachArrival(taint.SQL, func(a arrival) string {
		if !taint.IsSQL(a.Before) || a.toolTakes(isAnySQL) {
			return ""
		}
		return "is put into the text of a query"
	}),
}

// isAnySQL recognises an argument that is itself a query, or a clause of one.
func isAnySQL(a arrival) bool {
	if a.isQuoted() {
		return false
	}
	isClause := a.isNamed("where", "clause", "condition", "filter", "predicate") &&
		says(a.name+" "+a.description, "sql", "where", "clause")
	return isClause || a.isNamed("sql", "statement", "cypher") ||
		a.isNamed("query") && (a.isWhole() || says(a.description, "sql", "select") || strings.HasPrefix(a.Before, "EXPLAIN"))
}
