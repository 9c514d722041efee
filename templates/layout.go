package templates

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/corpus/corpus/internal/realiser"
	"github.com/corpus/corpus/tibetan"
)

const conjunction = "དང"

// A layout is a shape's Tibetan side as runs of pieces, some of which can change places.
type layout struct {
	shape   *realiser.Shape
	variant variant
	places  map[*slot][]int
	runs    [][]realiser.Piece
	movable []int // indexes into runs
	moving  bool
}

func layOutTibetan(s *realiser.Shape, nodes []node, v variant, places map[*slot][]int) error {
	l := layout{shape: s, variant: v, places: places, runs: [][]realiser.Piece{nil}}
	if err := l.add(nodes); err != nil {
		return err
	}
	if len(l.movable) > mostMovable {
		return fmt.Errorf("it has %d movable parts, and the limit is %d", len(l.movable), mostMovable)
	}
	l.permute(0)
	for _, run := range l.runs {
		findSwaps(s, run)
	}
	for _, pieces := range s.Orders {
		if err := checkHosts(s, pieces); err != nil {
			return err
		}
		spaceShads(pieces)
	}
	for _, group := range s.Swaps {
		if slices.ContainsFunc(group, func(place int) bool { return s.Places[place].BeforeParticle }) {
			for _, place := range group {
				s.Places[place].BeforeParticle = true
			}
		}
	}
	return nil
}

// spaceShads puts a space after a single shad within the sentence, and none at its end.
func spaceShads(pieces []realiser.Piece) {
	for i := range pieces {
		switch piece := &pieces[i]; {
		case piece.Kind != realiser.ShadPiece:
		case i == len(pieces)-1:
			piece.Text = strings.TrimRight(piece.Text, " ")
		case i > 0 && piece.Text == "":
			piece.Text = " "
		}
	}
}

func (l *layout) add(nodes []node) error {
	for i := range nodes {
		var err error
		switch n := &nodes[i]; {
		case n.kind == pieceNode:
			l.put(n.piece)
		case n.kind == slotNode:
			l.addSlot(n.slot)
		case n.kind == movableNode:
			err = l.addMovable(n.children)
		case !l.variant.omits(n):
			err = l.add(n.children)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *layout) put(piece realiser.Piece) {
	if piece.Kind == realiser.ParticlePiece {
		piece.Index = len(l.shape.Particles)
		l.shape.Particles = append(l.shape.Particles, piece.Particle)
	}
	last := len(l.runs) - 1
	l.runs[last] = append(l.runs[last], piece)
}

func (l *layout) addSlot(s *slot) {
	places := l.places[s]
	for i, place := range places {
		if i > 0 && s.or {
			l.put(realiser.Piece{Kind: realiser.ParticlePiece, Particle: realiser.NewParticle([]realiser.Option{{Family: tibetan.Question}})})
		} else if i > 0 {
			l.put(textPiece(conjunction).piece)
		}
		l.put(realiser.Piece{Kind: realiser.TermPiece, Index: place})
		l.put(realiser.Piece{Kind: realiser.ModifierPiece, Index: place})
	}
	for i := 1; i < len(places); i++ {
		joinSwap(l.shape, places[i-1], places[i])
	}
}

func (l *layout) addMovable(nodes []node) error {
	if l.moving {
		return errors.New("a movable part is inside another")
	}
	l.moving, l.runs = true, append(l.runs, nil)
	err := l.add(nodes)
	if last := len(l.runs) - 1; len(l.runs[last]) > 0 {
		l.movable = append(l.movable, last)
	}
	l.moving, l.runs = false, append(l.runs, nil)
	return err
}

// permute lists the arrangements of the movable runs from the given one on.
func (l *layout) permute(from int) {
	if from >= len(l.movable)-1 {
		l.shape.Orders = append(l.shape.Orders, slices.Concat(l.runs...))
		return
	}
	a := l.movable[from]
	for _, b := range l.movable[from:] {
		l.runs[a], l.runs[b] = l.runs[b], l.runs[a]
		l.permute(from + 1)
		l.runs[a], l.runs[b] = l.runs[b], l.runs[a]
	}
}

// findSwaps groups the places of one category that only དང parts.
func findSwaps(s *realiser.Shape, pieces []realiser.Piece) {
	for i := 1; i+1 < len(pieces); i++ {
		before, after := pieces[i-1], pieces[i+1]
		joiner := pieces[i].Text
		if pieces[i].Kind == realiser.ParticlePiece {
			joiner = pieces[i].Particle.Options[0].Word
		}
		if before.Kind == realiser.ModifierPiece && after.Kind == realiser.TermPiece && tibetan.Trim(joiner) == conjunction &&
			s.Places[before.Index].Category == s.Places[after.Index].Category {
			joinSwap(s, before.Index, after.Index)
		}
	}
}

// joinSwap puts two places, and the groups that they are in, into one group.
func joinSwap(s *realiser.Shape, a, b int) {
	joined := []int{a, b}
	s.Swaps = slices.DeleteFunc(s.Swaps, func(group []int) bool {
		shared := slices.Contains(group, a) || slices.Contains(group, b)
		if shared {
			joined = append(joined, group...)
		}
		return shared
	})
	slices.Sort(joined)
	if joined = slices.Compact(joined); len(joined) > 1 {
		s.Swaps = append(s.Swaps, joined)
	}
}

// checkHosts makes sure that every particle has a word to agree with, and marks the places that are such words.
func checkHosts(s *realiser.Shape, pieces []realiser.Piece) error {
	for i, piece := range pieces {
		if piece.Kind != realiser.ParticlePiece || !piece.Particle.Agrees() {
			continue
		}
		if i == 0 || pieces[i-1].Kind == realiser.ShadPiece {
			return errors.New("a particle can come at the start of a clause, with no word to agree with")
		}
		switch host := pieces[i-1]; host.Kind {
		case realiser.ModifierPiece:
			s.Places[host.Index].BeforeParticle = true
		case realiser.TextPiece:
			if !host.Ending.Known() {
				return fmt.Errorf(`the suffix of %s cannot be judged, so spell out the particle after it`, host.Text)
			}
		case realiser.ParticlePiece:
			for _, form := range host.Particle.Forms {
				if !form.Ending.Known() {
					return fmt.Errorf(`the suffix of %s cannot be judged, so spell out the particle after it, with a \ before it`, form.Text)
				}
			}
		}
	}
	return nil
}
