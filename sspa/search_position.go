package sspa

import (
	"math"
	"slices"

	"github.com/corpus/corpus/internal/realiser"
	"github.com/corpus/corpus/internal/tensor"
)

// A position is one open choice of a row: a term, a modifier or PAD, a particle's form, or an order.
type position struct {
	// transform is the transformation that the position belongs to, or 0 for a term.
	transform Transforms
	count     int
	start     int // the unguided row's choice
	// embeddings holds each candidate's in the critic. directions holds them centred and scaled to length 1,
	// so that the logits, directions·(start's direction + δ), have the same range for any critic.
	embeddings, directions tensor.Matrix
	delta                  []float32

	// Of the latest sample: the validity mask, the distribution of the hard choice, and its soft relaxation.
	legal        uint64
	chance, soft []float32
}

// A trial is the search from one row.
type trial struct {
	*Search
	deal   deal
	number int64
	random stream

	positions []*position
	// The index in positions, or -1, for each place, each place's modifier, each particle, each group of swaps, and the order.
	termAt, modifierAt, formAt, swapAt []int
	orderAt                            int
	hands                              [][]int32 // for each place, the terms that it may take, the dealt one first

	seen         []*sample // the unguided row first
	byText       map[string]*sample
	waiting      []*sample
	passes       int
	hard, varied draw // G and h(G) of Eq. 16
	baseline     float64
	steps        int
	aligner
}

func (s *Search) newTrial(d *dealer) *trial {
	t := &trial{Search: s, deal: d.deal, number: d.row.Number, byText: map[string]*sample{}, orderAt: -1}
	t.deal.terms, t.random = slices.Clone(d.deal.terms), keyed(d.options.Seed, forSearch, uint64(d.row.Number))
	unguided, enabled := &d.row.sentence, d.options.Transforms
	for place := range t.deal.terms {
		t.openPlace(place, unguided)
	}
	for i, particle := range unguided.Shape.Particles {
		if t.formAt = append(t.formAt, -1); enabled&Particles == 0 && !d.unmasked {
			continue
		}
		texts := make([]string, len(particle.Forms))
		for k, form := range particle.Forms {
			texts[k] = form.Text
		}
		if t.formAt[i] = t.open(Particles, texts); i < len(unguided.Forms) {
			t.positions[t.formAt[i]].start = unguided.Forms[i]
		} else {
			t.positions[t.formAt[i]].start = -1
		}
	}
	t.openOrders(unguided)
	start := t.realise(func(at int, legal uint64, usual int) int {
		if p := t.positions[at]; p.start < 0 {
			p.start = usual
		}
		return t.positions[at].start
	})
	t.chooseReference(start.sample)
	t.embedOrders()
	return t
}

// openPlace deals a hand of terms to a place that is not pinned, and offers it the modifiers.
func (t *trial) openPlace(place int, unguided *realiser.Sentence) {
	g, hand := t.generator, []int32{t.deal.terms[place]}
	t.termAt, t.modifierAt = append(t.termAt, -1), append(t.modifierAt, -1)
	pinned := t.deal.pinned>>place&1 != 0
	if !pinned {
		const triesForEachCandidate = 8
		deck := t.deal.shape.pools[place].deck
		others := slices.Delete(slices.Clone(t.deal.terms), place, place+1)
		for try := 0; len(hand) < t.options.Candidates && try < triesForEachCandidate*t.options.Candidates; try++ {
			if id := deck[t.random.below(len(deck))]; !slices.Contains(hand, id) && g.canMeet(id, others, t.deal.shape.related) {
				hand = append(hand, id)
			}
		}
	}
	if t.hands = append(t.hands, hand); len(hand) > 1 {
		texts := make([]string, len(hand))
		for k, id := range hand {
			texts[k] = g.terms[id].Tibetan
		}
		t.termAt[place] = t.open(0, texts)
	}
	modifiers := g.modifiers[g.terms[hand[0]].Category]
	if g.options.Transforms&Modifiers == 0 || len(modifiers) == 0 {
		return
	}
	texts, start := []string{""}, 0
	for k := range modifiers {
		if texts = append(texts, modifiers[k].Tibetan); place < len(unguided.Modifiers) && unguided.Modifiers[place] == &modifiers[k] {
			start = k + 1
		}
	}
	// A critic likes an easy adjective on every term, so a pinned term that has none stays bare.
	if start > 0 || !pinned {
		t.modifierAt[place] = t.open(Modifiers, texts)
		t.positions[t.modifierAt[place]].start = start
	}
}

// openOrders offers the arrangements of the movable parts, and the rotations of each list.
func (t *trial) openOrders(unguided *realiser.Sentence) {
	if t.generator.options.Transforms&Order == 0 {
		return
	}
	if orders := len(unguided.Shape.Orders); orders > 1 {
		t.orderAt = t.open(Order, make([]string, orders))
		t.positions[t.orderAt].start = unguided.Order
	}
	for _, group := range unguided.Shape.Swaps {
		t.swapAt = append(t.swapAt, t.open(Order, make([]string, len(group))))
	}
}

// open adds a position whose candidates have the mean embedding of their text's tokens, and returns its index.
func (t *trial) open(transform Transforms, texts []string) int {
	dim, count := t.critic.Dim(), len(texts)
	p := &position{transform: transform, count: count, embeddings: tensor.New(count, dim), directions: tensor.New(count, dim),
		delta: make([]float32, dim), chance: make([]float32, count), soft: make([]float32, count)}
	var tokens []Token
	for k, text := range texts {
		tokens = slices.DeleteFunc(t.critic.AppendSource(tokens[:0], []byte(text)), isMark)
		for _, token := range tokens {
			tensor.AddScaled(p.embeddings.Row(k), t.critic.Embedding(token.ID), 1/float32(len(tokens)))
		}
	}
	p.setDirections()
	t.positions = append(t.positions, p)
	return len(t.positions) - 1
}

func isMark(token Token) bool { return token.Start == token.End }

// embedOrders gives each order an embedding. All orders have the same tokens, so they are weighted by how early they come.
func (t *trial) embedOrders() {
	for at, p := range t.positions {
		if p.transform != Order {
			continue
		}
		for k := range p.count {
			row, _, _ := t.choose(func(other int, legal uint64, usual int) int {
				if other == at {
					return k
				}
				return keep(t.positions[other].start, legal, usual)
			})
			tokens := t.critic.AppendSource(nil, row.sentence.AppendTibetan(nil))
			for i, token := range tokens {
				tensor.AddScaled(p.embeddings.Row(k), t.critic.Embedding(token.ID), earliness(i, len(tokens)))
			}
		}
		p.setDirections()
	}
}

// earliness falls evenly from the first token to the last, and its squares sum to about 1.
func earliness(token, tokens int) float32 {
	return float32((0.5 - (float64(token)+0.5)/float64(tokens)) * math.Sqrt(12/float64(tokens)))
}

func (p *position) setDirections() {
	mean := make([]float32, p.embeddings.Cols)
	p.embeddings.AddRowsTo(mean)
	copy(p.directions.Data, p.embeddings.Data)
	for k := range p.count {
		direction := p.directions.Row(k)
		tensor.AddScaled(direction, mean, -1/float32(p.count))
		if square := tensor.Dot(direction, direction); square > 0 {
			tensor.Scale(direction, float32(1/math.Sqrt(float64(square))))
		}
	}
}
