package code

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
)

// waitable is a kind of object whose methods stop the thread that calls them.
type waitable struct {
	title, advice string
	// makers are the last names of the classes and methods that give one, and waits those of its methods that block.
	makers, waits []string
	// settledBy names the calls after which a wait is taken to end at once.
	settledBy []string
}

const inThread = "await asyncio.to_thread(...) for the wait"

var (
	threadFuture = &waitable{
		"a thread's future", "await asyncio.wrap_future(future)",
		[]string{"Future", "submit", "run_coroutine_threadsafe"}, []string{"result", "exception"},
		[]string{"done", "running", "wrap_future", "wait", "as_completed", "set_result"},
	}
	threadLock = &waitable{
		"a thread's lock", `use asyncio.Lock or asyncio.Semaphore, in "async with"`,
		[]string{"Lock", "RLock", "Semaphore", "BoundedSemaphore", "Condition"}, []string{"acquire", "wait", "wait_for"},
		[]string{"locked"},
	}
	threadQueue = &waitable{
		"a thread's queue", "use asyncio.Queue, or " + inThread,
		[]string{"Queue", "LifoQueue", "PriorityQueue", "SimpleQueue", "JoinableQueue"}, []string{"get", "put", "join"},
		[]string{"empty", "full", "qsize"},
	}
	waitables = []*waitable{
		threadFuture, threadLock, threadQueue,
		{"a thread's event", "use asyncio.Event, or " + inThread, []string{"Event", "Barrier"}, []string{"wait"}, nil},
		{"a thread", inThread, []string{"Thread", "Timer"}, []string{"join"}, []string{"is_alive"}},
		{
			"a process", "use asyncio.create_subprocess_exec, or " + inThread,
			[]string{"Popen", "Process", "popen"}, []string{"wait", "communicate", "join", "read", "readlines"},
			[]string{"poll", "kill", "is_alive"},
		},
		{
			"a pool", "await loop.run_in_executor(pool, ...)",
			[]string{"ThreadPoolExecutor", "ProcessPoolExecutor", "Pool", "ThreadPool", "apply_async", "map_async"},
			[]string{"map", "starmap", "apply", "get", "wait", "join"}, []string{"ready"},
		},
	}
	threadLibraries = []string{
		"concurrent.futures.", "threading.", "queue.", "multiprocessing.", "subprocess.", "os.popen",
		"asyncio.run_coroutine_threadsafe",
	}
)

// kindOf returns nil for anything else, such as asyncio's own locks and queues.
func kindOf(made astutil.Maker) *waitable {
	if !slices.ContainsFunc(threadLibraries, func(prefix string) bool { return strings.HasPrefix(made.Name, prefix) }) {
		return nil
	}
	last := made.Name[strings.LastIndexByte(made.Name, '.')+1:]
	if i := slices.IndexFunc(waitables, func(kind *waitable) bool { return slices.Contains(kind.makers, last) }); i >= 0 {
		return waitables[i]
	}
	return nil
}

// waitsOn returns the kind of object for which a call stops its thread, or nil.
func waitsOn(flow *callflow.Graph, call *callflow.Call) *waitable {
	if name := call.Name(); name == "concurrent.futures.wait" || name == "concurrent.futures.as_completed" {
		if isZero(call, call.Argument(1, "timeout")) {
			return nil
		}
		return threadFuture
	}
	method, isMethod := call.Func.(*syntax.Attribute)
	if !isMethod || call.Awaited || !mayWait(call.Call, method.Attr) || call.Target() != nil {
		return nil
	}
	made := astutil.MakerOf(flow, call.In.Here(method.Value))
	kind := kindOf(made)
	if kind == nil || !slices.Contains(kind.waits, method.Attr) || returnsAtOnce(call, method.Attr, made) {
		return nil
	}
	isSettled := slices.ContainsFunc(call.In.Calls, func(earlier *callflow.Call) bool {
		isAboutIt := syntax.LastName(receiver(earlier.Call)) == syntax.LastName(method.Value) ||
			kind == threadFuture && (len(earlier.Args) > 0 || astutil.CallsMethod(earlier.Call, "done"))
		return earlier.End <= call.Start && isAboutIt && slices.Contains(kind.settledBy, syntax.LastName(earlier.Func))
	})
	if isSettled {
		return nil
	}
	return kind
}

// mayWait is the cheap test, by name. It passes over the get of a dict and the join of a string.
func mayWait(call *syntax.Call, method string) bool {
	_, hasKey := call.Argument(0, "key").(*syntax.Str)
	_, ofText := receiver(call).(*syntax.Str)
	return (method != "get" || !hasKey) && !ofText &&
		slices.ContainsFunc(waitables, func(kind *waitable) bool { return slices.Contains(kind.waits, method) })
}

func returnsAtOnce(call *callflow.Call, method string, made astutil.Maker) bool {
	first := call.Argument(0, "timeout")
	switch method {
	case "put": // Only a queue with a limit can be full.
		if made.Call == nil || made.Call.Argument(0, "maxsize") == nil || isZero(call, made.Call.Argument(0, "maxsize")) {
			return true
		}
		first = call.Argument(1, "block")
	case "map", "starmap", "apply":
		first = nil
	}
	return isZero(call, first) || slices.ContainsFunc([]string{"timeout", "block", "blocking"},
		func(name string) bool { return isZero(call, call.Keyword(name)) })
}

func isZero(call *callflow.Call, argument syntax.Expr) bool {
	return slices.Contains([]python.Value{false, int64(0), 0.0}, call.In.Scope.Eval(argument))
}

// receiver is the object whose method is called, or nil.
func receiver(call *syntax.Call) syntax.Expr {
	if method, ok := call.Func.(*syntax.Attribute); ok {
		return method.Value
	}
	return nil
}
