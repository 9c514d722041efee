package tibetan

import (
	"iter"
	"math/bits"
	"strings"
)

// A Family is a particle whose spelling changes with the syllable before it.
type Family uint8

// The ten families of the Sum cu pa.
const (
	Genitive     Family = iota // གི ཀྱི གྱི འི ཡི
	Agentive                   // གིས ཀྱིས གྱིས ས ཡིས
	LaDon                      // ཏུ དུ སུ ར རུ
	Ornament                   // ཀྱང ཡང འང
	Continuative               // སྟེ ཏེ དེ
	Final                      // གོ ངོ དོ ནོ བོ མོ རོ ལོ སོ འོ ཏོ
	Question                   // གམ ངམ དམ ནམ བམ མམ རམ ལམ སམ འམ ཏམ
	Cing                       // ཅིང ཞིང ཤིང
	Ces                        // ཅེས ཞེས
	Cig                        // ཅིག ཞིག ཤིག
	familyCount
)

// Families returns every family, in order.
func Families() []Family {
	all := make([]Family, familyCount)
	for i := range all {
		all[i] = Family(i)
	}
	return all
}

// ParseFamily returns the family with the name that [Family.String] gives, in any letter case.
func ParseFamily(name string) (Family, bool) {
	for f := range familyCount {
		if strings.EqualFold(name, f.String()) {
			return f, true
		}
	}
	return 0, false
}

// String returns the family's name, such as "genitive" or "la-don".
func (f Family) String() string {
	if f >= familyCount {
		return "unknown"
	}
	return sumCuPa[f].name
}

// Forms returns every form of the family.
func (f Family) Forms() Mask { return rules().families[f].all }

// After returns the form to write after a word: the usual one for that word
// where it has a da-drag, and the joined one after an open syllable. It
// returns [NoForm] if the ending is unknown.
func (f Family) After(e Ending) Form {
	rule := &rules().families[f]
	if e.daDrag.usual.has(f) {
		return rule.usual[daDragColumn]
	}
	return rule.usual[e.suffix]
}

// Choices returns the forms that a writer may choose between after a word:
// that of [Family.After] and, after an open syllable, its equivalent that is a
// syllable of its own (ཡི for འི, རུ for ར). It is empty if the ending is unknown.
func (f Family) Choices(e Ending) Mask {
	rule := &rules().families[f]
	if e.daDrag.usual.has(f) {
		return rule.choices[daDragColumn]
	}
	return rule.choices[e.suffix]
}

// Accepted returns the validity mask: the forms that are correct after a word.
// It is wider than [Family.Choices], since it includes the rarer spelling where
// usage varies. After an unknown ending every form is accepted.
func (f Family) Accepted(e Ending) Mask {
	rule := &rules().families[f]
	var mask Mask
	if !e.daDrag.always.has(f) {
		mask = rule.accepted[e.suffix]
	}
	if e.daDrag.allowed.has(f) {
		mask |= rule.accepted[daDragColumn]
	}
	return mask
}

// A Form is one spelling of one family. Its numeric value is not stable: store its text.
type Form uint8

// NoForm is the zero Form. It has no text and is in no mask.
const NoForm Form = 0

// ParseForm returns the form that a whole syllable spells. It knows spelling
// alone, so the syllable may be another word: see [Form.Ambiguous]. Forms that
// join their host are found by [SplitJoined].
func ParseForm[T Text](syllable T) (Form, bool) {
	if len(syllable) > longestForm {
		return NoForm, false
	}
	form, ok := rules().bySpelling[string(syllable)]
	return form, ok
}

// String returns the form's letters, with no tsek.
func (f Form) String() string { return rules().forms[f].text }

// Family returns the family that the form belongs to.
func (f Form) Family() Family { return rules().forms[f].family }

// Joined reports whether the form is written as part of the syllable before it.
func (f Form) Joined() bool { return rules().forms[f].joined }

// Ambiguous reports whether the spelling is often another word, as དེ ("that"),
// ལམ ("path") and ཤིང ("tree") are.
func (f Form) Ambiguous() bool { return rules().forms[f].ambiguous }

// Ending returns the ending that the form presents to a particle after it.
func (f Form) Ending() Ending { return rules().forms[f].ending }

// A Mask is a set of forms.
type Mask uint64

// Has reports whether form is in the mask.
func (m Mask) Has(form Form) bool { return m>>form&1 != 0 }

func (m Mask) first() Form {
	if m == 0 {
		return NoForm
	}
	return Form(bits.TrailingZeros64(uint64(m)))
}

// All yields the forms in a fixed order, with a joined form before its equivalent.
func (m Mask) All() iter.Seq[Form] {
	return func(yield func(Form) bool) {
		for rest := m; rest != 0 && yield(rest.first()); rest &= rest - 1 {
		}
	}
}
