package tagger

import "github.com/corpus/corpus/tibetan"

// listingGrades bounds what a word list can say of a span or a gap. 0 is that it says nothing, and an odd grade that a span is an entry.
const listingGrades = 13

// listing counts what a word list holds. A list gathered from running text has phrases among its entries,
// and these tell as much as the words do: what stands between particles is likely to be a word.
type listing struct {
	set   *TrainingSet
	spans map[*tally]listedSpan
	gaps  map[key]listedGap
	uses  map[key]int // of each syllable
}

type listedSpan struct {
	isEntry bool
	stems   int // how often it is bounded by a particle
}

type listedGap struct {
	count         int
	before, after key
}

// addListed grades the spans and gaps of a list's entries.
func (set *TrainingSet) addListed(words []string) {
	l := listing{set, map[*tally]listedSpan{}, map[key]listedGap{}, map[key]int{}}
	var scan Scan
	for _, word := range words {
		if scan.Read([]byte(word)); len(scan.Clauses) == 1 && len(scan.Clauses[0]) <= maxWordPieces {
			l.addSpans(scan.Text, scan.Clauses[0])
			l.addGaps(scan.Clauses[0])
		}
	}
	for t, span := range l.spans {
		t.listed = countTrue(span.isEntry) + 2*countTrue(span.stems >= 1, span.stems >= 2, span.stems >= 4, span.stems >= 8)
	}
	for k, gap := range l.gaps {
		rarer := min(l.uses[gap.before], l.uses[gap.after])
		often, mostly := countTrue(gap.count >= 2, gap.count >= 4, gap.count >= 10), countTrue(50*gap.count >= rarer, 8*gap.count >= rarer)
		set.tally(k).listed = 1 + often + 4*mostly
	}
}

func (l *listing) addSpans(text []byte, entry []Piece) {
	from := 0
	for i := 0; i < len(entry); {
		end := i + 1
		for end < len(entry) && entry[end].Kind == Joined {
			end++
		}
		switch {
		case i > from && endsStem(text[entry[i].Start:entry[end-1].End]):
			l.addStem(entry[from:i])
			from = end
		case end > i+1:
			l.addStem(entry[from : i+1])
			if last := entry[end-1]; last.End-last.Start > len("ས") { // ར and ས may be the word's own
				from = end
			}
		}
		i = end
	}
	if from > 0 && from < len(entry) {
		l.addStem(entry[from:])
	}
	whole := l.set.enter(entry)
	l.spans[whole] = listedSpan{true, l.spans[whole].stems}
}

func (l *listing) addStem(pieces []Piece) {
	t := l.set.enter(pieces)
	l.spans[t] = listedSpan{l.spans[t].isEntry, l.spans[t].stems + 1}
}

// endsStem reports the particles and determiners that are seldom part of a word.
func endsStem(syllable []byte) bool {
	switch string(syllable) {
	case "དང", "ལ", "ནི", "ནས", "ན", "ལས", "དུ", "རྣམས", "དེ", "འདི":
		return true
	}
	form, _ := tibetan.ParseForm(syllable)
	return form != tibetan.NoForm && !form.Ambiguous()
}

func (l *listing) addGaps(entry []Piece) {
	var before key
	for i, piece := range entry {
		if piece.Kind == Joined {
			continue
		}
		if gap := gapKeys(entry, i)[0]; gap != 0 {
			l.gaps[gap] = listedGap{l.gaps[gap].count + 1, before, piece.key}
		}
		l.uses[piece.key]++
		before = piece.key
	}
}
