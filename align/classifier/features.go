package classifier

import (
	"bytes"
	"math"
)

const (
	sideFeatures = 18
	featureCount = 2*sideFeatures + 16
)

type features [featureCount]float32

func length(text []byte) float32 {
	characters := 2 // which steadies the ratio of short texts
	for _, b := range text {
		if b&0xC0 != 0x80 {
			characters++
		}
	}
	return log(float32(characters))
}

// describeForm gives the features that need no lexicon: lengths, and how the texts begin and end.
func (x *extractor) describeForm(f []float32) {
	source, target := &x.sentences[0], &x.sentences[1]
	sourceLength, targetLength := length(source.text), length(target.text)
	ratio := targetLength - sourceLength - x.lexicon.ratio
	f[0], f[1], f[2] = (sourceLength+targetLength)/2, ratio, abs(ratio)
	f[3] = log(float32(len(target.words)+1) / float32(len(source.words)+1))
	f[4] = log(float32(len(target.text)+4) / float32(len(source.text)+4))
	f[5] = log(float32(target.stops()+1) / float32(source.stops()+1))
	x.sized[0], x.sized[1] = source.appendSized(x.sized[0][:0]), target.appendSized(x.sized[1][:0])
	longer := log(sizeOf(x.sized[1]) / x.lexicon.sizes[0].predict(x.sized[0]))
	shorter := log(sizeOf(x.sized[0]) / x.lexicon.sizes[1].predict(x.sized[1]))
	// The longer a pair, the less its ratio varies.
	f[10], f[11], f[12], f[13] = longer, shorter, abs(longer-shorter), (longer-shorter)*f[0]*f[0]
	first, last, total := &x.lexicon.edges[0], &x.lexicon.edges[1], float32(len(x.lexicon.pairs))
	a, b, together := edgeOdds(first, total, source.edge(0), target.edge(0))
	f[6] = a - b
	c, d, alsoTogether := edgeOdds(last, total, source.edge(len(source.words)-1), target.edge(len(target.words)-1))
	f[7], f[8], f[9] = c, d, together+alsoTogether
}

// edgeOdds returns the log probability of each class given the other, and how much likelier they are together than by chance.
func edgeOdds(counts *[edges][edges]float32, total float32, source, target int) (sourceGiven, targetGiven, together float32) {
	row, column := float32(1), float32(1)
	for a := range edges {
		row += counts[source][a]
		column += counts[a][target]
	}
	both := counts[source][target] + 1
	return log(both / (column + 2)), log(both / (row + 2)), log(both / (row*column/total + 1))
}

// describeEnds gives the log probability that a text starts with its first word, and that it ends at its last.
func (x *extractor) describeEnds(f []float32, side int, text, origin []byte) {
	l := x.lexicon
	usual := float32(len(l.pairs)) / l.words[side]
	shared := [2]bool{bytes.HasPrefix(origin, text), bytes.HasSuffix(origin, text)}
	for end, key := range x.sentences[side].outerKeys() {
		count := float32(l.outer[side][key][end])
		if shared[end] {
			count = max(count-x.copies[side], 0)
		}
		f[end] = log((count + 4*usual) / (max(l.usage[side][key].seen-x.own[side][key].seen, count) + 4))
	}
}

// summarise gives the features of one side. The core is each word's log-likelihood ratio: positive if its translation is
// there, negative if it is well known and its translation is missing, and near 0 if nothing is known of it.
func (x *extractor) summarise(f []float32, side int) (content float32) {
	words, all, others := x.sentences[side].words, x.evidence[side], x.evidence[1-side]
	perOther := 1 / float32(len(others))
	var run, worstRun, sum, loose, gained, missed, known, spelt, chained, drift, matched, lostNumbers, sharedNumbers float32
	var byLevel [levels]float32
	var thirds [3]float32
	lastPartner, lastStrength := -1, float32(1)
	for i := range all {
		e := &all[i]
		weight := fineBias * e.known[fine] / (fineBias*e.known[fine] + e.known[coarse] + 1e-6)
		covered := weight*e.known[fine] + (1-weight)*e.known[coarse]
		copied := x.lexicon.copied[side][words[i].shape]
		rest := (1 - covered) * (1 - copied + copied*e.spelt*perOther)
		ratio := log(rest + (weight*e.near[fine]+(1-weight)*e.near[coarse])*perOther)
		sum += ratio
		run = min(run+ratio, 0)
		worstRun = min(worstRun, run)
		thirds[int(e.at*3)] += ratio
		loose += log(rest + (weight*e.anywhere[fine]+(1-weight)*e.anywhere[coarse])*perOther)
		for level := range levels {
			byLevel[level] += log(1 - e.known[level] + e.near[level]*perOther)
		}
		spelt += log(1 - copied + copied*e.spelt*perOther)
		known += covered
		content += e.content
		if ratio > 0.3 {
			gained += ratio
			matched++
			drift += ratio * (e.at - others[e.partner].at)
			if jump := e.partner - lastPartner; jump >= -2 && jump <= 3 && jump != 0 {
				chained += min(ratio, lastStrength)
			}
			lastPartner, lastStrength = e.partner, ratio
		} else {
			missed += min(ratio, 0)
		}
		if words[i].shape == number {
			sharedNumbers += e.likeness
			lostNumbers += 1 - e.likeness
		}
	}
	n := float32(len(all))
	root := 1 / float32(math.Sqrt(float64(n)))
	copy(f, []float32{
		squash(sum),
		sum / n,
		loose * root,
		byLevel[fine] * root,
		byLevel[coarse] * root,
		squash(spelt),
		missed * root,
		known / n,
		matched / n,
		squash(chained),
		drift / (gained + 2),
		thirds[0] * root,
		thirds[2] * root,
		squash(lostNumbers),
		squash(sharedNumbers),
		squash(worstRun),
	})
	return content + 0.5
}

// squash is like x near 0 and like its logarithm far from it.
func squash(x float32) float32 {
	if x < 0 {
		return -log(1 - x/4)
	}
	return log(1 + x/4)
}

// log is the natural logarithm of a positive number, to within 0.005, and several times as fast as the exact one.
func log(x float32) float32 {
	bits := math.Float32bits(x)
	fraction := math.Float32frombits(bits&(1<<23-1)|127<<23) - 1
	return (float32(int32(bits>>23)-127) + fraction + 0.346*fraction*(1-fraction)) * math.Ln2
}
