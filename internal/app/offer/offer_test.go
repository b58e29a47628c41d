package offer

import (
	"slices"
	"strings"
	"testing"

	"toolkit/spec"
)

func TestEachOfferGetsANameOfItsOwn(t *testing.T) {
	long := strings.Repeat("x", 64)
	var offers []*Offer
	for _, name := range []string{"a b", "a_b", "a_b", "a_b_2", long, long} {
		offers = append(offers, &Offer{Tool: &spec.Tool{Name: name}})
	}
	GiveNames(offers, func(o *Offer) string { return strings.ReplaceAll(o.Tool.Name, " ", "_") })
	var got []string
	for _, o := range offers {
		got = append(got, o.Name)
	}
	if want := []string{"a_b_3", "a_b", "a_b_4", "a_b_2", long, long[:62] + "_2"}; !slices.Equal(got, want) {
		t.Errorf("the names are %q", got)
	}
}
