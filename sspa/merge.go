package sspa

// A Merge keeps guided rows distinct. It knows a pair by a hash of its Tibetan, and its zero value is ready to use.
//
// First Reserve every row's unguided pair. Then go through the rows by number and Pick a candidate for each.
type Merge struct{ taken map[uint64]struct{} }

// Reserve keeps a pair from every row but its own, which can thus always fall back on it.
func (m *Merge) Reserve(unguided uint64) {
	if m.taken == nil {
		m.taken = map[uint64]struct{}{}
	}
	m.taken[unguided] = struct{}{}
}

// Pick returns the index of the best of a [Result]'s candidates that is still free, and takes it.
func (m *Merge) Pick(candidates []uint64) int {
	for i, candidate := range candidates {
		if _, taken := m.taken[candidate]; !taken {
			m.Reserve(candidate)
			return i
		}
	}
	return len(candidates) - 1
}
