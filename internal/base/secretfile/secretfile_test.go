package secretfile

import (
	"strings"
	"testing"
)

func TestNames(t *testing.T) {
	for want, names := range map[bool]string{
		true: ".env|.ENV|.env.local|.env.production.local|prod.env|prod.env.bak|.env-staging|.env_old|.env2|.env~|" +
			"#.env#|.env.swp|.env copy|.env (1)|.env.txt|.envrc|.envrc.local|.flaskenv|.netrc|.pypirc|" +
			".netrc.bak|.pypirc~|.dev.vars.staging|.env.js",
		false: "env|env.py|.env.example|.env.local.sample|example.env|.env-template|settings.env.py|.environment|" +
			"envelope.txt|pyvenv.cfg|.venv|environment.yml|README.env.md|config.yaml|_netrc.py|.netrc.example|.netrcx",
	} {
		for name := range strings.SplitSeq(names, "|") {
			if Is(name) != want {
				t.Errorf("Is(%q) = %t", name, !want)
			}
		}
	}
}
