package llamaindex

import (
	"toolkit/internal/framework/llamaindex"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

func imports() *lint.Rule {
	return functiontools.Import(&llamaindex.Framework, lint.Rule{Example: example(`
-from llama_index.core.tools import BaseToolSpec
+from llama_index.core.tools.tool_spec.base import BaseToolSpec`)})
}
