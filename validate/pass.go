package validate

import (
	"fmt"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// pass is one rule's run over one toolkit.
type pass struct {
	*context
	rule *rule
}

type findingKey struct {
	rule    *rule
	at      spec.Location
	message string
}

// draft is a finding that its rule can still make more particular.
type draft struct {
	finding *Finding
	// settled is set when the manifest has chosen the severity.
	settled bool
}

// found records a finding, unless the same one is there already. The tool may be nil.
func (p *pass) found(at spec.Location, about *tool, format string, args ...any) draft {
	finding := &Finding{
		Rule: p.rule.name, Severity: p.severityOf(p.rule), Location: at, Message: fmt.Sprintf(format, args...),
		Cost: p.rule.cost, Fix: p.rule.fix,
	}
	if about != nil {
		finding.Tool = about.Tool.Tool
	}
	if key := (findingKey{p.rule, at, finding.Message}); !p.reported[key] {
		p.reported[key] = true
		p.findings = append(p.findings, finding)
	}
	return draft{finding, p.configured(p.rule) != ""}
}

// foundIn is found for a node.
func (p *pass) foundIn(module *python.Module, node syntax.Node, about *tool, format string, args ...any) draft {
	return p.found(framework.Locate(module, node.Range()), about, format, args...)
}

func (d draft) advise(format string, args ...any) draft {
	d.finding.Fix = fmt.Sprintf(format, args...)
	return d
}

func (d draft) costs(cost string) draft {
	d.finding.Cost = cost
	return d
}

// lower is for a form of the fault that is less grave or less sure.
func (d draft) lower(to Severity, when bool) draft {
	if when && !d.settled {
		d.finding.Severity = to
	}
	return d
}

// mend gives the edits, in the finding's file, that are the one right answer.
func (d draft) mend(edits ...pyedit.Edit) {
	if len(edits) > 0 {
		d.finding.edits = &edits
	}
}

func textOf(module *python.Module, node syntax.Node) string {
	return module.File.Text[node.Range().Start:node.Range().End]
}

// some lists the first few of many.
func some(items []string) string {
	const shown = 6
	if len(items) > shown {
		return strings.Join(items[:shown], ", ") + ", ..."
	}
	return strings.Join(items, ", ")
}

// decoratorOf returns a function's decorator that is one of the names, called or not, or nil.
func decoratorOf(function *python.Function, names ...python.External) syntax.Expr {
	for _, decorator := range function.Def.Decorators {
		if python.Is(function.Scope.Eval(framework.Uncalled(decorator)), names...) {
			return decorator
		}
	}
	return nil
}

// methodsOf lists the methods that classes define.
func methodsOf(classes []*python.Class) (methods []*python.Function) {
	for _, class := range classes {
		for _, statement := range class.Def.Body {
			if def, ok := statement.(*syntax.FunctionDef); ok {
				methods = append(methods, class.Body().Definition(def).(*python.Function))
			}
		}
	}
	return methods
}

// paramOf returns a function's named parameter, or nil.
func paramOf(function *python.Function, name string) *syntax.Param {
	for _, param := range function.Def.Params {
		if param.Name == name && !isStarred(param) {
			return param
		}
	}
	return nil
}

func isStarred(param *syntax.Param) bool {
	return param.Kind == syntax.VarPositional || param.Kind == syntax.VarKeyword
}

// ownParams are a function's parameters, less self.
func ownParams(function *python.Function) []*syntax.Param {
	params := function.Def.Params
	if function.Class() != nil && !function.Decorated("builtins.staticmethod") && len(params) > 0 &&
		!isStarred(params[0]) {
		return params[1:]
	}
	return params
}

// eachOf makes a check for the tools of one framework.
func eachOf(f *framework.Framework, check func(p *pass, t *tool)) func(*pass) {
	return func(p *pass) {
		for _, t := range p.toolsOf(f) {
			check(p, t)
		}
	}
}
