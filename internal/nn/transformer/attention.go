package transformer

import (
	"math"

	"github.com/corpus/corpus/internal/nn/tensor"
)

// reach is the distance beyond which tokens share one bias.
const reach = 8

// A head is one attention head at work on one sentence.
type head struct {
	number            int
	left, right       int // its columns
	top, bottom       int // the rows of its queries
	keyTop, keyBottom int
	probabilities     tensor.Matrix
}

func (h head) queries(m tensor.Matrix) tensor.Matrix {
	return m.Block(h.top, h.bottom, h.left, h.right)
}
func (h head) keys(m tensor.Matrix) tensor.Matrix {
	return m.Block(h.keyTop, h.keyBottom, h.left, h.right)
}

// starts returns where the sentences of a block's queries and keys begin.
func (p *pass) starts(b *block) (queries, keys []int) {
	switch b.kind {
	case selfAttention:
		return p.sourceStarts, p.sourceStarts
	case causalAttention:
		return p.targetStarts, p.targetStarts
	default:
		return p.targetStarts, p.sourceStarts
	}
}

// eachHead visits every head of every sentence, and gives each its own part of store.
func (p *pass) eachHead(b *block, store []float32, visit func(head)) {
	queries, keys := p.starts(b)
	width := p.Dim / p.Heads
	for i := range p.batch {
		for number := range p.Heads {
			probabilities := tensor.View(queries[i+1]-queries[i], keys[i+1]-keys[i], store)
			store = store[len(probabilities.Data):]
			visit(head{number, number * width, (number + 1) * width, queries[i], queries[i+1], keys[i], keys[i+1], probabilities})
		}
	}
}

// split finds the queries, keys and values in a block's projections, or in their gradients.
func (p *pass) split(b *block, projected, remembered tensor.Matrix) (q, k, v tensor.Matrix) {
	if b.kind != crossAttention {
		remembered = projected.ColRange(p.Dim, 3*p.Dim)
	}
	return projected.ColRange(0, p.Dim), remembered.ColRange(0, p.Dim), remembered.ColRange(p.Dim, 2*p.Dim)
}

func (p *pass) scoreScale() float32 { return float32(1 / math.Sqrt(float64(p.Dim/p.Heads))) }

// byDistance parts a query's row into the keys out of reach on either side and those within, the first of which has the bias at.
func byDistance(row []float32, query int) (left, near, right []float32, at int) {
	from, to := max(query-reach, 0), min(query+reach+1, len(row))
	return row[:from], row[from:to], row[to:], from - query + reach
}

// addBias also hides the later keys from a causal query.
func (b *block) addBias(row []float32, query int, bias []float32) {
	if b.kind == causalAttention {
		for j := query + 1; j < len(row); j++ {
			row[j] = float32(math.Inf(-1))
		}
		row = row[:query+1]
	}
	left, near, right, at := byDistance(row, query)
	tensor.Shift(left, bias[0])
	tensor.Add(near, bias[at:at+len(near)])
	tensor.Shift(right, bias[2*reach])
}

func addBiasGradient(dBias, dRow []float32, query int) {
	left, near, right, at := byDistance(dRow, query)
	dBias[0] = tensor.SumFrom(dBias[0], left)
	tensor.Add(dBias[at:at+len(near)], near)
	dBias[2*reach] = tensor.SumFrom(dBias[2*reach], right)
}

func (p *pass) attend(b *block, a *activations) {
	queries, keys := p.starts(b)
	size := 0
	for i := range p.batch {
		size += (queries[i+1] - queries[i]) * (keys[i+1] - keys[i])
	}
	a.gates, a.inner = p.matrix(p.Heads, size), p.matrix(a.projected.Rows, p.Dim)
	q, k, v := p.split(b, a.projected, a.remembered)
	p.eachHead(b, a.gates.Data, func(h head) {
		scores := h.probabilities
		tensor.Mul(scores, h.queries(q), h.keys(k).T())
		tensor.Scale(scores.Data, p.scoreScale())
		for i := 0; i < scores.Rows && b.distances != nil; i++ {
			b.addBias(scores.Row(i), i, b.distances.value.Row(h.number))
		}
		tensor.SoftmaxRows(scores)
		tensor.Mul(h.queries(a.inner), scores, h.keys(v))
	})
}

func (p *pass) attendBackward(b *block, a *activations, dInner tensor.Matrix) (dProjected, dRemembered tensor.Matrix) {
	dProjected, dRemembered = p.matrix(a.projected.Rows, a.projected.Cols), p.matrix(a.remembered.Rows, a.remembered.Cols)
	q, k, v := p.split(b, a.projected, a.remembered)
	dQ, dK, dV := p.split(b, dProjected, dRemembered)
	learnBias := b.distances != nil && p.grads != nil
	if learnBias {
		p.grads[b.distances.index].Zero()
	}
	p.eachHead(b, a.gates.Data, func(h head) {
		defer p.release(p.mark())
		dOut, dScores := h.queries(dInner), p.matrix(h.probabilities.Rows, h.probabilities.Cols)
		tensor.Mul(h.keys(dV), h.probabilities.T(), dOut)
		tensor.Mul(dScores, dOut, h.keys(v).T())
		for i := range dScores.Rows {
			tensor.Shift(dScores.Row(i), -tensor.Dot(dScores.Row(i), h.probabilities.Row(i)))
		}
		tensor.MulElements(dScores.Data, dScores.Data, h.probabilities.Data)
		for i := 0; i < dScores.Rows && learnBias; i++ {
			addBiasGradient(p.grads[b.distances.index].Row(h.number), dScores.Row(i), i)
		}
		tensor.Scale(dScores.Data, p.scoreScale())
		tensor.Mul(h.queries(dQ), dScores, h.keys(k))
		tensor.Mul(h.keys(dK), dScores.T(), h.queries(q))
	})
	return dProjected, dRemembered
}
