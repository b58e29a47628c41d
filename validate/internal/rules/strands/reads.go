package strands

import (
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
)

// keyReads lists the keys of each d["key"] and d.get("key") in a function, for the dicts that pass a test.
func keyReads(function *python.Function, isDict func(syntax.Expr) bool) (keys []*syntax.Str) {
	syntax.WalkAll(function.Def.Body, func(node syntax.Node) bool {
		if dict, key := keyRead(node); key != nil && isDict(dict) {
			keys = append(keys, key)
		}
		return true
	})
	return keys
}

// keyRead takes d["key"] or d.get("key") apart. The key is nil for any other node.
func keyRead(node syntax.Node) (dict syntax.Expr, key *syntax.Str) {
	switch n := node.(type) {
	case *syntax.Subscript:
		key, _ = n.Index.(*syntax.Str)
		return n.Value, key
	case *syntax.Call:
		if astutil.CallsMethod(n, "get") {
			key, _ = n.Argument(0, "").(*syntax.Str)
			return n.Func.(*syntax.Attribute).Value, key
		}
	}
	return nil, nil
}
