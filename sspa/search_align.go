package sspa

import (
	"math"
	"slices"

	"github.com/corpus/corpus/internal/tensor"
	"github.com/corpus/corpus/tibetan"
)

// An aligner is a trial's reference sentence, and scratch space for comparing samples with it by Eq. 7.
// The words of Eq. 2 are here the critic's tokens.
type aligner struct {
	reference, own wordRows
	loss           dualLoss
	alignGradient  tensor.Matrix // at the embeddings of the sample last measured
}

func (s *Search) addReference(text []byte) {
	const longest = 64
	text = tibetan.AppendNormalized(nil, text)
	tokens := s.critic.AppendSource(nil, text)
	tokens = slices.Clone(tokens[:min(len(tokens), longest)])
	s.references, s.cases = append(s.references, tokens), append(s.cases, casesOf(text, tokens))
}

// casesOf names the particle that each token is or ends in, as far as spelling tells.
func casesOf(text []byte, tokens []Token) []string {
	cases := make([]string, len(tokens))
	for i, token := range tokens {
		syllable := tibetan.Trim(text[token.Start:token.End])
		form, found := tibetan.ParseForm(syllable)
		if !found {
			_, form, found = tibetan.SplitJoined(syllable)
		}
		switch fixed := []string{"ལ", "ན", "ནས", "ལས", "དང", "ནི"}; {
		case slices.Contains(fixed, string(syllable)):
			cases[i] = string(syllable)
		case found && !form.Ambiguous():
			cases[i] = form.Family().String()
		}
	}
	return cases
}

func (s *Search) embed(rows *wordRows, tokens []Token, cases []string) {
	rows.vectors.Resize(len(tokens), s.critic.Dim())
	for i := range tokens {
		wordVector(rows.vectors.Row(i), s.critic, tokens[i:i+1])
	}
	rows.cases = cases
}

// chooseReference takes the nearest of a few references, since a sentence can only move towards one that is like it.
func (t *trial) chooseReference(start *sample) {
	const drawn = 16
	if len(t.references) == 0 {
		return
	}
	t.loss = newDualLoss(t.options.Scales, t.options.Without)
	t.embed(&t.own, start.Source, start.cases)
	best, least := 0, math.Inf(1)
	// A stream of its own leaves the samples the same with and without references.
	random := keyed(t.generator.options.Seed, forReference, uint64(t.number))
	for range drawn {
		i := random.below(len(t.references))
		t.embed(&t.reference, t.references[i], t.cases[i])
		if loss := t.loss.total(t.loss.measure(t.own, t.reference, tensor.Matrix{})); loss < least {
			best, least = i, loss
		}
	}
	t.embed(&t.reference, t.references[best], t.cases[best])
}

// align returns the alignment term of Eq. 16 and, if asked, leaves its gradient in alignGradient.
func (t *trial) align(s *sample, r round, gradient bool) float64 {
	if len(t.references) == 0 || t.options.Alignment == 0 {
		return 0
	}
	t.embed(&t.own, s.Source, s.cases)
	t.loss.lambda = r.lambda
	if !gradient {
		return t.options.Alignment * t.loss.total(t.loss.measure(t.own, t.reference, tensor.Matrix{}))
	}
	t.alignGradient.Resize(len(s.Source), t.critic.Dim())
	clear(t.alignGradient.Data)
	loss := t.loss.total(t.loss.measure(t.own, t.reference, t.alignGradient))
	for i, token := range s.Source {
		// The loss saw each embedding scaled to length 1.
		embedding, unit, row := t.critic.Embedding(token.ID), t.own.vectors.Row(i), t.alignGradient.Row(i)
		tensor.AddScaled(row, unit, -tensor.Dot(row, unit))
		tensor.Scale(row, float32(t.options.Alignment/(math.Sqrt(float64(tensor.Dot(embedding, embedding)))+1e-8)))
	}
	return t.options.Alignment * loss
}
