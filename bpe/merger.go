package bpe

import "math/rand/v2"

// A merger applies codes to one word at a time. It keeps the word as a linked
// list and its mergeable pairs in a heap, so a long word takes O(n log n).
type merger struct {
	codes *Codes
	index *codeIndex

	pieces  []piece
	queue   siteQueue
	changed []int32 // pieces merged in this round
	dropped []site  // sites passed over in this round
}

// A piece is a symbol of the word, and where its text ends.
type piece struct {
	symbol         symbol
	rank           uint32 // of merging it with the next, or noRank
	end            int32
	previous, next int32
}

const (
	noRank  = ^uint32(0)
	noPiece = -1
)

// A site is a possible merge: its rank above the number of its left piece.
type site uint64

func (s site) rank() uint32 { return uint32(s >> 32) }
func (s site) piece() int32 { return int32(s) }

// dropout passes over each possible merge, in each round, with the given probability.
type dropout struct {
	probability float64
	random      rand.Source
}

func (d dropout) drops() bool {
	return d.probability > 0 && float64(d.random.Uint64()>>11)/(1<<53) < d.probability
}

// run returns the pieces of a word, linked from the first. A round merges the
// best pair present at all its sites, left to right.
func (m *merger) run(word []byte, d dropout) []piece {
	m.spell(word)
	for m.round(d) {
		for _, s := range m.dropped {
			m.queue.push(s)
		}
		for _, at := range m.changed {
			m.offer(at)
			if previous := m.pieces[at].previous; previous != noPiece {
				m.offer(previous)
			}
		}
	}
	return m.pieces
}

func (m *merger) spell(word []byte) {
	m.pieces, m.queue = m.pieces[:0], m.queue[:0]
	for end := 0; end < len(word); {
		key, width := characterKey(word[end:])
		end += width
		m.addPiece(withFinal(key, end == len(word) && !m.codes.separateEnd), end)
	}
	if m.codes.separateEnd {
		m.addPiece(withFinal(0, true), len(word))
	}
	m.pieces[len(m.pieces)-1].next = noPiece
	for at := range int32(len(m.pieces)) {
		m.offer(at)
	}
}

func (m *merger) addPiece(character uint64, end int) {
	id, ok := m.index.characters.get(character)
	if !ok {
		id = unknownSymbol
	}
	at := int32(len(m.pieces))
	m.pieces = append(m.pieces, piece{symbol: id, rank: noRank, end: int32(end), previous: at - 1, next: at + 1})
}

// offer queues the merge of a piece with the next, if the codes have it and it is not queued yet.
func (m *merger) offer(at int32) {
	p := &m.pieces[at]
	if p.next == noPiece || p.rank != noRank {
		return
	}
	if rank, ok := m.index.ranks.get(pairKey(p.symbol, m.pieces[p.next].symbol)); ok {
		p.rank = rank
		m.queue.push(site(rank)<<32 | site(at))
	}
}

// round draws dropout only for the sites that it reaches, which gives the same
// distribution as drawing for all. It reports whether it merged anything.
func (m *merger) round(d dropout) bool {
	m.changed, m.dropped = m.changed[:0], m.dropped[:0]
	chosen := noRank
	for len(m.queue) > 0 && m.queue[0].rank() <= chosen {
		s := m.queue.pop()
		switch {
		case m.pieces[s.piece()].rank != s.rank(): // a neighbour has been merged since
		case d.drops():
			m.dropped = append(m.dropped, s)
		default:
			chosen = s.rank()
			m.join(s.piece(), m.codes.merges[chosen].result)
		}
	}
	return chosen != noRank
}

func (m *merger) join(at int32, result symbol) {
	first := &m.pieces[at]
	second := &m.pieces[first.next]
	first.symbol, first.end, first.next = result, second.end, second.next
	first.rank, second.rank = noRank, noRank
	if first.next != noPiece {
		m.pieces[first.next].previous = at
	}
	if first.previous != noPiece {
		m.pieces[first.previous].rank = noRank
	}
	m.changed = append(m.changed, at)
}

// A siteQueue is a binary heap, least first. container/heap would allocate for each site.
type siteQueue []site

func (q *siteQueue) push(s site) {
	sites := append(*q, s)
	i := len(sites) - 1
	for ; i > 0 && sites[(i-1)/2] > s; i = (i - 1) / 2 {
		sites[i] = sites[(i-1)/2]
	}
	sites[i], *q = s, sites
}

func (q *siteQueue) pop() site {
	sites := *q
	n := len(sites) - 1
	least, last := sites[0], sites[n]
	i := 0
	for child := 1; child < n; child = 2*i + 1 {
		if sites[child+1] < sites[child] {
			child++
		}
		if last <= sites[child] {
			break
		}
		sites[i], i = sites[child], child
	}
	sites[i], *q = last, sites[:n]
	return least
}
