package bench

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"toolkit/internal/testing/testenv"
)

// largeResults has a tool for each kind of result, of about 3 MB. Logs are cut off at 1 MB.
const largeResults = `import base64, random

def noise(size):
    return random.Random(0).randbytes(size)

def text() -> str:
    """Give words."""
    return "hello world 123 " * 200_000

def records() -> list:
    """Give many small strings."""
    return [{"id": f"r{n}", "city": "London", "tags": ["new", "paid"]} for n in range(55_000)]

def hexadecimal() -> str:
    """Give hex."""
    return noise(1_500_000).hex()

def encoded() -> str:
    """Give base64."""
    return base64.encodebytes(noise(2_250_000)).decode()

def escapes() -> str:
    """Give little but escapes."""
    return r"%41%2f&amp;\\\n%%&&\u0061=%25" * 100_000

def logs() -> str:
    """Print many lines."""
    print("".join(f"step {n} of the work is done\n" for n in range(30_000)))
    return "done"
`

// BenchmarkMasking should give ratios below 2.
func BenchmarkMasking(b *testing.B) {
	var long, short strings.Builder
	manifest := "format: 1\nname: bench\ntools: [large.py]\n"
	declared := manifest + "config:\n"
	for n := range 300 {
		sum := sha256.Sum256(fmt.Append(nil, n))
		fmt.Fprintf(&long, "K%d_KEY=%x\n", n, sum[:16])
		// A short value is a secret only if it is config in use.
		fmt.Fprintf(&short, "K%d_KEY=%x\n", n, sum[:3])
		declared += fmt.Sprintf("  K%d_KEY: {secret: true}\n", n)
	}
	toolkit := func(manifest, dotenv string) string {
		folder := b.TempDir()
		for name, text := range map[string]string{"toolkit.yaml": manifest, "large.py": largeResults, ".env": dotenv} {
			if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
				b.Fatal(err)
			}
		}
		return folder
	}
	none, withLong := toolkit(manifest, ""), toolkit(manifest, long.String())
	withShort := toolkit(declared, short.String())
	for _, tool := range []string{"text", "records", "hexadecimal", "encoded", "escapes", "logs"} {
		b.Run(tool, func(b *testing.B) {
			mocked := []string{testenv.Binary(b), "run", tool}
			live := []string{testenv.Binary(b), "run", "--live", tool}
			checks := []*check{
				{folder: none, words: mocked}, {folder: withLong, words: mocked},
				{folder: none, words: live}, {folder: withShort, words: live},
			}
			inTurn(b, checks...)
			took := func(i int) float64 { return median(checks[i].milliseconds) }
			b.ReportMetric(took(0), "none-ms")
			b.ReportMetric(took(1)/took(0), "ratio")
			b.ReportMetric(took(3)/took(2), "short-ratio")
		})
	}
}
