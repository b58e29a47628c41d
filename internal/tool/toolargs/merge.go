package toolargs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/schematext"
)

// assignment is the value of one flag, or of all its repeats.
type assignment struct {
	Field
	value any
}

// Over returns the arguments that the flags make of those given with --args, which it leaves unchanged. A flag replaces
// what it names, and nothing beside that. In whatever order they come, --filter is applied before --filter.lang.
func (p Parsed) Over(given map[string]any) (map[string]any, error) {
	var arguments any = maps.Clone(given)
	for _, a := range slices.SortedFunc(slices.Values(p.assignments), func(a, b assignment) int {
		return slices.CompareFunc(a.path, b.path, compareSteps)
	}) {
		changed, err := with(arguments, a.path, a.value)
		if err != nil {
			return arguments.(map[string]any), usageError(p.tool,
				fmt.Sprintf("%s cannot be set, since %v", schematext.FlagName(a.Param), err))
		}
		arguments = changed
	}
	if merged := arguments.(map[string]any); merged != nil {
		return merged, nil
	}
	return map[string]any{}, nil
}

func compareSteps(a, b any) int {
	first, _ := a.(int)
	second, _ := b.(int)
	return cmp.Or(cmp.Compare(first, second), cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)))
}

// with returns a copy of a JSON value that has another at a path. What is missing or null on the way is made.
func with(outer any, path []any, value any) (_ any, err error) {
	if len(path) == 0 {
		return value, nil
	}
	if index, inList := path[0].(int); inList {
		list, isList := outer.([]any)
		switch {
		case outer != nil && !isList:
			return nil, fmt.Errorf("%.100s is given in place of its list", jsondata.Encode(outer))
		case index > len(list):
			return nil, fmt.Errorf("its list has no item %d yet; positions start at 0", len(list))
		}
		list = append(slices.Clone(list), nil)[:max(len(list), index+1)]
		list[index], err = with(list[index], path[1:], value)
		return list, err
	}
	object, isObject := outer.(map[string]any)
	if outer != nil && !isObject {
		return nil, fmt.Errorf("%.100s is given in place of its object", jsondata.Encode(outer))
	}
	changed, key := map[string]any{}, path[0].(string)
	maps.Copy(changed, object)
	changed[key], err = with(object[key], path[1:], value)
	return changed, err
}
