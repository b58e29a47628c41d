package mcpserve

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"toolkit/internal/app/offer"
	"toolkit/internal/exec"
	"toolkit/internal/framework"
	"toolkit/runner"
	"toolkit/spec"
)

// checkSettings finds at the start what would fail every call.
func checkSettings(options Options, offers []*offer.Offer) error {
	if !options.Live {
		if _, err := spec.ReadMocks(os.DirFS(options.Root)); err != nil {
			return err
		}
	}
	settings, err := neededSettings(options, offers)
	var missing []string
	for _, setting := range settings {
		if setting.Origin == "" && options.Live {
			missing = append(missing, setting.Name)
		}
	}
	if len(missing) > 0 {
		options.Warn("not set: %s. A tool that needs one of them answers with an error. Put them in the toolkit's .env.",
			strings.Join(missing, ", "))
	}
	return err
}

// neededSettings lists the keys that some tool cannot do without.
func neededSettings(options Options, offers []*offer.Offer) (needed []exec.Setting, err error) {
	var session runner.Session
	session.Use(options.Tree.Toolkit, options.Options)
	asked := map[string]bool{}
	for _, o := range offers {
		if reads := fmt.Sprint(o.Tool.Config, o.Tool.Unresolved, o.Tool.Recipe.Get("optional_config")); !asked[reads] {
			asked[reads] = true
			settings, err := session.Settings(exec.Request{Tool: o.Tool})
			if err != nil {
				return nil, err
			}
			for _, setting := range settings.Keys {
				if setting.Needed && framework.NeedsValue(setting.ConfigKey) && !slices.ContainsFunc(needed,
					func(s exec.Setting) bool { return s.Name == setting.Name }) {
					needed = append(needed, setting)
				}
			}
		}
	}
	return needed, nil
}
