package identify

import (
	"cmp"
	"math"
	"slices"
)

const (
	// SampleSize is how many texts [Language.Fit] needs at most.
	SampleSize = 6000
	// LeastToLearn is how many it needs to learn a language.
	LeastToLearn = 200
)

// A language that makes up 3% of a column stands level with the expected one, and one that is absent needs strong evidence.
// The total is such that a text with no evidence either way scores 0.25, however noisy its corpus.
const (
	oddsPerShare  = 35
	leastOdds     = 0.007
	mostOdds      = 1.5
	mostTotalOdds = 3
)

// Profile is what a corpus shows of one of its columns.
type Profile struct {
	// Odds holds the prior weight of the expected language, which is 1, and then of each rival.
	Odds []float64
	// Own holds the log probability of each n-gram, if the language was learnt from the corpus.
	Own []float32
	// Intruder is the commonest other language, and Share its share of the sample.
	Intruder string
	Share    float64
}

// Fit takes a sample of what [Language.AppendEvidence] gives. It finds which other languages the corpus has, so that
// a doubtful text is rejected only as one of those. If the model lacks the language, or the script of many texts, it learns that too.
func (l *Language) Fit(sample [][]byte) (profile Profile) {
	scorer := l.NewScorer(Profile{})
	if l.knowsEvery {
		sample = sample[:min(len(sample), SampleSize/2)] // Shares need fewer texts than learning does.
	}
	var texts []reading
	unknown := 0
	for _, text := range sample {
		if len(l.rivals) > 0 && scorer.read(text) {
			texts = append(texts, reading{text: text, isKnown: l.knows(text), own: math.Inf(-1), weight: 1})
			if !texts[len(texts)-1].isKnown {
				unknown++
			}
		}
	}
	if l.model.bayes != nil && (unknown >= max(LeastToLearn, len(texts)/5)) {
		profile.Own = l.learn(scorer, texts)
	} else {
		texts = slices.DeleteFunc(texts, func(r reading) bool { return !r.isKnown })
	}
	shares, counts := l.shares(scorer, texts)
	total := 0.0
	profile.Odds = make([]float64, len(shares))
	for i, label := range l.rivals {
		if seen := counts[1+i] / float64(max(len(texts), 1)); seen > profile.Share {
			profile.Intruder, profile.Share = l.model.name(label), seen
		}
		profile.Odds[1+i] = min(max(shares[1+i]*oddsPerShare, leastOdds), mostOdds)
		total += profile.Odds[1+i]
	}
	if l.code == "bo" && profile.Intruder == "bo" {
		profile.Intruder = "dz" // Beside the Tibetan that was learnt, the built-in label stands for Dzongkha alone.
	}
	for i := range profile.Odds {
		profile.Odds[i] *= min(1, mostTotalOdds/total)
	}
	profile.Odds[0] = 1
	return profile
}

// reading is a text of the sample.
type reading struct {
	text    []byte
	isKnown bool
	own     float64 // the log likelihood under the language learnt from the other texts
	weight  float64 // the probability that the text is in the expected language
}

// shares finds each language's share of the texts by expectation maximisation, and sets the texts' weights.
// The shares are smoothed, and the counts are those of the texts alone.
func (l *Language) shares(scorer *Scorer, texts []reading) (priors, counts []float64) {
	const rounds, imaginedTexts, imaginedNoise = 8, 20, 0.1
	chances := make([][]float32, len(texts))
	for i, r := range texts {
		scorer.read(r.text)
		scorer.weigh(r.own)
		chances[i] = make([]float32, len(scorer.chances))
		for j, chance := range scorer.chances {
			chances[i][j] = float32(chance)
		}
	}
	start := slices.Repeat([]float64{imaginedNoise / float64(max(len(l.rivals), 1))}, 1+len(l.rivals))
	start[0] = 1 - imaginedNoise
	priors, counts = slices.Clone(start), make([]float64, len(start))
	for range rounds {
		clear(counts)
		for i := range texts {
			for j, chance := range chances[i] {
				scorer.chances[j] = float64(chance)
			}
			texts[i].weight = posterior(scorer.chances, priors)
			for j, chance := range scorer.chances {
				counts[j] += chance
			}
		}
		for j, count := range counts {
			priors[j] = (count + float64(imaginedTexts*start[j])) / float64(len(texts)+imaginedTexts)
		}
	}
	return priors, counts
}

// learn counts the n-grams of the texts that no known language explains better than the rest of the corpus does.
// The counts are smoothed towards the nearest known language, so that a small corpus is not lost to a close relative.
func (l *Language) learn(scorer *Scorer, texts []reading) []float32 {
	const rounds, imaginedNgrams = 3, 5000.0
	b := l.model.bayes
	votes, rows := make([]int, len(b.Labels)), make([][]int32, len(texts))
	for i, r := range texts {
		scorer.read(r.text)
		votes[slices.MaxFunc(l.rivals, func(a, b int) int { return cmp.Compare(scorer.all[a], scorer.all[b]) })]++
		rows[i] = slices.Clone(scorer.rows)
	}
	nearest, imagined := slices.Index(votes, slices.Max(votes)), make([]float64, b.Ngrams)
	for row := range imagined {
		imagined[row] = imaginedNgrams * math.Exp(b.logProbability(row, nearest))
	}
	counts, total := make([]int32, b.Ngrams), imaginedNgrams
	count := func(text int, sign int32) {
		if texts[text].weight > 0.5 {
			total += float64(sign) * float64(len(rows[text]))
			for _, row := range rows[text] {
				counts[row] += sign
			}
		}
	}
	logProbability := func(row int32) float64 { return math.Log((float64(counts[row]) + imagined[row]) / total) }
	for round := 0; ; round++ {
		for i := range texts {
			count(i, 1)
		}
		if round == rounds {
			break
		}
		for i := range texts {
			count(i, -1) // A text must not vouch for itself.
			texts[i].own = 0
			for _, row := range rows[i] {
				texts[i].own += logProbability(row)
			}
			count(i, 1)
		}
		l.shares(scorer, texts)
		clear(counts)
		total = imaginedNgrams
	}
	own := make([]float32, b.Ngrams)
	for row := range own {
		own[row] = float32(logProbability(int32(row)))
	}
	return own
}
