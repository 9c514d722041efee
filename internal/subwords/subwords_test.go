package subwords

import (
	"testing"

	"github.com/corpus/corpus/internal/words"
)

func TestMeasure(t *testing.T) {
	var source, target words.Counts
	if got := Measure(&source, &target, 0, "@@"); got != (Report{}) {
		t.Errorf("no rows gave %+v", got)
	}
	source.AddLine([]byte("t@@ ta@@ eer ta@@ 。"))
	target.AddLine([]byte("ta@@ lk 。"))
	want := Report{Rows: 2, Source: Side{5, 4, 2.5}, Target: Side{3, 3, 1.5}, Vocabulary: 5, Shared: Shared{2, 0.4, 0.625, 1.6}}
	if got := Measure(&source, &target, 2, "@@"); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
