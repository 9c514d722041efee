package tibetan

import (
	"strings"
	"sync"
)

// Da-drag is an old second suffix ད after ན, ར or ལ. It is no longer written,
// but some words still take the particles that it called for, and not in every
// family: གྱུར takes ཏོ and ཅིག, yet དུ.

type familySet uint16

func (s familySet) has(f Family) bool { return s>>f&1 != 0 }

// daDrag holds the families in which a word's da-drag form is correct, those
// in which it is the usual form, and those in which it is the only one.
type daDrag struct{ allowed, usual, always familySet }

const everyFamily = 1<<familyCount - 1

// writtenDaDrag serves the old spellings that show the letter, such as གྱུརད.
var writtenDaDrag = daDrag{everyFamily, everyFamily, everyFamily}

var (
	daDragOnce  sync.Once
	daDragIndex map[string]daDrag
)

func daDragWords() map[string]daDrag {
	daDragOnce.Do(func() {
		daDragIndex = map[string]daDrag{}
		for f, usage := range daDragUsage {
			bit := familySet(1) << f
			addDaDrag(usage.always, daDrag{bit, bit, bit})
			addDaDrag(usage.usually, daDrag{bit, bit, 0})
			addDaDrag(usage.sometimes, daDrag{bit, 0, 0})
		}
	})
	return daDragIndex
}

func addDaDrag(words string, add daDrag) {
	for word := range strings.FieldsSeq(words) {
		d := daDragIndex[word]
		daDragIndex[word] = daDrag{d.allowed | add.allowed, d.usual | add.usual, d.always | add.always}
	}
}

// daDragUsage lists, for each family, the syllables that take its da-drag form
// in Classical Tibetan. The other three families are spelt the same either way.
var daDragUsage = [familyCount]struct{ always, usually, sometimes string }{
	LaDon: {
		usually:   `ཀུན ཕྱིན རོལ ཤིན`,
		sometimes: `བསྟན འབྱིན རྐྱེན རྒྱན རྒྱུན ལེན`,
	},
	Ornament: {
		always: `འོན`,
		usually: `ཀུན གཏོར གནོན གསན གསོལ གྱུར གྱོན ངན ཉན ཉེན ཐར ནོན ཕྱིན བཀུར བཏུལ བཏོན
			བཙལ བརྒྱན བརྟན བརྟེན བསལ བསྐོར བསྒྱུར བསྟན བསྟེན བྱོན མཁྱེན མཉན མནན མཚན མཚར ཞེན
			ཟིན འཁོར འཁྲུལ འགྲེལ འདོན འདྲེན འཕེན འབྱིན འབྱོར འབྲེལ འཚལ འཛིན འཛེར རུལ རྟོན ལེན
			སེལ སོན སྙན སྙེན སྟེན སྟོན སྤྲུལ སྦྱར སྨིན སྨོན སྩལ སྩོལ`,
		sometimes: `གཉེར གསོན ཉོན དཀྲོལ དོན ཕུལ བསྙེན ཚོལ ཟན ཟེར འགུལ འོར རོལ རྐྱེན རྒལ རྒྱན
			རྒྱུན རྟེན རྡུལ ལན ལྷན ཤིན སྤྲིན སྦྱོར སྦྲོན`,
	},
	Cing: {
		always: `འཛིན རྟེན སྟོན`,
		usually: `ཀུན གཏོར གནོན གསན གྱུར ངན ཉན ཉེན ཐར ནོན ཕྱིན བཏུལ བཏོན བརྒྱན བརྟེན བསལ
			བསྐོར བསྒྱུར བསྙེན བསྟན བསྟེན བྱོན མཁྱེན མཉན མནན ཞེན ཟིན འཁྲུལ འགྲེལ འདོན འདྲེན འཕེན
			འབྱིན འབྱོར འབྲེལ འཛེར འོན རུལ རོལ རྐྱེན རྟོན རྡུལ ལེན སེལ སོན སྙན སྙེན སྟེན
			སྤྲིན སྦྱར སྦྲོན སྨིན སྨོན སྩལ སྩོལ`,
		sometimes: `ཁྱེར གཉེར གསོན གྱོན ཉོན དཀྲོལ དོན བཀུར བར བརྟན མཚན མཚར ཟན འཁོར འགུལ འཚལ
			འོར རྒལ རྒྱན རྒྱུན ལན ལྷན ཤིན སྤྲུལ`,
	},
	Cig: {
		always: `གྱུར ཉོན ལྷན`,
		usually: `ཀུན ཁྱེར གཉེར གཏོར གནོན གསན གསོན གསོལ གྱོན ངན ཉན ཉེན ཐར དཀྲོལ ནོན ཕུལ
			ཕྱིན བཏུལ བཏོན བརྒྱན བརྟེན བསལ བསྐོར བསྒྱུར བསྟན བསྟེན བྱིན བྱོན མཁྱེན མཉན མནན མཚར
			ཚོལ ཞེན ཟན ཟིན ཟེར འཁྲུལ འགྲེལ འདོན འདྲེན འཕེན འབྱིན འབྱོར འབྲེལ འཛིན འཛེར འོན
			འོར རུལ རྒལ རྒྱུན རྟོན རྡུལ ལན ལེན སོན སྙན སྙེན སྟེན སྟོན སྤྲིན སྤྲུལ སྦྱོར
			སྦྲོན སྨིན སྨོན སྩལ སྩོལ`,
		sometimes: `དོན བཀུར བཙལ བརྟན བསྙེན མཚན འཁོར འགུལ འཚལ རོལ རྐྱེན རྒྱན རྟེན ཤིན སེལ སྦྱར`,
	},
	Ces: {
		usually: `ཀུན གཏོར གནོན གསན གྱུར ངན ཉན ཉེན ཐར དོན ནོན བཏུལ བཏོན བརྒྱན བརྟེན བསལ
			བསྐོར བསྒྱུར བསྟན བསྟེན བྱོན མཉན མནན ཞེན ཟིན འཁྲུལ འགྲེལ འདོན འདྲེན འཕེན འབྱིན འབྱོར
			འབྲེལ འཛིན འཛེར འོན རུལ རྐྱེན རྒྱན རྒྱུན རྟོན རྡུལ སོན སྙན སྙེན སྟེན སྟོན སྤྲིན
			སྤྲུལ སྨིན སྨོན སྩལ སྩོལ`,
		sometimes: `ཁྱེར གཉེར གསོན གྱོན ཉོན དཀྲོལ ཕུལ ཕྱིན བཀུར བཙལ བར བརྟན བསྙེན མཁྱེན མཚན མཚར
			ཚོལ ཟན ཟེར འཁོར འགུལ འོར རོལ རྒལ རྟེན ལན ལེན ལྷན ཤིན སེལ སྦྱར སྦྱོར
			སྦྲོན`,
	},
	Final: {
		always: `གྱུར མཁྱེན སྟོན སྩལ`,
		usually: `ཀུན གཏོར གནོན གསན གསོལ ངན ཉན ཉེན ཐར དཀྲོལ དོན ནོན ཕྱིན བཏུལ བཏོན བརྒྱན
			བརྟེན བསལ བསྐོར བསྙེན བསྟན བསྟེན བྱོན མཉན མནན མཚར ཞེན ཟིན འཁྲུལ འགུལ འགྲེལ འདོན
			འདྲེན འཕེན འབྱིན འབྱོར འབྲེལ འཛིན འཛེར འོན རུལ རྐྱེན རྒལ རྒྱན རྒྱུན རྟེན རྟོན རྡུལ
			ལེན སོན སྙན སྙེན སྟེན སྤྲིན སྤྲུལ སྨིན སྨོན`,
		sometimes: `གཉེར གསོན གྱོན ཉོན བཀུར བཙལ བར བརྟན བསྒྱུར བྱིན མཚན ཟན འཚལ འོར རོལ ལན
			ལྷན ཤིན སེལ སྦྱར སྦྲོན སྩོལ`,
	},
	Question: {
		usually: `ཀུན གཉེར གཏོར གནོན གསན གྱུར ངན ཉན ཉེན ཐར ནོན ཕྱིན བཏུལ བརྒྱན བརྟེན བསལ
			བསྐོར བསྒྱུར བསྟན བསྟེན བྱོན མཁྱེན མཉན མནན མཚར ཞེན ཟིན འཁྲུལ འགྲེལ འདོན འདྲེན འཕེན
			འབྱིན འབྱོར འབྲེལ འཛིན འཛེར འོན རུལ རྐྱེན རྒྱན རྟོན རྡུལ ལེན སེལ སོན སྙན སྙེན
			སྟེན སྟོན སྨིན སྨོན སྩལ སྩོལ`,
		sometimes: `གསོན གསོལ གྱོན ཉོན དཀྲོལ དོན ཕུལ བཀུར བཏོན བཙལ བརྟན མཚན ཚོལ ཟན ཟེར འཁོར
			འགུལ འཚལ འོར རོལ རྒལ རྟེན ལན ལྷན ཤིན སྤྲིན སྤྲུལ སྦྱར སྦྱོར སྦྲོན`,
	},
}
