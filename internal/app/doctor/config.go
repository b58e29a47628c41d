package doctor

import (
	"cmp"
	"slices"

	"toolkit/internal/exec"
	"toolkit/runner"
)

// config tells where each key's value comes from in both modes, and never the value.
func (e *examination) config() {
	if len(e.tools()) == 0 {
		return
	}
	mocked, _ := e.settings(false)
	live, err := e.settings(true)
	if err != nil {
		e.say(Warning, "--live cannot start: %v", err)
		return
	}
	if len(live) == 0 {
		e.say(OK, "no tool is known to read any")
	}
	for i, key := range live[:min(len(live), len(mocked))] {
		inMockMode := cmp.Or(mocked[i].Origin, "unset")
		if key.Origin == "" && key.Required && key.Needed {
			e.say(Warning, "%s: %s in mock mode, missing with --live\nFor --live, put %[1]s=... in .env or the environment.",
				key.Name, inMockMode)
		} else {
			e.say(OK, "%s: %s in mock mode, %s with --live", key.Name, inMockMode, cmp.Or(key.Origin, "unset"))
		}
	}
}

// settings marks as needed the keys that any of the tools needs.
func (e *examination) settings(live bool) (keys []exec.Setting, err error) {
	var session runner.Session
	options := e.Options
	options.Live = live
	session.Use(e.Tree.Toolkit, options)
	for _, tool := range e.tools() {
		settings, err := session.Settings(exec.Request{Tool: tool})
		if err != nil {
			return nil, err
		} else if keys == nil {
			keys = slices.Clone(settings.Keys)
		}
		for i, key := range settings.Keys {
			keys[i].Required = keys[i].Required && keys[i].Needed || key.Required && key.Needed
			keys[i].Needed = keys[i].Needed || key.Needed
		}
	}
	return keys, nil
}
