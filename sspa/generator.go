package sspa

import (
	"fmt"
	"slices"
	"sync"

	"github.com/corpus/corpus/internal/yamlfile"
	"github.com/corpus/corpus/templates"
	"github.com/corpus/corpus/terminology"
)

// Notice must travel with generated rows: frames pair terms by grammar, not by medical knowledge.
const Notice = "Synthetic training text. Its medical claims are made up."

// Transforms is a set of the paper's three changes of wording.
type Transforms uint8

// The transformations, which the paper calls H1, H2 and H3.
const (
	Particles Transforms = 1 << iota // an equivalent particle or synonym
	Modifiers                        // an adjective in both languages
	Order                            // movable parts or list items in another order
)

// Names returns the transformations in the set, as a pipeline file names them.
func (t Transforms) Names() []string {
	var names []string
	for i, name := range []string{"particles", "modifiers", "order"} {
		if t>>i&1 != 0 {
			names = append(names, name)
		}
	}
	return names
}

// Options say what a [Generator] makes. The zero value fills every frame and transforms nothing.
type Options struct {
	Seed       uint64
	Transforms Transforms
	// LeaveOut names frames to do without.
	LeaveOut []string
	// Lists, if there are any, take the place of dealing: each is filled into every frame that can hold it.
	Lists []List
	// FixedLength uses each frame at its fullest, which ablates length adaptation.
	FixedLength bool
	// Unmasked picks each particle at random from its family, which ablates the Sum cu pa and gives faulty Tibetan.
	Unmasked bool
}

// A Generator makes pairs from frames and terms. It is safe for concurrent use.
type Generator struct {
	// Warnings are what the user should hear of the frames and terms, each with its file and line.
	Warnings []string

	options Options
	set     *templates.Set
	table   *terminology.Table
	terms   []term // by ID
	frames  []*frame
	blocks  []*block
	pools   map[poolKey]*pool
	listed  []listedRow

	modifiers map[string][]templates.Modifier // by category

	mutex sync.Mutex
	marks []*cursor // the state at every markRows rows, as far as any call has needed
}

// A term is one of the table's, with what dealing needs to know of it.
type term struct {
	*terminology.Term
	// group is shared by terms with one spelling or one gloss, which never meet.
	group     int32
	modifiers []templates.Modifier
}

type frame struct {
	*templates.Frame
	shapes []*shape
	blocks []*block
}

type shape struct {
	*templates.Shape
	rank  int // among all shapes; of two that can spell one sentence, the earlier keeps it
	pools []*pool
	// related says that the table's relations bear on these places.
	related bool
	// The patterns that can spell some of this shape's sentences in another way, before and after transformation.
	plainRivals, dressedRivals []*pattern
}

// New checks that the terms can fill the frames. Its error lists every fault, one a line, with its file and line.
func New(frames *templates.Set, terms *terminology.Table, options Options) (*Generator, error) {
	g := &Generator{options: options, set: frames, table: terms, pools: map[poolKey]*pool{}}
	for _, warning := range frames.Warnings {
		g.Warnings = append(g.Warnings, warning.Error())
	}
	g.describeTerms()
	if err := g.chooseFrames(); err != nil {
		return nil, err
	}
	prepare := g.prepareDealing
	if len(options.Lists) > 0 {
		prepare = g.fillLists
	}
	if err := prepare(); err != nil {
		return nil, err
	}
	g.warnOfIdleTransforms()
	return g, nil
}

func (g *Generator) at(f *templates.Frame, format string, args ...any) yamlfile.Finding {
	return yamlfile.Finding{File: g.set.File, Line: f.Line, Column: f.Column, Message: fmt.Sprintf(format, args...)}
}

func (g *Generator) warn(f *templates.Frame, format string, args ...any) {
	g.Warnings = append(g.Warnings, g.at(f, format, args...).Error())
}

func (g *Generator) chooseFrames() error {
	var ids []string
	rank := 0
	for _, source := range g.set.Frames {
		if ids = append(ids, source.ID); source.Weight == 0 || slices.Contains(g.options.LeaveOut, source.ID) {
			continue
		}
		f := &frame{Frame: source}
		for _, s := range source.Shapes {
			f.shapes, rank = append(f.shapes, &shape{Shape: s, rank: rank}), rank+1
			if g.options.FixedLength {
				break
			}
		}
		g.frames = append(g.frames, f)
	}
	for _, id := range g.options.LeaveOut {
		if !slices.Contains(ids, id) {
			return fmt.Errorf("%s has no frame %q to leave out%s", g.set.File, id, yamlfile.Suggest(id, ids))
		}
	}
	if len(g.frames) == 0 {
		return fmt.Errorf("every frame of %s is left out or has no weight", g.set.File)
	}
	return nil
}

func (g *Generator) prepareDealing() error {
	if err := g.makePools(); err != nil {
		return err
	}
	g.dropRepeatedShapes()
	if err := g.findRivals(); err != nil {
		return err
	}
	if err := g.makeBlocks(); err != nil {
		return err
	}
	g.marks = []*cursor{g.firstCursor()}
	return nil
}

// Terms returns the terms that the rows can hold, in the table's order.
func (g *Generator) Terms() []*terminology.Term {
	used := make([]bool, len(g.terms))
	for _, p := range g.pools {
		for _, id := range p.deck {
			used[id] = true
		}
	}
	for _, row := range g.listed {
		for _, id := range row.terms {
			used[id] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(g.table.Terms), func(t *terminology.Term) bool { return !used[t.ID] })
}

func (g *Generator) warnOfIdleTransforms() {
	var allowed Transforms
	for _, f := range g.frames {
		for _, s := range f.shapes {
			allowed |= g.allows(s)
		}
	}
	for _, name := range (g.options.Transforms &^ allowed).Names() {
		g.warn(g.frames[0].Frame, "no frame allows the transformation %q, so it changes nothing", name)
	}
}

func (g *Generator) allows(s *shape) Transforms {
	var allowed Transforms
	if len(s.Orders) > 1 || len(s.Swaps) > 0 {
		allowed |= Order
	}
	sentence := templates.Sentence{Shape: s.Shape, Terms: make([]*terminology.Term, len(s.Places))}
	for i, place := range s.Places {
		if place.Modifiable && len(g.set.Modifiers(place.Category)) > 0 {
			allowed |= Modifiers
		}
		// A term of unknown ending counts as open, which is where a family has two forms.
		sentence.Terms[i] = &terminology.Term{}
	}
	sentence.ChooseForms(func(_ int, legal uint64, usual int) int {
		if legal != 1<<usual {
			allowed |= Particles
		}
		return usual
	})
	return allowed
}
