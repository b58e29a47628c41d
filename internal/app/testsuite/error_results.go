package testsuite

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"toolkit/internal/base/words"
	"toolkit/internal/exec"
	"toolkit/spec"
)

// succeeded is stricter than a result's OK, which is an interface. It also sees an error in an object such as
// {"error": ...}, and in more kinds of text.
func (r *run) succeeded(result *exec.Result) bool {
	if !result.OK {
		return false
	}
	if data, isJSON := resultAsData(result.Evidence); isJSON {
		return !r.isError(data)
	}
	return !r.isError(result.Evidence.Text)
}

var errorText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*❌|^\W*(?:[A-Z]\w+(?:Error|Exception)[:(]|Traceback \(|(?i:` +
		`(?:\w+ ){0,3}(?:error|exception|failure)(?:\]|\*|:| -| occurred| while| in | during| when| from)|` +
		`(?:\w+ ){0,4}failed(?::| to | with |\.?$)|error \w+ing\b|something went wrong|` +
		`(?:sorry\W+)?(?:I )?(?:could not|couldn't|cannot|can't|unable to) |(?:\w+ ){1,4}could not be |` +
		`(?:missing|invalid|unknown) (?:required|argument|parameter|input|tool|action|operation)))|` +
		// Python's text for a dict.
		`^\{'(?:error': ['"{]|(?:success|ok)': False|status': 'error')`)
})

// goodNews matches what errorText would take for an error, such as "No error: ..." and "Could not find any ...".
var goodNews = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^\s*(?:no|0|found|last|latest|standard|mean|margin)\b|^[^:\n]*\bfind any`)
})

func (r *run) isError(value any) bool {
	switch value := value.(type) {
	case string:
		if r.tree.Manifest != nil && r.tree.Manifest.FailurePrefixes != nil {
			return exec.OpensLikeError(value, r.tree.Manifest.FailurePrefixes)
		}
		start := clip(value, 0)
		return exec.OpensLikeError(start, nil) || errorText().MatchString(start) && !goodNews().MatchString(start)
	case []any:
		return len(value) == 1 && r.isError(value[0])
	case spec.Object:
		return isErrorObject(value) || len(value) == 1 && hasWord([]string{value[0].Key}, "result message output") &&
			r.isError(value[0].Value)
	}
	return false
}

func isErrorObject(object spec.Object) bool {
	fields := map[string]any{}
	for _, member := range object {
		if member.Value == false || !isEmpty(member.Value) {
			fields[plainName(member.Key)] = member.Value
		}
	}
	status, _ := fields["status"].(string)
	status = strings.ToLower(status)
	switch {
	case fields["success"] == false || fields["ok"] == false || fields["is error"] == true:
		return true
	case fields["success"] == true || fields["ok"] == true || status == "success" || status == "ok":
		return false
	case fields["id"] != nil || fields["valid"] != nil:
		return false // It is a record of something that failed, such as a job, or a validator's verdict.
	case fields["errors"] != nil && len(fields) == 1:
		return isErrorValue(fields["errors"])
	}
	return slices.Contains([]string{"error", "failed", "failure", "fail"}, status) ||
		isErrorValue(fields["error"]) || isErrorValue(fields["error message"]) || isErrorValue(fields["err"])
}

// isErrorValue is false for a number, which may be a measure or a count.
func isErrorValue(value any) bool {
	_, isNumber := asNumber(value)
	return !isEmpty(value) && !isNumber
}

// isEmpty holds for null, false, and an empty text, list or object.
func isEmpty(value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) == 0
	case spec.Object:
		return len(value) == 0
	}
	return value == nil || value == false || value == ""
}

// plainName is the same for next_page, nextPage and Next-Page.
func plainName(name string) string { return strings.Join(words.Split(name), " ") }
