// Package claims keeps guided rows distinct where several have the same best candidate.
package claims

// A Set holds the pairs that are taken, each known by a key. Its zero value is empty.
//
// First Reserve every row's unguided pair. Then go through the rows by number and Pick a candidate for each.
type Set[Key comparable] struct{ taken map[Key]struct{} }

// Reserve keeps a pair from every row but its own, which can thus always fall back on it.
func (s *Set[Key]) Reserve(unguided Key) {
	if s.taken == nil {
		s.taken = map[Key]struct{}{}
	}
	s.taken[unguided] = struct{}{}
}

// Pick returns the index of a row's first candidate that is still free, and takes it. The last is the row's unguided pair.
func (s *Set[Key]) Pick(candidates []Key) int {
	for i, candidate := range candidates {
		if _, taken := s.taken[candidate]; !taken {
			s.Reserve(candidate)
			return i
		}
	}
	return len(candidates) - 1
}
