package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"toolkit/internal/testing/testenv"
)

// inFolder runs the binary as a new user, and gives all that it printed and its exit code.
func inFolder(t *testing.T, folder string, words ...string) (string, int) {
	t.Helper()
	command := exec.Command(testenv.Binary(t), append([]string{"-C", folder}, words...)...)
	command.Env = append(newUser(t), "TOOLKIT_PYTHON="+testenv.Python(t))
	out, _ := command.CombinedOutput()
	return string(out), command.ProcessState.ExitCode()
}

func replaceIn(t *testing.T, path, old, text string) {
	t.Helper()
	source, err := os.ReadFile(path)
	if err != nil || strings.Count(string(source), old) != 1 {
		t.Fatalf("%s does not have %q once: %v", path, old, err)
	}
	if err := os.WriteFile(path, []byte(strings.Replace(string(source), old, text, 1)), 0o600); err != nil {
		t.Fatal(err)
	}
}

// startHelpdesk gives a copy of the example whose .env leads to a server of its own.
func startHelpdesk(t *testing.T) (folder string) {
	t.Helper()
	folder = copyOf(t, "examples/helpdesk")
	server := exec.Command(testenv.Python(t), filepath.Join(folder, "tests", "server.py"), "0")
	out, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	address, _ := bufio.NewReader(out).ReadString('\n')
	settings := "HELPDESK_TOKEN=local-test-token\nHELPDESK_URL=" + address
	if err := os.WriteFile(filepath.Join(folder, ".env"), []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestTheHelpdeskExamplePasses(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"lint", "test"} {
		if out, code := inFolder(t, copyOf(t, "examples/helpdesk"), command); code != 0 || strings.Contains(out, "warn") {
			t.Errorf("%s exited with %d:\n%s", command, code, out)
		}
	}
}

func TestTheHelpdeskExampleRecordsWhatItHas(t *testing.T) {
	t.Parallel()
	folder := startHelpdesk(t)
	if err := os.RemoveAll(filepath.Join(folder, "tests", "recordings")); err != nil {
		t.Fatal(err)
	}
	if out, code := inFolder(t, folder, "test", "--record", "--no-faults"); code != 0 {
		t.Fatalf("it exited with %d:\n%s", code, out)
	}
	files, _ := filepath.Glob("examples/helpdesk/tests/recordings/*")
	for _, file := range files {
		kept, _ := os.ReadFile(file)
		made, _ := os.ReadFile(filepath.Join(folder, "tests", "recordings", filepath.Base(file)))
		if string(made) != string(kept) {
			t.Errorf("%s is now recorded as:\n%s", file, made)
		}
	}
	if len(files) == 0 {
		t.Error("the example has no recordings")
	}
}

func TestEveryBreakOfTheHelpdeskExampleFails(t *testing.T) {
	t.Parallel()
	const (
		remove  = `    send("DELETE", f"/tickets/{ticket_id}")` + "\n"
		comment = `    send("POST", f"/tickets/{ticket_id}/comments", body={"text": comment, "notify": False})` + "\n"
		patch   = `    send("PATCH", f"/tickets/{ticket_id}", body={"status": "closed"})` + "\n"
		create  = `send("POST", "/tickets", body={"subject": subject, "priority": priority})`
		insert  = `        database.execute("INSERT INTO notes VALUES (?, ?)", (ticket_id, text))` + "\n"
	)
	// A tool that writes still says that it has, so only its requests or a later step can show the fault.
	for name, edit := range map[string]struct{ file, old, text, failing string }{
		"a dropped DELETE":     {"tickets.py", remove, "", "spam"},
		"a dropped comment":    {"tickets.py", comment, "", "close, then read"},
		"a dropped PATCH":      {"tickets.py", patch, "", "close, then read"},
		"GET for DELETE":       {"tickets.py", `"DELETE"`, `"GET"`, "spam"},
		"PUT for PATCH":        {"tickets.py", `"PATCH"`, `"PUT"`, "close, then read"},
		"the wrong id":         {"tickets.py", remove, strings.Replace(remove, "_id}", "_id + 1}", 1), "spam"},
		"no id":                {"tickets.py", remove, `    send("DELETE", "/tickets")` + "\n", "spam"},
		"the wrong path":       {"tickets.py", "/comments", "/notes", "close, then read"},
		"the wrong status":     {"tickets.py", `{"status": "closed"}`, `{"status": "open"}`, "close, then read"},
		"the wrong text":       {"tickets.py", `"text": comment`, `"text": comment[:10]`, "close, then read"},
		"the customer is told": {"tickets.py", `"notify": False`, `"notify": True`, "close, then read"},
		"a dropped field":      {"tickets.py", `, "priority": priority}`, "}", "urgent ticket"},
		"an extra field":       {"tickets.py", `"priority": priority}`, `"priority": priority, "vip": 1}`, "urgent ticket"},
		"a doubled POST":       {"tickets.py", create, "(" + create + " and " + create + ")", "urgent ticket"},
		"a doubled DELETE":     {"tickets.py", remove, remove + remove, "spam"},
		"the wrong order":      {"tickets.py", comment + patch, patch + comment, "close, then read"},
		"an extra query":       {"tickets.py", remove, strings.Replace(remove, `")`, `?all=1")`, 1), "spam"},
		"a dropped cursor":     {"tickets.py", `, "cursor": cursor}`, "}", "second page"},
		"a read that writes":   {"tickets.py", `    return send("GET"`, patch + `    return send("GET"`, "unknown ticket"},
		"no content type":      {"client.py", `request.add_header("Content-Type", "application/json")`, "", "urgent"},
		"no idempotency key":   {"client.py", `if method == "POST"`, "if False", "urgent ticket"},
		"a dropped INSERT":     {"notes.py", insert, "", "a note joins"},
		"a doubled INSERT":     {"notes.py", insert, insert + insert, "a note joins"},
		"no commit":            {"notes.py", "database.commit()", "", "a note joins"},
		"the wrong row":        {"notes.py", "(ticket_id, text))", "(ticket_id + 1, text))", "a note joins"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder := copyOf(t, "examples/helpdesk")
			replaceIn(t, filepath.Join(folder, edit.file), edit.old, edit.text)
			out, code := inFolder(t, folder, "test", "--no-faults")
			if code != 1 || !strings.Contains(out, ": "+edit.failing) || strings.Contains(out, "does not load") {
				t.Errorf("it exited with %d:\n%s", code, out)
			}
		})
	}
}

func copyOf(t *testing.T, source string) string {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS(source)); err != nil {
		t.Fatal(err)
	}
	return folder
}
