package recording

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/secrets"
	"toolkit/internal/exec/mockhttp"
	"toolkit/spec"
)

// Loosen is for a replay whose request is not the one that is due. It finds the due exchange that is most alike, and
// marks the fields that differ as free. A field that differs just as the config does takes the mock value instead.
func Loosen(sequence *mockhttp.Sequence, request mockhttp.Request, config secrets.Swaps) {
	var nearest *spec.MockRequest
	var fewest []mockhttp.Change
	for _, i := range sequence.Due() {
		want := &sequence.Mocks[i].Request
		changes := mockhttp.Changes(*want, request)
		if !slices.ContainsFunc(changes, isOtherOperation) && (nearest == nil || len(changes) < len(fewest)) {
			nearest, fewest = want, changes
		}
	}
	if len(fewest) == 0 {
		return
	}
	free, replaced := map[string][]string{}, map[string]any{}
	maps.Copy(free, nearest.Free)
	for _, change := range fewest {
		text, _ := change.Want.(string)
		pairs := change.Words()
		switch {
		case change.Got == mockhttp.Absent{} || isFromConfig(change, config):
			replaced[change.Field] = change.Got
		case change.IsReordering():
			free[change.Field] = []string{mockhttp.AnyOrder}
		case pairs == nil || len(mockhttp.SplitWords(change.Field, text)) == 1:
			free[change.Field] = nil
		default:
			for _, pair := range pairs {
				free[change.Field] = append(slices.Clip(free[change.Field]), pair[0])
			}
			free[change.Field] = slices.Compact(slices.Sorted(slices.Values(free[change.Field])))
		}
	}
	rewrite(nearest, func(field string, value any) any {
		if got, isReplaced := replaced[field]; isReplaced {
			return got
		}
		return value
	})
	if len(free) > 0 {
		nearest.Free = free
	}
}

// isOtherOperation holds for a change that no clock or random number explains, such as /refresh for /tickets.
func isOtherOperation(change mockhttp.Change) bool {
	isName := func(word string) bool { return len(word) < 16 && !strings.ContainsAny(word, "0123456789") }
	if change.Field != "url" {
		return change.Field == "method"
	}
	host := func(address any) string { return strings.SplitN(fmt.Sprint(address)+"///", "/", 4)[2] }
	return change.Words() == nil || host(change.Want) != host(change.Got) ||
		slices.ContainsFunc(change.Words(), func(pair [2]string) bool { return isName(pair[0]) && isName(pair[1]) })
}

func isFromConfig(change mockhttp.Change, config secrets.Swaps) bool {
	isSwap := func(pair [2]string) bool {
		return slices.ContainsFunc(config, func(swap secrets.Swap) bool { return [2]string{swap.Real, swap.Mock} == pair })
	}
	pairs := change.Words()
	return isSwap([2]string{fmt.Sprint(change.Want), fmt.Sprint(change.Got)}) ||
		pairs != nil && len(slices.DeleteFunc(pairs, isSwap)) == 0
}

// Tighten takes back the freedom of the fields that two replays sent alike. Those only differ in mock mode, as a
// signature does, so they are held to what it sends. It returns their names.
func Tighten(request *spec.MockRequest, recorded spec.MockRequest, first, second mockhttp.Request) (adopted []string) {
	steady, err := exactly(first)
	if err != nil {
		return nil
	}
	varying, sent := mockhttp.Changes(steady, second), valuesOf(steady)
	live := valuesOf(*request)
	free := maps.Clone(request.Free)
	for field, parts := range request.Free {
		_, wasFree := recorded.Free[field]
		isRelated := func(c mockhttp.Change) bool {
			return strings.HasPrefix(c.Field, field) || strings.HasPrefix(field, c.Field)
		}
		// A placeholder stands for a secret that the code holds, and a temporary folder is another in the next run.
		text := string(jsondata.Encode(spec.Object{{Key: field, Value: []any{live[field], sent[field]}}}))
		isUnfit := words.ContainsAny(text, secrets.PlaceholderStart, "toolkit-test-", "toolkit-run-")
		if !wasFree && !isUnfit && !slices.Contains(parts, mockhttp.AnyOrder) && !slices.ContainsFunc(varying, isRelated) {
			adopted = append(adopted, field)
			delete(free, field)
		}
	}
	if adopted == nil {
		return nil
	}
	rewrite(&steady, func(field string, value any) any {
		if _, isFree := free[field]; isFree {
			if value, isThere := live[field]; isThere {
				return value
			}
			return mockhttp.Absent{}
		}
		return value
	})
	*request = steady
	request.Free = nil
	if len(free) > 0 {
		request.Free = free
	}
	return adopted
}

func valuesOf(request spec.MockRequest) map[string]any {
	values := map[string]any{}
	rewrite(&request, func(field string, value any) any {
		values[field] = value
		return value
	})
	return values
}

// rewrite passes each field of a request through change, which gives Absent to drop one.
func rewrite(request *spec.MockRequest, change func(field string, value any) any) {
	var visit func(field string, value any) any
	visit = func(field string, value any) any {
		switch v := change(field, value).(type) {
		case spec.Object:
			kept := spec.Object{}
			for _, member := range v {
				if inner := visit(mockhttp.Within(field, member.Key), member.Value); inner != (mockhttp.Absent{}) {
					kept = append(kept, spec.Member{Key: member.Key, Value: inner})
				}
			}
			return kept
		case []any:
			items := make([]any, len(v))
			for i := range v {
				items[i] = visit(fmt.Sprintf("%s[%d]", field, i), v[i])
			}
			return items
		default:
			return v
		}
	}
	if read, err := readRequest(visit("", mockhttp.Fields(*request)).(spec.Object)); err == nil {
		read.Free = request.Free
		*request = read
	}
}

// FreeByLook is for an exchange that no replay has reached. It goes by the names of its fields, and frees any header
// that could be a signature.
func FreeByLook(request *spec.MockRequest) {
	volatile := regexp.MustCompile(
		`(?i)[._-](_|_t|ts|timestamp|date|nonce|sig|sign|signature|request_?id|idempotency[_-]key)$`)
	free := map[string][]string{}
	maps.Copy(free, request.Free)
	rewrite(request, func(field string, value any) any {
		text, _ := value.(string)
		if volatile.MatchString(field) || strings.HasPrefix(field, "headers") && secrets.LooksRandom(text) {
			free[field] = nil
		}
		return value
	})
	if len(free) > 0 {
		request.Free = free
	}
}

// KeepFree carries over the free fields of an earlier recording, which its author may have added.
func KeepFree(earlier, mocks []spec.Mock) {
	for i := range mocks {
		request := &mocks[i].Request
		for _, old := range earlier {
			if !old.Request.Exact || old.Request.Free == nil || !mockhttp.Fits(old.Request, mockhttp.AsRequest(*request)) {
				continue
			}
			free := maps.Clone(old.Request.Free)
			// Words are those of the old value, and mean nothing in the new one.
			maps.DeleteFunc(free, func(_ string, varying []string) bool {
				return varying != nil && !slices.Contains(varying, mockhttp.AnyOrder)
			})
			maps.Copy(free, request.Free)
			if len(free) > 0 {
				request.Free = free
			}
			break
		}
	}
}

// freeFields names the fields that are free in any of the mocks.
func freeFields(mocks []spec.Mock) (fields []string) {
	for _, mock := range mocks {
		for field, varying := range mock.Request.Free {
			if slices.Contains(varying, mockhttp.AnyOrder) {
				field = "the order of " + field
			} else if varying != nil {
				field = "a part of " + field
			}
			fields = append(fields, field)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(fields)))
}
