package classifier

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"
)

// prune drops the links that say little: those between keys that are not much likelier together than apart, and those
// that are a small part of both keys' links. It keeps the rows of common words short, which makes scoring fast.
func (l *lexicon) prune() {
	l.index()
	kept := map[[2]uint32]bool{}
	const lift, share = 6, 0.06
	for source, from := range l.usage[0] {
		for _, t := range l.row(uint32(source)) {
			to := l.usage[1][t.target]
			if t.count*l.words[1] >= lift*from.seen*to.seen && t.count >= share*min(from.seen, to.seen) {
				kept[[2]uint32{uint32(source), t.target}] = true
			}
		}
	}
	for n := range l.pairs {
		l.pairs[n].links = slices.DeleteFunc(l.pairs[n].links, func(k link) bool { return !kept[[2]uint32{k.source, k.target}] })
	}
	l.index()
}

// wordLink is a link between two words of a pair.
type wordLink struct {
	source, target uint8
	probability    float32
}

// aligned is a pair that the lexicon is learnt from.
type aligned struct {
	*row
	links []wordLink
}

// sideText is what learning keeps of one side of a pair.
type sideText struct {
	keys  []wordKeys
	sized []sizedWord
	edges [2]int
}

// wordKeys holds a word's coarse key and the fine keys that cover it.
type wordKeys struct {
	coarse uint32
	fine   [2]uint32
}

// learnLexicon works on the two sides at once, since they share no keys.
func (t *trainer) learnLexicon(ctx context.Context, pairs []aligned) *lexicon {
	l := &lexicon{taught: taught(len(pairs)), pairs: make([]learnt, len(pairs))}
	readers := [2]*reader{newReader(&l.vocabularies[0], true), newReader(&l.vocabularies[1], true)}
	var texts [2][]sideText
	var group sync.WaitGroup
	for side := range texts {
		group.Go(func() { texts[side] = l.readSide(side, readers[side], pairs) })
	}
	group.Wait()
	for side := range texts {
		group.Go(func() { l.sizes[side] = fitSizes(texts[side], texts[1-side], len(l.usage[side])) })
	}
	t.each(ctx, len(pairs), func() func(int) {
		return func(n int) {
			p := pairs[n]
			l.pairs[n] = learnt{[2]uint64{xxh3.Hash(p.texts[0]), xxh3.Hash(p.texts[1])}, keyLinks(texts[0][n].keys, texts[1][n].keys, p)}
		}
	})
	l.setForm(pairs, texts)
	l.prune()
	l.setCopied(pairs[:min(len(pairs), 4000)], readers)
	group.Wait()
	return l
}

func (l *lexicon) readSide(side int, r *reader, pairs []aligned) []sideText {
	texts := make([]sideText, len(pairs))
	var s sentence
	for n, p := range pairs {
		r.read(&s, p.texts[side])
		l.countWords(side, &s)
		keys := make([]wordKeys, len(s.words))
		for i := range keys {
			keys[i] = wordKeys{s.words[i].keys[coarse], s.fineKeys(i)}
		}
		texts[n] = sideText{keys, s.appendSized(make([]sizedWord, 0, len(s.words))), [2]int{s.edge(0), s.edge(len(s.words) - 1)}}
	}
	return texts
}

// setForm learns how the sides' lengths, ends and word orders go together.
func (l *lexicon) setForm(pairs []aligned, texts [2][]sideText) {
	var ratios []float32
	var distances [places]float32
	for n, p := range pairs {
		source, target := &texts[0][n], &texts[1][n]
		for _, k := range p.links {
			distances[place(position(int(k.source), len(source.keys))-position(int(k.target), len(target.keys)))] += k.probability
		}
		for end := range l.edges {
			l.edges[end][source.edges[end]][target.edges[end]]++
		}
		ratios = append(ratios, length(p.texts[1])-length(p.texts[0]))
	}
	slices.Sort(ratios)
	l.ratio = ratios[len(ratios)/2]
	l.setDiagonal(&distances)
}

func (l *lexicon) countWords(side int, s *sentence) {
	l.usage[side] = append(l.usage[side], make([]usage, l.vocabularies[side].keys.Len()+1-len(l.usage[side]))...)
	for i := range s.words {
		for _, key := range s.words[i].keys {
			if key != 0 {
				l.usage[side][key].seen++
			}
		}
	}
	l.outer[side] = append(l.outer[side], make([][2]uint32, len(l.usage[side])-len(l.outer[side]))...)
	for end, key := range s.outerKeys() {
		l.outer[side][key][end]++
	}
	l.words[side] += float32(len(s.words))
}

// keyLinks turns a pair's links between words into links between keys.
func keyLinks(sources, targets []wordKeys, p aligned) []link {
	var links []link
	for _, k := range p.links {
		count := float32(int(k.probability*linkUnit+0.5)) / linkUnit
		links = append(links, link{sources[k.source].coarse, targets[k.target].coarse, count})
		for _, source := range sources[k.source].fine {
			for _, target := range targets[k.target].fine {
				if source != 0 && target != 0 {
					links = append(links, link{source, target, count})
				}
			}
		}
	}
	slices.SortFunc(links, func(a, b link) int { return cmp.Compare(a.id(), b.id()) })
	merged := links[:0]
	for _, k := range links {
		if last := len(merged) - 1; last >= 0 && merged[last].id() == k.id() {
			merged[last].count += k.count
		} else {
			merged = append(merged, k)
		}
	}
	return slices.Clone(merged)
}

// fineKeys returns the fine keys that cover a word: its own, and that of an unspaced character before it.
func (s *sentence) fineKeys(i int) [2]uint32 {
	if i > 0 && s.words[i].shape == unspaced && s.words[i-1].shape == unspaced {
		return [2]uint32{s.words[i].keys[fine], s.words[i-1].keys[fine]}
	}
	return [2]uint32{s.words[i].keys[fine]}
}

func (l *lexicon) setDiagonal(distances *[places]float32) {
	total := float32(1)
	for _, count := range distances {
		total += count
	}
	for step, count := range distances {
		chance := (2*float32(places-step) - 1) / (places * places)
		l.diagonal[step] = 0.15 + 0.85*count/total/chance
	}
}

func (l *lexicon) setCopied(pairs []aligned, readers [2]*reader) {
	var s [2]sentence
	var rare [2][shapes]float32
	for _, p := range pairs {
		readers[0].read(&s[0], p.texts[0])
		readers[1].read(&s[1], p.texts[1])
		for side := range s {
			for i := range s[side].words {
				w := &s[side].words[i]
				if !w.shape.isSpelt() || l.usage[side][w.keys[fine]].seen > 5 {
					continue
				}
				best := float32(0)
				for j := range s[1-side].words {
					best = max(best, w.spelling.Likeness(&s[1-side].words[j].spelling))
				}
				rare[side][w.shape]++
				l.copied[side][w.shape] += min(1, 1.5*best)
			}
		}
	}
	for side := range rare {
		for shape, count := range rare[side] {
			l.copied[side][shape] = min(0.9, (l.copied[side][shape]+0.5)/(count+5))
		}
	}
}
