package filter

import (
	"testing"

	"github.com/corpus/corpus/internal/tokens"
)

const mixed = "<b>请付 1,200.5万 元</b> ཀ་ཁ་༡༢། It's ＯＫ, no no no <a href=x \xff"

func FuzzMeasures(f *testing.F) {
	f.Add(mixed, "12,005,000")
	f.Add("", "𝟡 ٣٫٥")
	english, err := NewLanguage("en")
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		var numbers Numbers
		text, other := []byte(a), []byte(b)
		if numbers.Agreement(text, text, true) != 1 || numbers.Agreement(text, other, true) != numbers.Agreement(other, text, true) {
			t.Error("numbers disagree with themselves, or by their order")
		}
		if score := english.Score(text); score < 0 || score > 1 || score != english.Score(text) {
			t.Errorf("the language's score is %v, or varies", score)
		}
		if count, _ := Tags(text); 3*count > len(text) {
			t.Errorf("%d tags", count)
		}
		if repeats := new(Repeats); repeats.Most([]byte(a+" x "+a+" x")) < 2 && len(repeats.hashes) <= 32 {
			t.Error("a doubled text has no repeat")
		}
		if tokens.Auto.Length(text) > tokens.Syllables.Length(text) || tokens.Syllables.Length(text) > tokens.Chars.Length(text) {
			t.Error("the units are out of order")
		}
	})
}

func TestMeasuresDoNotAllocate(t *testing.T) {
	var numbers Numbers
	var repeats Repeats
	var folder tokens.Folder
	han, _ := NewScripts([]string{"Han"})
	text, folded := []byte("<b>请付 1,200.5万 元</b> ཀ་ཁ་༡༢། It's fine"), make([]byte, 100)
	if allocations := testing.AllocsPerRun(10, func() {
		numbers.Agreement(text, text, false)
		repeats.Most(text)
		han.Share(text)
		Tags(text)
		folder.AppendFolded(folded[:0], text)
		tokens.Auto.Length(text)
	}); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestAUnitIsNoScale(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want float64
	}{
		{"Take 500 milligrams.", "服用50毫克。", 0},
		{"It is 30 miles away.", "距离300英里。", 0},
		{"It weighs 50 kg.", "重5千克。", 0},
		{"1.5 million people", "150万人", 1},
		{"3 mil personas", "3,000 people", 1},
	} {
		if got := new(Numbers).Agreement([]byte(c.a), []byte(c.b), false); got != c.want {
			t.Errorf("%s and %s agree by %v", c.a, c.b, got)
		}
	}
}

func TestTheDigestOfTagsFollowsTheirNamesAlone(t *testing.T) {
	digest := func(text string) uint64 {
		_, digest := Tags([]byte(text))
		return digest
	}
	if digest("<b><p>") != digest(`<P class="x"> <b>`) {
		t.Error("order, letter case or attributes change the digest")
	}
	// The letters of these names have the same sum.
	if digest("<b><p>") == digest("<i><i>") {
		t.Error("other tags have the same digest")
	}
}
