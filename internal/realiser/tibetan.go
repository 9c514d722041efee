package realiser

import "github.com/corpus/corpus/tibetan"

// AppendTibetan appends the Tibetan side to dst.
// A particle after a term whose suffix is unknown is written as after an open syllable; see [Place.BeforeParticle].
func (s *Sentence) AppendTibetan(dst []byte) []byte {
	return s.AppendPieces(dst, nil)
}

// AppendPieces is [Sentence.AppendTibetan] that also stores in ends, unless that is nil, the length of dst after each piece.
func (s *Sentence) AppendPieces(dst []byte, ends []int) []byte {
	// The sentence is written apart from what dst holds, which would otherwise count as the word before it.
	text := dst[len(dst):]
	var ending tibetan.Ending
	pieces := s.Shape.Orders[s.Order]
	for i := range pieces {
		switch piece := &pieces[i]; piece.Kind {
		case TextPiece:
			text, ending = tibetan.AppendWord(text, piece.Text), piece.Ending
		case ShadPiece:
			text = append(tibetan.AppendShad(text), piece.Text...)
		case TermPiece:
			term := s.Terms[piece.Index]
			text, ending = tibetan.AppendWord(text, term.Tibetan), term.Ending
		case ModifierPiece:
			if modifier := s.modifier(piece.Index); modifier != nil {
				text, ending = tibetan.AppendWord(text, modifier.Tibetan), modifier.Ending
			}
		case ParticlePiece:
			legal, chosen := s.legal(piece.Particle, ending)
			if piece.Index < len(s.Forms) && legal>>uint(s.Forms[piece.Index])&1 != 0 {
				chosen = s.Forms[piece.Index]
			}
			form := &piece.Particle.Forms[chosen]
			text, ending = form.appendTo(text), form.Ending
		}
		if ends != nil {
			ends[i] = len(dst) + len(text)
		}
	}
	return append(dst, text...)
}

// ChooseForms sets Forms from left to right, so that each choice sees the word that the earlier ones left before it.
// choose gets a particle's index, its validity mask (a bit for each of its forms) and its usual form, and returns a legal one.
func (s *Sentence) ChooseForms(choose func(particle int, legal uint64, usual int) int) {
	s.Forms = append(s.Forms[:0], make([]int, len(s.Shape.Particles))...)
	var ending tibetan.Ending
	pieces := s.Shape.Orders[s.Order]
	for i := range pieces {
		switch piece := &pieces[i]; piece.Kind {
		case TextPiece:
			ending = piece.Ending
		case TermPiece:
			ending = s.Terms[piece.Index].Ending
		case ModifierPiece:
			if modifier := s.modifier(piece.Index); modifier != nil {
				ending = modifier.Ending
			}
		case ParticlePiece:
			legal, usual := s.legal(piece.Particle, ending)
			s.Forms[piece.Index] = choose(piece.Index, legal, usual)
			ending = piece.Particle.Forms[s.Forms[piece.Index]].Ending
		}
	}
}

func (s *Sentence) legal(p *Particle, after tibetan.Ending) (mask uint64, usual int) {
	if mask, usual = p.legal(after); s.Unmasked {
		mask = 1<<len(p.Forms) - 1
	}
	return mask, usual
}
