package cmd

import (
	"strings"

	"github.com/spf13/cobra"

	"toolkit/internal/ui/lintreport"
	"toolkit/validate"
)

func (a *app) rulesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:               "rules [RULE]",
		Short:             "List the lint rules, or explain one with an example",
		Example:           "  toolkit rules description-when\n  toolkit rules superagi",
		Args:              atMostOneArgument,
		ValidArgsFunction: completeRules,
		RunE: a.work(func(_ *cobra.Command, args []string) error {
			rules, err := validate.Rules(args...)
			switch {
			case err != nil:
				return err
			case a.wantsJSON():
				return a.out.JSON(map[string]any{"rules": rules})
			case len(rules) == 1:
				lintreport.Explain(a.out, rules[0])
			default:
				lintreport.ListRules(a.out, rules)
			}
			return nil
		}),
	}
	a.addFormatFlag(command)
	return command
}

func completeRules(_ *cobra.Command, _ []string, typed string) (names []string, _ cobra.ShellCompDirective) {
	rules, _ := validate.Rules()
	for _, rule := range rules {
		if strings.HasPrefix(rule.Name, typed) {
			names = append(names, rule.Name+"\t"+rule.Finds)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
