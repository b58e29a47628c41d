package doctor

import (
	"toolkit/internal/app/release"
	"toolkit/internal/base/words"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/git"
)

// git has only warnings, since tools run without it.
func (e *examination) git() {
	if program := git.Executable(); program != "" {
		e.say(OK, "git is %s", program)
	} else {
		e.say(Warning, "git is not on PATH, so publish runs no hooks, signs nothing and uses no credential helper\n"+
			"Install git if you need those.")
	}
	project, err := release.Open(e.Root)
	if err != nil {
		e.say(Warning, "%v", err)
		return
	}
	repo := project.Repo()
	branch, _ := repo.Branch()
	if remote, err := project.ChooseRemote(branch, ""); err != nil {
		e.say(Warning, "%v", err)
	} else if branch != "" {
		e.say(OK, "publish pushes %s to %s, %s", branch, remote, git.PublicList(repo.PushAddresses(remote)))
	}
	if branch == "" {
		e.say(Warning, "HEAD is not on a branch\nTo publish, switch to one, as in: git switch main")
	}
	for _, f := range catalog.UsedBy(e.tools()) {
		if only := f.Delivery.Branch; only != "" && branch != "" && only != branch {
			e.say(Warning, "%s downloads only the branch %s, and this is %s\n"+
				"Publish from %[2]s. To rename this branch: git branch -m %[2]s", f.Title, only, branch)
		}
	}
	if !repo.HasIdentity() {
		e.say(Warning, "Git does not know who you are\nTo publish, set:\n%s", git.IdentityCommands)
	}
	if err := repo.CheckSigning(); err != nil {
		e.say(Warning, "%v", err)
	}
	if changes, _ := repo.Changes(); len(changes) > 0 {
		e.say(Warning, "%s\nCommit or stash before you publish. See: git status",
			words.Count(len(changes), "uncommitted change"))
	}
}
