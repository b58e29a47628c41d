package git

import (
	"sync"

	gitssh "github.com/go-git/go-git/v5/plumbing/transport/ssh"
	"golang.org/x/crypto/ssh"
)

// agentAuth leaves the check of a host's key to go-git's connection, which asks the server for a kind of key that
// known_hosts has. go-git's default takes the server's first choice, and reports a mismatch if only another is known.
type agentAuth struct{ *gitssh.PublicKeysCallback }

func (a agentAuth) ClientConfig() (*ssh.ClientConfig, error) {
	return &ssh.ClientConfig{User: a.User, Auth: []ssh.AuthMethod{ssh.PublicKeysCallback(a.Callback)}}, nil
}

var sshSetUp sync.Once

// setUpSSH comes before the built-in Git connects anywhere.
func setUpSSH() {
	sshSetUp.Do(func() {
		gitssh.DefaultAuthBuilder = func(user string) (gitssh.AuthMethod, error) {
			keys, err := gitssh.NewSSHAgentAuth(user)
			return agentAuth{keys}, err
		}
	})
}
