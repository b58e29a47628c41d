package testsuite

import (
	"context"
	"errors"
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/exec"
	"toolkit/spec"
)

const readingVerbs = "search find list get query lookup look fetch read show browse grep filter view describe"

// callHarmlessly is for values that could do damage: to a tool that deletes, "*" is everything, and an example may name
// something real. Unless the tool says that it only reads, the call is ended before it changes anything outside its
// process, and there is then no result.
func (r *run) callHarmlessly(ctx context.Context, s *testedTool, request exec.Request) (*exec.Result, error) {
	request.ReadOnly = !s.onlyReads()
	result, err := r.callInCopy(ctx, request)
	if errors.Is(err, exec.ErrNeedsTurn) {
		return nil, nil
	}
	return result, err
}

// onlyReads goes by the tool's effect, or else by its name.
func (s *testedTool) onlyReads() bool {
	if s.Effect != "" {
		return s.Effect == spec.EffectRead
	}
	name := words.Split(s.Name)
	hasSecondVerb := hasWord(name, "and or then replace delete remove")
	return len(name) > 0 && hasWord(name[:1], readingVerbs) && !hasSecondVerb
}

// hasWord reports whether any of the words is in a list that has spaces between its own.
func hasWord(found []string, list string) bool {
	return slices.ContainsFunc(strings.Fields(list), func(word string) bool { return slices.Contains(found, word) })
}
