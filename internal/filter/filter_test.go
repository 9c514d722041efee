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
