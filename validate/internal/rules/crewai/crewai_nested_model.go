package crewai

import (
	"toolkit/internal/framework/crewai"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

func NestedModel() *lint.Rule {
	return functiontools.NestedModel(&crewai.Framework, lint.Rule{
		Example: lint.Example{Sample: "crewai", File: "src/tides/moon.py", Diff: `
 from pydantic import BaseModel

 class Place(BaseModel):
     port: str

 @tool("moonrise")
 def moonrise(place: Place) -> str:
     """Give tonight's time of moonrise. Use it when the user plans a night walk."""
-    return place.port + ": 21:40"
+    return place["port"] + ": 21:40"`},
	})
}
