package langchain

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
)

// integrationKeys gives the variable without which the classes of an integration package cannot be constructed.
var integrationKeys = map[string]string{
	"langchain_tavily": "TAVILY_API_KEY", "langchain_community.tools.tavily_search": "TAVILY_API_KEY",
	"langchain_exa": "EXA_API_KEY", "langchain_groq": "GROQ_API_KEY", "langchain_mistralai": "MISTRAL_API_KEY",
	"langchain_cohere": "COHERE_API_KEY", "langchain_deepseek": "DEEPSEEK_API_KEY", "langchain_xai": "XAI_API_KEY",
	"langchain_fireworks": "FIREWORKS_API_KEY", "langchain_together": "TOGETHER_API_KEY",
}

// keysOfIntegrations lists the keys of those that the tree imports. They are read in those packages, where the search
// for config does not look.
func keysOfIntegrations(source *framework.Source) (keys []string) {
	for _, module := range source.Modules {
		for _, statement := range module.ImportStatements() {
			if !strings.HasPrefix(statement.Module, "langchain_") {
				continue
			}
			for name, key := range integrationKeys {
				if statement.Module == name || strings.HasPrefix(statement.Module, name+".") {
					keys = append(keys, key)
				}
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
