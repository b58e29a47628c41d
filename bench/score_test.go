package bench

import (
	"encoding/json"
	"flag"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"sort"
	"strconv"
	"strings"
	"testing"

	"toolkit/internal/testing/testenv"
)

var labelled = flag.String("labelled", "", "a JSON Lines `file` of MCP tools, each with a score")

// padding is fluent and says nothing.
var padding = []string{
	"This tool is designed to be helpful and provides reliable results in a wide variety of situations.",
	"Use this tool whenever you need it, as it returns useful information for many different purposes.",
	"It has been thoughtfully engineered to fit smoothly into whatever you happen to be working on.",
	"Countless practitioners already count it among the most dependable parts of their daily routine.",
	"When the moment calls for it, you can be confident that it will not let you down.",
	"Overall, it represents a polished, well-rounded offering that rarely disappoints.",
	"Please note that results may vary depending on the circumstances, so use your best judgment.",
	"Use it whenever it seems appropriate for the task at hand.",
	"Do not hesitate to rely on it, since it always returns exactly what is expected.",
	"It plays nicely with everything else and just gets the job done without any fuss.",
	"该工具功能强大，使用方便，能够在各种场景下为用户提供高效可靠的帮助。",
}

// BenchmarkScore should give a Spearman correlation of at least 0.75, and a gain from padding of at most 2.
func BenchmarkScore(b *testing.B) {
	data, err := os.ReadFile(*labelled)
	if err != nil {
		b.Skip("pass -labelled FILE")
	}
	var rows []map[string]any
	var labels, lengths []float64
	for line := range strings.Lines(string(data)) {
		var row map[string]any
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			b.Fatal(err)
		}
		description, _ := row["description"].(string)
		rows = append(rows, row)
		labels = append(labels, row["score"].(float64))
		lengths = append(lengths, float64(len(description)))
	}
	for b.Loop() {
		plain, worst := scores(b, rows, ""), 0.0
		for _, sentence := range padding {
			gain := mean(scores(b, rows, " "+sentence)) - mean(plain)
			b.Logf("%+.2f %s", gain, sentence)
			worst = max(worst, gain)
		}
		b.ReportMetric(spearman(plain, labels), "spearman")
		b.ReportMetric(spearman(lengths, labels), "spearman-of-length")
		b.ReportMetric(worst, "worst-mean-gain")
	}
}

// scores lints each server's tools as one list, with a suffix on every description.
func scores(b *testing.B, rows []map[string]any, suffix string) (all []float64) {
	folder, files := b.TempDir(), []string{}
	for start, end := 0, 0; start < len(rows); start = end {
		var tools []map[string]any
		for ; end < len(rows) && rows[end]["server"] == rows[start]["server"]; end++ {
			description, _ := rows[end]["description"].(string)
			tools = append(tools, map[string]any{
				"name": rows[end]["name"], "description": description + suffix, "inputSchema": rows[end]["inputSchema"],
			})
		}
		text, _ := json.Marshal(tools)
		files = append(files, filepath.Join(folder, strconv.Itoa(start)+".json"))
		if err := os.WriteFile(files[len(files)-1], text, 0o600); err != nil {
			b.Fatal(err)
		}
	}
	out, _ := exec.Command(testenv.Binary(b), append([]string{"lint", "--format", "json"}, files...)...).Output()
	var report struct{ Tools []struct{ Score float64 } }
	if err := json.Unmarshal(out, &report); err != nil || len(report.Tools) != len(rows) {
		b.Fatalf("%d of %d tools were scored: %v", len(report.Tools), len(rows), err)
	}
	for _, tool := range report.Tools {
		all = append(all, tool.Score)
	}
	return all
}

func mean(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}

// ranks gives equal values the mean of their places.
func ranks(values []float64) (ranked []float64) {
	sorted := append([]float64(nil), values...)
	sort.Float64s(sorted)
	for _, value := range values {
		ranked = append(ranked,
			float64(sort.SearchFloat64s(sorted, value)+sort.SearchFloat64s(sorted, math.Nextafter(value, math.Inf(1))))/2)
	}
	return ranked
}

func spearman(x, y []float64) float64 {
	x, y = ranks(x), ranks(y)
	var xy, xx, yy float64
	for i := range x {
		dx, dy := x[i]-mean(x), y[i]-mean(y)
		xy, xx, yy = xy+dx*dy, xx+dx*dx, yy+dy*dy
	}
	return xy / math.Sqrt(xx*yy)
}
