package tibetan

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// daDragColumn follows the columns of the suffixes, which are indexed by Suffix.
const (
	daDragColumn = suffixCount
	columnCount  = daDragColumn + 1
	longestForm  = len("ཀྱིས")
)

// sumCuPa is the agreement table. A row has one cell for each of the suffixes
// ག ང ད ན བ མ ར ལ ས, then one for open syllables and one for da-drag. In a cell
// the first form is the usual one, "+" marks a form that joins its host, and
// "?" a spelling that is accepted but never written.
var sumCuPa = [familyCount]struct{ name, row string }{
	Genitive:     {"genitive", "གི གི ཀྱི གྱི ཀྱི གྱི གྱི གྱི ཀྱི +འི,ཡི གྱི"},
	Agentive:     {"agentive", "གིས གིས ཀྱིས གྱིས ཀྱིས གྱིས གྱིས གྱིས ཀྱིས +ས,ཡིས གྱིས"},
	LaDon:        {"la-don", "ཏུ དུ དུ དུ ཏུ དུ དུ དུ སུ +ར,རུ ཏུ"},
	Ornament:     {"ornament", "ཀྱང ཡང ཀྱང ཡང ཀྱང ཡང ཡང ཡང ཀྱང +འང,ཡང,?འང ཀྱང"},
	Continuative: {"continuative", "སྟེ སྟེ དེ ཏེ སྟེ སྟེ ཏེ ཏེ ཏེ སྟེ ཏེ"},
	Final:        {"final", "གོ ངོ དོ ནོ བོ མོ རོ ལོ སོ +འོ ཏོ"},
	Question:     {"question", "གམ ངམ དམ ནམ བམ མམ རམ ལམ སམ +འམ,?འམ ཏམ"},
	Cing:         {"cing", "ཅིང ཞིང ཅིང ཞིང ཅིང ཞིང ཞིང ཞིང ཤིང ཞིང ཅིང"},
	Ces:          {"ces", "ཅེས ཞེས ཅེས ཞེས ཅེས ཞེས ཞེས ཞེས ཞེས ཞེས ཅེས"},
	Cig:          {"cig", "ཅིག ཞིག ཅིག ཞིག ཅིག ཞིག ཞིག ཞིག ཤིག ཞིག ཅིག"},
}

// homographs are the forms whose spelling is also that of a common word or
// of a syllable in one.
const homographs = "དེ ཡི སུ རུ ཡང ཞིང ཤིང གོ ངོ དོ ནོ བོ མོ རོ ལོ སོ གམ ངམ དམ ནམ བམ རམ ལམ"

type formInfo struct {
	text      string
	family    Family
	joined    bool
	ambiguous bool
	ending    Ending
}

type familyRule struct {
	all      Mask
	usual    [columnCount]Form
	choices  [columnCount]Mask
	accepted [columnCount]Mask
}

// ruleSet is sumCuPa compiled for look-up.
type ruleSet struct {
	forms      []formInfo
	families   [familyCount]familyRule
	bySpelling map[string]Form
	joined     []Form
}

var (
	compileOnce sync.Once
	compiled    atomic.Pointer[ruleSet]
)

func rules() *ruleSet {
	if set := compiled.Load(); set != nil {
		return set
	}
	return compileRules()
}

func compileRules() *ruleSet {
	compileOnce.Do(func() {
		set := &ruleSet{forms: []formInfo{NoForm: {}}, bySpelling: map[string]Form{}}
		for f := range familyCount {
			set.addFamily(f)
		}
		compiled.Store(set)
	})
	return compiled.Load()
}

func (set *ruleSet) addFamily(f Family) {
	rule := &set.families[f]
	cells := strings.Fields(sumCuPa[f].row)
	// The open column goes first, so that a joined form precedes its equivalent in every mask.
	for _, column := range [...]Suffix{Open, Ga, Nga, Da, Na, Ba, Ma, Ra, La, Sa, daDragColumn} {
		for spelling := range strings.SplitSeq(cells[column-Ga], ",") {
			spelling, neverWritten := strings.CutPrefix(spelling, "?")
			form := set.form(f, spelling)
			rule.all |= 1 << form
			rule.accepted[column] |= 1 << form
			if !neverWritten {
				rule.choices[column] |= 1 << form
			}
		}
		rule.usual[column] = rule.choices[column].first()
	}
	rule.accepted[UnknownSuffix] = rule.all
}

// form returns the form with this spelling, adding it if it is new.
func (set *ruleSet) form(f Family, spelling string) Form {
	if form, ok := set.bySpelling[spelling]; ok {
		return form
	}
	form := Form(len(set.forms))
	text, joined := strings.CutPrefix(spelling, "+")
	info := formInfo{text: text, family: f, joined: joined}
	if joined {
		info.ambiguous = len(text) == width
		info.ending = suffixOf("པ" + text).Ending()
		set.joined = append(set.joined, form)
	} else {
		info.ambiguous = slices.Contains(strings.Fields(homographs), text)
		info.ending = suffixOf(text).Ending()
		set.bySpelling[text] = form
	}
	set.forms = append(set.forms, info)
	return form
}
