package toolargs

import (
	"slices"
	"testing"

	"github.com/spf13/pflag"

	"toolkit/spec"
)

func TestAFlagThatYieldsIsOursIfTheToolHasNothingLikeIt(t *testing.T) {
	ours := pflag.NewFlagSet("", pflag.ContinueOnError)
	ours.Bool("sandbox", false, "")
	if err := ours.SetAnnotation("sandbox", Yields, nil); err != nil {
		t.Fatal(err)
	}
	parsed, err := Parse(&spec.Tool{}, ours, []string{"--sandbox"})
	if err != nil || !slices.Equal(parsed.Ours, []string{"--sandbox"}) {
		t.Errorf("got %v, %v", parsed.Ours, err)
	}
}
