package score

import (
	"cmp"
	"slices"
)

// The search for shifts is greedy and bounded. The bounds are part of the score's definition.
const (
	maxShiftLength   = 10
	maxShiftDistance = 50
	maxTrials        = 1000 // for one pair of sentences; the round that reaches it is thrown away
)

// editor finds the edits between a hypothesis and a reference.
type editor struct {
	lattice
	trials int
	moved  []uint32
}

// shift moves the phrase of some length at start, to before the word at target.
type shift struct{ gain, length, start, target int }

// beats ranks shifts as Tercom does: by gain, then the longest, then the earliest.
func (s shift) beats(other shift) bool {
	return cmp.Or(s.gain-other.gain, s.length-other.length, other.start-s.start, other.target-s.target) > 0
}

func (e *editor) edits(hypothesis, reference []uint32) int {
	if len(hypothesis) == 0 || len(reference) == 0 {
		return len(hypothesis) + len(reference)
	}
	e.reset(hypothesis, reference)
	e.trials = 0
	for shifts := 0; ; shifts++ {
		cost := e.align()
		best := e.bestShift(cost)
		if best.gain <= 0 || e.trials >= maxTrials {
			return shifts + cost
		}
		from := e.move(best)
		copy(e.hypothesis[from:], e.moved)
	}
}

// bestShift tries each phrase that both sides hold and that is wrong where it stands on both.
func (e *editor) bestShift(cost int) (best shift) {
	hypothesis, reference := e.hypothesis, e.reference
	for start := range hypothesis {
		for twin := max(0, start-maxShiftDistance); twin < min(len(reference), start+maxShiftDistance+1); twin++ {
			longest := min(maxShiftLength, len(hypothesis)-start, len(reference)-twin)
			for length := 1; length <= longest && hypothesis[start+length-1] == reference[twin+length-1]; length++ {
				inPlace := start < e.consumed[twin+1] && e.consumed[twin+1] <= start+length
				if inPlace || !slices.Contains(e.wrong[start:start+length], true) || !slices.Contains(e.missed[twin:twin+length], true) {
					continue
				}
				targets := e.consumed[twin : twin+length+1]
				for i, target := range targets {
					if i > 0 && target == targets[i-1] {
						continue
					}
					trial := shift{length: length, start: start, target: target}
					from := e.move(trial)
					if trial.gain = cost - e.costWith(from, e.moved); trial.beats(best) {
						best = trial
					}
					if e.trials++; e.trials >= maxTrials {
						return best
					}
				}
			}
		}
	}
	return best
}

// move puts in e.moved the words that a shift changes, and returns where they start.
func (e *editor) move(s shift) (from int) {
	from, pivot, to := s.start, s.start+s.length, s.target
	if s.target < s.start {
		from, pivot, to = s.target, s.start, s.start+s.length
	} else if s.target <= pivot {
		// A target inside the phrase counts from the phrase's end.
		to = min(s.target+s.length, len(e.hypothesis))
	}
	e.moved = append(append(e.moved[:0], e.hypothesis[pivot:to]...), e.hypothesis[from:pivot]...)
	return from
}
