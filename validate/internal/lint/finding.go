package lint

import (
	"fmt"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Finding is one fault. It starts with its rule's severity and texts, which the methods below replace.
type Finding struct {
	Rule     string
	Severity Severity
	spec.Location
	Message, Cost, Advice string
	// Tool is nil for a finding about a file.
	Tool *spec.Tool
	// Source is the finding's line, with secrets masked.
	Source string
	// Edits fix the fault. They are in the finding's file.
	Edits []pyedit.Edit

	// Note goes after the message.
	Note string
	// Subject is what the finding is about, for a rule that has Merge.
	Subject string
	// repeat, if it has a key, makes advice of the finding when enough like it come first.
	repeat repeat
	// configured is set if the manifest chose the severity, which a rule then cannot change.
	configured bool
}

type findingKey struct {
	rule, message string
	at            spec.Location
}

// Report records a finding of the running rule, unless the same one is there already. The tool may be nil.
func (p *Pass) Report(at spec.Location, about *Tool, format string, args ...any) *Finding {
	finding := &Finding{
		Rule: p.Rule.Name, Severity: p.SeverityOf(p.Rule), Location: at, Message: fmt.Sprintf(format, args...),
		Cost: p.Rule.Cost, Advice: p.Rule.Fix, configured: p.configuredSeverity(p.Rule) != "",
	}
	if about != nil {
		finding.Tool = about.Tool.Tool
	}
	if key := (findingKey{finding.Rule, finding.Message, at}); !p.reported[key] {
		p.reported[key] = true
		p.findings = append(p.findings, finding)
	}
	return finding
}

// ReportNode is Report for a node of a syntax tree.
func (p *Pass) ReportNode(module *python.Module, node syntax.Node, about *Tool, format string, args ...any) *Finding {
	return p.Report(framework.Locate(module, node.Range()), about, format, args...)
}

// WithAdvice replaces the text that says what to do.
func (f *Finding) WithAdvice(format string, args ...any) *Finding {
	f.Advice = fmt.Sprintf(format, args...)
	return f
}

// WithCost replaces the text that says what the fault leads to.
func (f *Finding) WithCost(cost string) *Finding {
	f.Cost = cost
	return f
}

// WithFix gives the edits that --fix applies. Use it only where there is one right answer.
func (f *Finding) WithFix(edits ...pyedit.Edit) { f.Edits = edits }

// UpgradeIf raises the severity, for a form of the fault that is graver.
func (f *Finding) UpgradeIf(condition bool, to Severity) *Finding {
	return f.DowngradeIf(condition, to)
}

// Downgrade lowers the severity, for a form of the fault that is milder or less certain.
func (f *Finding) Downgrade(to Severity) *Finding { return f.DowngradeIf(true, to) }

// DowngradeIf is Downgrade under a condition.
func (f *Finding) DowngradeIf(condition bool, to Severity) *Finding {
	if condition && !f.configured {
		f.Severity = to
	}
	return f
}
