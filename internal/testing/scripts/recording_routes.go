package scripts

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"
)

// addRecordingRoutes adds those for what a recording must get right: ids, cookies, streams and failures.
func addRecordingRoutes(routes *http.ServeMux) {
	var status, hits atomic.Int64
	routes.HandleFunc("/v1/status/{code}", func(_ http.ResponseWriter, r *http.Request) {
		code, _ := strconv.ParseInt(r.PathValue("code"), 10, 64)
		status.Store(code)
	})
	routes.HandleFunc("/v1/hits", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, hits.Load()) })
	// It answers with the status that was set last, and names the request.
	routes.HandleFunc("/v1/any/", func(w http.ResponseWriter, r *http.Request) {
		hits.Add(1)
		w.WriteHeader(max(int(status.Load()), http.StatusOK))
		if status.Load() < http.StatusBadRequest {
			fmt.Fprintf(w, "%s %s %s", r.Method, r.URL.Query().Get("cursor"), r.Header.Get("X-Amz-Target"))
		}
	})
	// With status 299 it fails as Slack does, and with 298 it hangs up in the middle.
	routes.HandleFunc("/v1/soft", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "27")
		_, _ = io.WriteString(w, map[int64]string{
			0: `{"ok":true,"text":"posted"}`, 299: `{"ok":false,"error":"auth"}`, 298: `{"ok":`,
		}[status.Load()])
	})
	// It sends the request's body back, with a checksum.
	routes.HandleFunc("/v1/mirror", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("X-Amz-Crc32", fmt.Sprint(crc32.ChecksumIEEE(body)))
		_, _ = w.Write(body)
	})
	routes.HandleFunc("/v1/rpc", func(w http.ResponseWriter, r *http.Request) {
		var call struct{ ID, Params json.RawMessage }
		_ = json.NewDecoder(r.Body).Decode(&call)
		fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"result":{"id":1,"params":%s}}`, call.ID, call.Params)
	})
	routes.HandleFunc("/v1/cookie", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{
			Name: "csrftoken", Value: "c5rf9a8b7c6d5e4f", Path: "/v1", Secure: true, Expires: time.Now().Add(time.Hour),
		})
	})
	// It never ends, and a token is split between two of its pieces.
	routes.HandleFunc("/v1/events", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for _, piece := range []string{"data: one\n\n", `data: {"access_token": "iss7`, "9Xq2Lm4Zp\"}\n\n", "data: end\n\n"} {
			_, _ = io.WriteString(w, piece)
			w.(http.Flusher).Flush()
			time.Sleep(50 * time.Millisecond)
		}
		<-r.Context().Done()
	})
}
