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
		const allButLaDon = everyFamily &^ (1 << LaDon)
		addDaDrag(daDragThroughout, daDrag{allButLaDon, allButLaDon, 0})
		addDaDrag(daDragRare, daDrag{allButLaDon, 0, 0})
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

// The lists follow usage in Classical Tibetan, as counted in the translation
// memory of 84000. The genitive, agentive and continuative are spelt the same either way.

// daDragThroughout are the syllables that usually take the da-drag form of every family but la-don.
const daDragThroughout = `ཀུན གཏོར གནོན གསན གྱུར ངན ཉན ཉེན ཐར ནོན བཏུལ བརྒྱན བརྟེན བསལ བསྐོར བསྟན བསྟེན བྱོན
	མཉན མནན ཞེན ཟིན འཁྲུལ འགྲེལ འདོན འདྲེན འཕེན འབྱིན འབྱོར འབྲེལ འཛིན འཛེར འོན རུལ རྟོན སོན
	སྙན སྙེན སྟེན སྟོན སྨིན སྨོན སྩལ`

// daDragRare are seen with those forms too seldom to call them usual.
const daDragRare = `གདོན གཟོན བདར བཞེན བསྐྲིན བསྐྲུན བསྙིལ བསྣུན བྲེལ མཉེལ ཞན འགྱེལ འཆལ འཐོན སྟོར སྦྲན སྦྲེལ`

// daDragUsage adds what holds for one family alone.
var daDragUsage = [familyCount]struct{ always, usually, sometimes string }{
	LaDon: {
		usually:   `ཀུན ཕྱིན རོལ ཤིན`,
		sometimes: `བསྟན འབྱིན རྐྱེན རྒྱན རྒྱུན ལེན`,
	},
	Ornament: {
		always:  `འོན`,
		usually: `གསོལ གྱོན ཕྱིན བཀུར བཏོན བཙལ བརྟན བསྒྱུར མཁྱེན མཚན མཚར འཁོར འཚལ ལེན སེལ སྤྲུལ སྦྱར སྩོལ`,
		sometimes: `གཉེར གསོན ཉོན དཀྲོལ དོན ཕུལ བསྙེན ཚོལ ཟན ཟེར འགུལ འོར རོལ རྐྱེན རྒལ རྒྱན རྒྱུན རྟེན
			རྡུལ ལན ལྷན ཤིན སྤྲིན སྦྱོར སྦྲོན`,
	},
	Cing: {
		always:  `འཛིན རྟེན སྟོན`,
		usually: `ཕྱིན བཏོན བསྒྱུར བསྙེན མཁྱེན རོལ རྐྱེན རྡུལ ལེན སེལ སྤྲིན སྦྱར སྦྲོན སྩོལ`,
		sometimes: `ཁྱེར གཉེར གསོན གྱོན ཉོན དཀྲོལ དོན བཀུར བར བརྟན མཚན མཚར ཟན འཁོར འགུལ འཚལ འོར རྒལ
			རྒྱན རྒྱུན ལན ལྷན ཤིན སྤྲུལ`,
	},
	Cig: {
		always: `གྱུར ཉོན ལྷན`,
		usually: `ཁྱེར གཉེར གསོན གསོལ གྱོན དཀྲོལ ཕུལ ཕྱིན བཏོན བསྒྱུར བྱིན མཁྱེན མཚར ཚོལ ཟན ཟེར འོར རྒལ
			རྒྱུན རྡུལ ལན ལེན སྤྲིན སྤྲུལ སྦྱོར སྦྲོན སྩོལ`,
		sometimes: `དོན བཀུར བཙལ བརྟན བསྙེན མཚན འཁོར འགུལ འཚལ རོལ རྐྱེན རྒྱན རྟེན ཤིན སེལ སྦྱར`,
	},
	Ces: {
		usually: `དོན བཏོན བསྒྱུར རྐྱེན རྒྱན རྒྱུན རྡུལ སྤྲིན སྤྲུལ སྩོལ`,
		sometimes: `ཁྱེར གཉེར གསོན གྱོན ཉོན དཀྲོལ ཕུལ ཕྱིན བཀུར བཙལ བར བརྟན བསྙེན མཁྱེན མཚན མཚར ཚོལ ཟན
			ཟེར འཁོར འགུལ འོར རོལ རྒལ རྟེན ལན ལེན ལྷན ཤིན སེལ སྦྱར སྦྱོར སྦྲོན`,
	},
	Final: {
		always:  `གྱུར མཁྱེན སྟོན སྩལ`,
		usually: `གསོལ དཀྲོལ དོན ཕྱིན བཏོན བསྙེན མཚར འགུལ རྐྱེན རྒལ རྒྱན རྒྱུན རྟེན རྡུལ ལེན སྤྲིན སྤྲུལ`,
		sometimes: `གཉེར གསོན གྱོན ཉོན བཀུར བཙལ བར བརྟན བསྒྱུར བྱིན མཚན ཟན འཚལ འོར རོལ ལན ལྷན ཤིན
			སེལ སྦྱར སྦྲོན སྩོལ`,
	},
	Question: {
		usually: `གཉེར ཕྱིན བསྒྱུར མཁྱེན མཚར རྐྱེན རྒྱན རྡུལ ལེན སེལ སྩོལ`,
		sometimes: `གསོན གསོལ གྱོན ཉོན དཀྲོལ དོན ཕུལ བཀུར བཏོན བཙལ བརྟན མཚན ཚོལ ཟན ཟེར འཁོར འགུལ འཚལ
			འོར རོལ རྒལ རྟེན ལན ལྷན ཤིན སྤྲིན སྤྲུལ སྦྱར སྦྱོར སྦྲོན`,
	},
}
