package validate

import "toolkit/internal/framework/openmanus"

var openmanusTutorialAPI = &rule{
	name: openmanus.TutorialRule, severity: Warning,
	cost:  "The real OpenManus cannot import this tool, and reads no tools: list from config.yaml.",
	fix:   "derive from app.tool.base.BaseTool, with annotated name, description and parameters, and async def execute",
	check: reportRemarks,
}

var openmanusRegistration = &rule{
	name: openmanus.RegistrationRule, severity: Error,
	cost:  "The tool that this entry means is not registered.",
	fix:   "give each entry the name that its class has, and the path of its file from the folder of config.yaml",
	check: reportRemarks,
}

// reportRemarks reports what a framework's reader noted under the rule's name.
func reportRemarks(p *pass) {
	for _, remark := range p.Code.Remarks {
		if remark.Rule == p.rule.name {
			p.found(remark.Location, nil, "%s", remark.Message)
		}
	}
	for _, tool := range p.Code.Tools {
		for _, remark := range tool.Remarks {
			if remark.Rule == p.rule.name {
				p.found(remark.Location, tool.Tool, "%s", remark.Message)
			}
		}
	}
}
