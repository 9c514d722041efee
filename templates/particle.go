package templates

import (
	"math/bits"

	"github.com/corpus/corpus/tibetan"
)

// mostOptions keeps a particle's forms within the 64 bits of a mask.
const mostOptions = 12

// An option is a word or, if that is empty, a family of particles.
type option struct {
	word   string
	family tibetan.Family
}

// A Particle is a position whose form is open: a family of the Sum cu pa, a set of equivalent words, or both.
type Particle struct {
	// Forms lists every spelling that the position can take. Which are legal depends on the word before it.
	Forms []Form

	options []option
	index   [64]uint8 // from a tibetan.Form to its place in Forms
	words   uint64    // the forms that are legal after any word
}

// A Form is one spelling of a [Particle].
type Form struct {
	Text string
	// Joined says that the form is written as part of the syllable before it.
	Joined bool

	form   tibetan.Form // NoForm for a word
	ending tibetan.Ending
}

func newParticle(options []option) *Particle {
	p := &Particle{options: options}
	var seen tibetan.Mask
	for _, o := range options {
		if o.word != "" {
			p.words |= 1 << len(p.Forms)
			p.Forms = append(p.Forms, Form{Text: o.word, ending: tibetan.EndingOf(o.word)})
			continue
		}
		for form := range (o.family.Forms() &^ seen).All() {
			p.index[form] = uint8(len(p.Forms))
			p.Forms = append(p.Forms, Form{Text: form.String(), Joined: form.Joined(), form: form, ending: form.Ending()})
		}
		seen |= o.family.Forms()
	}
	return p
}

// agrees reports whether any of the forms depends on the word before it.
func (p *Particle) agrees() bool { return bits.OnesCount64(p.words) < len(p.Forms) }

// legal returns the validity mask after a word, a bit for each form, and the form to write by default.
func (p *Particle) legal(after tibetan.Ending) (mask uint64, usual int) {
	if !after.Known() {
		after = tibetan.Open.Ending()
	}
	mask = p.words
	for _, o := range p.options {
		if o.word != "" {
			continue
		}
		for rest := o.family.Choices(after); rest != 0; rest &= rest - 1 {
			mask |= 1 << p.index[rest.At(0)]
		}
	}
	if first := p.options[0]; first.word == "" {
		usual = int(p.index[first.family.After(after)])
	}
	return mask, usual
}

func (f *Form) appendTo(dst []byte) []byte {
	if f.form == tibetan.NoForm {
		return tibetan.AppendWord(dst, f.Text)
	}
	return tibetan.AppendParticle(dst, f.form)
}
