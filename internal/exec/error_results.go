package exec

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"toolkit/internal/base/words"
	"toolkit/internal/data/jsondata"
	"toolkit/spec"
)

// IsErrorBody reports whether an answer's body is JSON that tells of an error, as some services send with status 200.
func IsErrorBody(body []byte) bool {
	if jsondata.CheckSize(body) != nil {
		return false
	}
	data, _ := jsondata.Decode(body)
	object, isObject := data.(spec.Object)
	return isObject && isErrorObject(object)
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

// TellsOfError sees an error in an object such as {"error": ...}, and in more kinds of text than OpensLikeError does.
// The prefixes are the manifest's, or nil.
func TellsOfError(value any, prefixes []string) bool {
	switch value := value.(type) {
	case string:
		if prefixes != nil {
			return OpensLikeError(value, prefixes)
		}
		start := value[:min(len(value), 300)]
		return OpensLikeError(start, nil) || errorText().MatchString(start) && !goodNews().MatchString(start)
	case []any:
		return len(value) == 1 && TellsOfError(value[0], prefixes)
	case spec.Object:
		return isErrorObject(value) || len(value) == 1 &&
			slices.Contains([]string{"result", "message", "output"}, value[0].Key) && TellsOfError(value[0].Value, prefixes)
	}
	return false
}

func isErrorObject(object spec.Object) bool {
	fields := map[string]any{}
	for _, member := range object {
		if member.Value == false || !jsondata.IsEmpty(member.Value) {
			fields[strings.Join(words.Split(member.Key), " ")] = member.Value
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
	text, _ := value.(string)
	_, notDigits := strconv.ParseFloat(text, 64)
	_, isNumber := value.(json.Number)
	return !jsondata.IsEmpty(value) && !isNumber && notDigits != nil
}
