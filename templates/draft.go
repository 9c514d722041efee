package templates

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/corpus/corpus/internal/realiser"
)

// Limits on one frame.
const (
	longestSide  = 16 << 10
	mostTerms    = 32
	mostOptional = 8
	mostMovable  = 4
	mostLayouts  = 1024
)

// A draft is a frame between parsing and the listing of its shapes.
type draft struct {
	bo, en  []node
	parents []int // for each optional part, the one around it or -1
}

// A variant picks one shape of a draft.
type variant struct {
	omitted uint // a bit for each optional part
	lengths map[*slot]int
}

func (v variant) omits(n *node) bool { return n.kind == optionalNode && v.omitted>>n.part&1 != 0 }

func slotsOf(nodes []node) []*slot {
	var slots []*slot
	walk(nodes, func(n *node) {
		if n.kind == slotNode && !slices.Contains(slots, n.slot) {
			slots = append(slots, n.slot)
		}
	})
	return slots
}

// missing names a slot of one side that the other lacks.
func missing(from, in []*slot) (label string, found bool) {
	for _, s := range from {
		if !slices.Contains(in, s) {
			return s.label, true
		}
	}
	return "", false
}

// pairParts gives each optional part the index of its partner. Partners have the same label or,
// failing that, the same slots; parts that are alike in both pair up in order.
func (d *draft) pairParts() error {
	index := map[string]int{}
	var unpaired []string
	var err error
	var visit func(nodes []node, parent int, seen map[string]int, english bool)
	visit = func(nodes []node, parent int, seen map[string]int, english bool) {
		for i := range nodes {
			n := &nodes[i]
			if n.kind != optionalNode {
				visit(n.children, parent, seen, english)
				continue
			}
			name := partName(n)
			key := name
			if n.text == "" {
				seen[name]++
				key = fmt.Sprint(name, seen[name])
			}
			part, known := index[key]
			switch {
			case !known && english:
				err = fmt.Errorf("%s is in en but not in bo", name)
				continue
			case !known:
				part, index[key] = len(d.parents), len(d.parents)
				d.parents, unpaired = append(d.parents, parent), append(unpaired, name)
			case d.parents[part] != parent:
				err = fmt.Errorf("%s is not inside the same parts in bo and en", name)
			}
			if n.part = part; english {
				unpaired[part] = ""
			}
			visit(n.children, part, seen, english)
		}
	}
	visit(d.bo, -1, map[string]int{}, false)
	visit(d.en, -1, map[string]int{}, true)
	if at := slices.IndexFunc(unpaired, func(name string) bool { return name != "" }); err == nil && at >= 0 {
		return fmt.Errorf("%s is in bo but not in en; write {?} in en if it has no English", unpaired[at])
	}
	if len(d.parents) > mostOptional {
		return fmt.Errorf("it has %d optional parts, and the limit is %d", len(d.parents), mostOptional)
	}
	return err
}

func partName(n *node) string {
	if n.text != "" {
		return "the optional part {" + n.text + "? …}"
	}
	var labels []string
	for _, s := range slotsOf(n.children) {
		labels = append(labels, "["+s.label+"]")
	}
	if slices.Sort(labels); len(labels) == 0 {
		return "an optional part with no slot"
	}
	return "the optional part with " + strings.Join(labels, " and ")
}

// shapes lists the draft's shapes, the fullest first.
func (d *draft) shapes(inflections *realiser.Inflections) ([]*realiser.Shape, error) {
	var shapes []*realiser.Shape
	layouts := 0
	for omitted := range uint(1) << len(d.parents) {
		if d.keepsOrphan(omitted) {
			continue
		}
		v := variant{omitted: omitted, lengths: map[*slot]int{}}
		kept := v.keptSlots(d.bo, nil)
		inEnglish := v.keptSlots(d.en, nil)
		if label, found := missing(slices.Concat(kept, inEnglish), common(kept, inEnglish)); found {
			return nil, fmt.Errorf("[%s] is not inside the same optional parts in bo and en", label)
		}
		for _, s := range kept {
			v.lengths[s] = s.most
		}
		for more := true; more; more = v.shorten(kept) {
			shape, err := d.shape(inflections, v, kept)
			if err != nil {
				return nil, err
			}
			if layouts += len(shape.Orders); layouts > mostLayouts {
				return nil, fmt.Errorf("its optional parts, lists and movable parts give more than %d forms; split it into several frames", mostLayouts)
			}
			shapes = append(shapes, shape)
		}
	}
	return shapes, nil
}

func common(a, b []*slot) []*slot {
	return slices.DeleteFunc(slices.Clone(a), func(s *slot) bool { return !slices.Contains(b, s) })
}

// keepsOrphan reports whether a part is kept although the one around it is not.
func (d *draft) keepsOrphan(omitted uint) bool {
	for part, parent := range d.parents {
		if parent >= 0 && omitted>>parent&1 != 0 && omitted>>part&1 == 0 {
			return true
		}
	}
	return false
}

func (v variant) keptSlots(nodes []node, kept []*slot) []*slot {
	for i := range nodes {
		if n := &nodes[i]; n.kind == slotNode && !slices.Contains(kept, n.slot) {
			kept = append(kept, n.slot)
		} else if !v.omits(n) {
			kept = v.keptSlots(n.children, kept)
		}
	}
	return kept
}

// shorten steps to the next combination of list lengths, and reports false after the last.
func (v variant) shorten(slots []*slot) bool {
	for _, s := range slots {
		if v.lengths[s] > s.least {
			v.lengths[s]--
			return true
		}
		v.lengths[s] = s.most
	}
	return false
}

func (d *draft) shape(inflections *realiser.Inflections, v variant, kept []*slot) (*realiser.Shape, error) {
	shape := &realiser.Shape{Inflections: inflections}
	places := map[*slot][]int{}
	for _, s := range kept {
		for range v.lengths[s] {
			places[s] = append(places[s], len(shape.Places))
			shape.Places = append(shape.Places, realiser.Place{Slot: s.label, Category: s.category, Modifiable: !s.unmodified})
		}
	}
	if len(shape.Places) > mostTerms {
		return nil, fmt.Errorf("it holds up to %d terms, and the limit is %d", len(shape.Places), mostTerms)
	}
	if err := layOutTibetan(shape, d.bo, v, places); err != nil {
		return nil, err
	}
	if err := layOutEnglish(shape, d.en, v, places); err != nil {
		return nil, err
	}
	if len(shape.Orders[0]) == 0 || len(shape.English) == 0 {
		return nil, errors.New("nothing is left of it without its optional parts")
	}
	return shape, nil
}
