package main

import (
	"flag"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/rogpeppe/go-internal/txtar"

	"toolkit/internal/testing/scripts"
	"toolkit/internal/testing/testenv"
)

func TestMain(m *testing.M) {
	// Some scripts mostly wait, for a timeout or a retry, so one test a core would leave cores idle.
	// This is only the default: -parallel is read later.
	_ = flag.Set("test.parallel", strconv.Itoa(runtime.GOMAXPROCS(0)+2))
	testenv.Main(m)
}

func TestScripts(t *testing.T) {
	t.Parallel()
	scripts.Run(t, "testdata/script")
}

// A script that stops, or leaves out a step, for lack of a package would pass without having checked it.
func TestNoScriptPassesForLackOfAPackage(t *testing.T) {
	paths, err := doublestar.FilepathGlob("**/testdata/**/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatal("there are no scripts:", err)
	}
	silent := regexp.MustCompile(`(?m)^(\[.*\] *)?(stop\b|\[!?exec:).*`)
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if line := silent.Find(archive.Comment); line != nil {
			t.Errorf("%s: use needs or skip in place of: %s", path, line)
		}
	}
}

func TestHTTPClients(t *testing.T) {
	t.Parallel()
	// Each client's recording is also replayed by another.
	for client, other := range map[string]string{
		"urllib": "requests", "requests": "aiohttp", "httpx": "urllib", "httpx_async": "requests", "aiohttp": "httpx",
	} {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			if client != "urllib" {
				testenv.Slow(t) // testdata/script/test_drill_clients.txtar is the quick check of these.
			}
			testenv.NeedModules(t, strings.TrimSuffix(client, "_async"))
			scripts.Run(t, "testdata/http_clients", "CLIENT="+client, "OTHER_CLIENT="+other)
		})
	}
}

// newUser returns the environment of a user with an empty home folder.
func newUser(t *testing.T) []string {
	return testenv.CleanEnvironment(t, testenv.Binary(t), t.TempDir())
}
