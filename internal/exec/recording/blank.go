package recording

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/exec/mockhttp"
	"toolkit/spec"
)

// varies stands in for a free value.
const varies = "varies"

// BlankFree takes out the values of free fields, since a signature is made from a real secret. A value stays if an
// answer or the result repeats it, as it must then be known in order to be echoed.
func BlankFree(mocks []spec.Mock, result string) {
	var repeated strings.Builder
	repeated.WriteString(result)
	for _, mock := range mocks {
		fmt.Fprintf(&repeated, "%s%s", mock.Response.Headers, mock.Response.Body)
	}
	// A step of a URL gets a number, by which a replay sees that the same id must come again.
	numbered := map[string]string{}
	for _, mock := range mocks {
		for _, word := range mock.Request.Free["url"] {
			if len(word) >= 16 && numbered[word] == "" {
				numbered[word] = fmt.Sprintf("%s-%d", varies, len(numbered)+1)
			}
		}
	}
	blank := func(text string) string {
		if strings.Contains(repeated.String(), text) {
			return text
		}
		return cmp.Or(numbered[text], varies)
	}
	for i := range mocks {
		request := &mocks[i].Request
		if request.Free == nil {
			continue
		}
		request.Free = maps.Clone(request.Free)
		rewrite(request, func(field string, value any) any {
			varying, isFree := request.Free[field]
			text, isText := value.(string)
			switch {
			case !isFree || slices.Contains(varying, mockhttp.AnyOrder):
				return value
			case varying != nil:
				parts := mockhttp.SplitWords(field, text)
				request.Free[field] = nil
				for j, part := range parts {
					if slices.Contains(varying, part) {
						parts[j] = blank(part)
						request.Free[field] = append(request.Free[field], parts[j])
					}
				}
				request.Free[field] = slices.Compact(slices.Sorted(slices.Values(request.Free[field])))
				return strings.Join(parts, "")
			case !isText:
				text = string(jsondata.Encode(value))
			}
			if blank(text) != text {
				return blank(text)
			}
			return value
		})
	}
}
