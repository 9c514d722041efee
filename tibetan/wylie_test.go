package tibetan_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/corpus/corpus/tibetan"
)

func TestWylieBothWays(t *testing.T) {
	for wylie, script := range map[string]string{
		"bkra shis bde legs/":           "བཀྲ་ཤིས་བདེ་ལེགས།",
		"bsgrubs brgyad brla bzlas":     "བསྒྲུབས་བརྒྱད་བརླ་བཟླས",
		"g.yag gyag g.ya'":              "གཡག་གྱག་གཡའ",
		"rtswa grwa dwags phywa":        "རྩྭ་གྲྭ་དྭགས་ཕྱྭ",
		"mkha' mkha'i pa'am le'ur 'od":  "མཁའ་མཁའི་པའམ་ལེའུར་འོད",
		"dgas 'gas dmas mangs bags":     "དགས་འགས་དམས་མངས་བགས",
		"gnad dag bdag gyurd":           "གནད་དག་བདག་གྱུརད",
		"a ru ra ut+pal e raN+Da":       "ཨ་རུ་ར་ཨུཏྤལ་ཨེ་རཎྜ",
		"oM ma Ni pad+me hU~M":          "ཨོཾ་མ་ཎི་པདྨེ་ཧཱུྃ",
		"shAkya kau k+Sha kr-i AHhU~M`": "ཤཱཀྱ་ཀཽ་ཀྵ་ཀྲྀ་ཨཱཿཧཱུྂ",
		"ka.i k? fa":                    "ཀཨི་ཀ྄་ཕ༹",
		"dang /_/cig_lo 25 ":            "དང་། །ཅིག ལོ་༢༥་",
		`@#/_ka [see \[4\]]_kha`:        "༄༅། ཀ་see [4] ཁ",
		`ka \u0f72`:                     "ཀ་ི",
		"":                              "",
	} {
		if got, err := tibetan.FromWylie(wylie); got != script || err != nil {
			t.Errorf("%s gives %s (%v), want %s", wylie, got, err, script)
		}
		if got := tibetan.ToWylie(script); got != wylie {
			t.Errorf("%s gives %s, want %s", script, got, wylie)
		}
	}
}

func TestWylieAsPeopleTypeIt(t *testing.T) {
	for wylie, want := range map[string]string{
		"Sangs rgyas": "སངས་རྒྱས", "Dpal Mkha’": "དཔལ་མཁའ", "Tshe Nyi": "ཚེ་ཉི", "Ta Sha": "ཊ་ཥ", "rdo-rje": "རྡོ་རྗེ",
		"ka  kha/ /": "ཀ་ཁ། །", "dharma bha": "དྷརྨ་བྷ", "in+dra": "ཨིནྡྲ", "ka [a [b]] ཁ": "ཀ་a [b] ཁ",
	} {
		if got, err := tibetan.FromWylie(wylie); got != want || err != nil {
			t.Errorf("%s gives %s (%v), want %s", wylie, got, err, want)
		}
	}
}

func TestWhatIsNotWylieIsReportedAndKept(t *testing.T) {
	for wylie, c := range map[string]struct{ script, fault string }{
		"ka qa":    {"ཀ་qཨ", `"qa" is not Wylie: it has a character`},
		"ka rgy":   {"ཀ་རགཡ", `"rgy" is not Wylie: it has no vowel`},
		"ka [note": {"ཀ་note", "its [ is not closed"},
		`ka \u0`:   {`ཀ་\ཨུ༠`, "its escape is incomplete"},
	} {
		if got, err := tibetan.FromWylie(wylie); got != c.script || err == nil || !strings.Contains(err.Error(), c.fault) {
			t.Errorf("%s gives %s and %v", wylie, got, err)
		}
	}
}

func TestHugeSyllablesSurvive(t *testing.T) {
	for _, unit := range []string{"ཀ", "\u0F90", "\u0F72\u0F90", "ཀཿ"} {
		text := "ཀ" + strings.Repeat(unit, 1<<18/len(unit))
		if back, err := tibetan.FromWylie(tibetan.ToWylie(text)); err != nil || back != tibetan.Normalize(text) {
			t.Errorf("a run of %+q is changed (%v)", unit, err)
		}
	}
}

func FuzzFromWylie(f *testing.F) {
	for _, seed := range []string{"bsgrubs/ /", "g.ya' k+Sh+mI~M`", `[a\]\u0f40`, "+.-i^?", "\\", "Dpal’"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, wylie string) {
		if script, _ := tibetan.FromWylie(wylie); utf8.ValidString(wylie) && !utf8.ValidString(script) {
			t.Errorf("%q gives the invalid %q", wylie, script)
		}
	})
}
