package mcpwire

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"toolkit/internal/base/parallel"
)

const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`

func connect(t *testing.T, in io.Reader, junk func([]byte, error) error) (*Lines, io.Reader) {
	written, out := io.Pipe()
	lines := &Lines{In: in, Out: out, Limit: 1 << 20, OnInvalidLine: junk}
	if _, err := lines.Connect(t.Context()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = lines.Close() })
	return lines, written
}

func TestMessagesSurviveLinesThatAreNot(t *testing.T) {
	long := `{"jsonrpc":"2.0","method":"` + strings.Repeat("x", 200_000) + `"}`
	input := []string{ping + "\r", "", " ", "Loading", "50%" + ping, `{"a":1}`, strings.Repeat("y", 3<<20), long, ping}
	var junk, got []string
	lines, _ := connect(t, strings.NewReader(strings.Join(input, "\n")), func(line []byte, why error) error {
		junk = append(junk, fmt.Sprintf("%.7s %v", line, errors.Is(why, ErrTooLong)))
		return nil
	})
	message, err := lines.Read(t.Context())
	for ; err == nil; message, err = lines.Read(t.Context()) {
		text, _ := jsonrpc.EncodeMessage(message)
		got = append(got, string(text))
	}
	if !errors.Is(err, io.EOF) || !slices.Equal(got, []string{ping, ping, long, ping}) {
		t.Errorf("got %.50q, then %v", got, err)
	}
	if want := []string{"Loading false", "50% false", `{"a":1} false`, "yyyyyyy true"}; !slices.Equal(junk, want) {
		t.Errorf("the junk is %q", junk)
	}
}

func TestJunkCanEndTheConnection(t *testing.T) {
	enough := errors.New("enough")
	lines, _ := connect(t, strings.NewReader("junk"+ping+"\n"+ping), func([]byte, error) error { return enough })
	if message, err := lines.Read(t.Context()); !errors.Is(err, enough) {
		t.Errorf("got %v, %v", message, err)
	}
}

func TestConcurrentWritesAreWholeLines(t *testing.T) {
	lines, written := connect(t, strings.NewReader(""), nil)
	message, _ := jsonrpc.DecodeMessage([]byte(ping))
	go func() {
		parallel.Each(20, func(int) { _ = lines.Write(t.Context(), message) })
		_ = lines.Close()
	}()
	if got, _ := io.ReadAll(written); string(got) != strings.Repeat(ping+"\n", 20) {
		t.Errorf("got %s", got)
	}
}

func TestAWaitingReadEndsWithItsContextOrTheConnection(t *testing.T) {
	silent, peer := io.Pipe()
	defer func() { _ = peer.Close() }()
	lines, _ := connect(t, silent, nil)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := lines.Read(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	_ = lines.Close()
	<-lines.Closed()
	if _, err := lines.Read(t.Context()); !errors.Is(err, io.EOF) {
		t.Errorf("got %v", err)
	}
}
