package cmd

import (
	"github.com/spf13/cobra"

	"toolkit/internal/app/manifestschema"
)

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of toolkit.yaml, for an editor's completion",
		Example: `  toolkit schema > toolkit.schema.json
  # then, as the first line of toolkit.yaml:
  # yaml-language-server: $schema=toolkit.schema.json`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.work(func(*cobra.Command, []string) error {
			schema, err := manifestschema.Schema()
			if err != nil {
				return err
			}
			return a.out.JSON(schema)
		}),
	}
}
