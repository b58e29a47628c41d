package release

import (
	"cmp"
	"path/filepath"

	"toolkit/internal/app/export"
	"toolkit/internal/app/installed"
	"toolkit/internal/base/shell"
	"toolkit/internal/framework"
	"toolkit/internal/git"
	"toolkit/internal/python/pydeps"
)

// describeDelivery asks each framework how its users get the release, and what may keep it from them.
func (p *Plan) describeDelivery() {
	address := p.repo.Address(p.Remote)
	if folder := address.Path(); folder != "" && !filepath.IsAbs(folder) {
		address = git.Address(filepath.Join(p.repo.Root(), folder))
	}
	release := framework.Release{Address: address.Public(), GitHub: address.GitHub(), Folder: p.folder, Tag: p.Tag,
		Files: p.filesAt(p.Base), IsPackage: pydeps.HasBuildSystem(p.tree.Code.Files)}
	if p.before != nil {
		release.Before = p.before.Code.Files
	}
	release.Install = installed.Command(cmp.Or(release.GitHub, release.Address), p.folder) + " --ref " + shell.Quote(p.Tag)
	for _, f := range p.tree.Code.DeliveredTo() {
		if f.Delivery.Warn != nil {
			p.Warnings = append(p.Warnings, f.Delivery.Warn(release)...)
		}
		if f.Delivery.Instruct != nil && p.Remote != "" {
			p.Instructions = append(p.Instructions, f.Delivery.Instruct(release))
		}
	}
	p.Warnings = append(p.Warnings, export.StaleNotes(filepath.Join(p.repo.Root(), p.folder))...)
	if p.Remote != "" {
		p.Instructions = append(p.Instructions, "To run its tools from any folder:\n  "+release.Install)
	}
}
