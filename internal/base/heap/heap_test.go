package heap

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func collectionPercent() uint64 {
	sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func TestTheDelayOutlastsExpectGrowthAndEndsAtTheNextCollection(t *testing.T) {
	t.Setenv("GOGC", "")
	usual := collectionPercent()
	ExpectGrowth()
	if delay.smallPages != nil {
		t.Fatal("ExpectGrowth acted without DelayCollection")
	}
	DelayCollection()
	ExpectGrowth()
	runtime.Gosched() // A cleanup that was wrongly left would run now.
	if collectionPercent() == usual {
		t.Fatal("ExpectGrowth ended the delay")
	}
	CollectAsUsual()
	for deadline := time.Now().Add(time.Minute); collectionPercent() != usual; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the delay did not end")
		}
	}
}
