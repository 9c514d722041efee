// Package referee judges whether Tibetan sentences are well formed.
//
// A second Bi-LSTM reads the tagger's features. It learns from a treebank in
// which faults are planted by program, and answers two questions of each piece:
// whether something spelt like a particle is one, so that the Sum cu pa's table
// applies to it, and whether the clause goes wrong there.
package referee

import (
	"errors"
	"math"
	"slices"
	"sort"
	"sync"

	"github.com/corpus/corpus/internal/lang/tagger"
	"github.com/corpus/corpus/internal/nn/bilstm"
	"github.com/corpus/corpus/internal/nn/safetensors"
	"github.com/corpus/corpus/internal/nn/tensor"
	"github.com/corpus/corpus/tibetan"
)

// DefaultConfidence is above one half because the network is too quick to find
// fault with text unlike its treebank.
const DefaultConfidence = 0.7

// The network's scores are the tagger's labels, then these.
const (
	particleColumn = structuralFaults
	extraColumns   = structuralFaults + 1
)

// Model is a trained referee. Goroutines may share it.
type Model struct {
	tagger  *tagger.Model
	network *bilstm.Network
}

var builtin = sync.OnceValue(func() *Model { return tagger.MustLoadBuiltin(Load) })

// Builtin returns the referee that was trained with the built-in tagger.
func Builtin() *Model { return builtin() }

// File returns the referee and its tagger as one file.
func (m *Model) File() *safetensors.File {
	file := m.tagger.File()
	m.network.Store(file, "referee.")
	return file
}

// Load reads the referee in a model file.
func Load(file *safetensors.File) (*Model, error) {
	base, err := tagger.Load(file)
	if err != nil {
		return nil, err
	}
	if file.Metadata["referee.shape"] == "" {
		return nil, errors.New("it holds a tagger but no referee")
	}
	network, err := bilstm.Load(file, "referee.")
	if err != nil {
		return nil, err
	}
	if shape := base.Network().Shape; network.Shape.Features != shape.Features || network.Shape.Outputs != shape.Outputs+extraColumns {
		return nil, errors.New("the referee does not fit the tagger")
	}
	return &Model{base, network}, nil
}

// Referee is one goroutine's handle on a model.
type Referee struct {
	// Confidence is the probability above which a structural fault is reported.
	// At 1, only particle forms are judged.
	Confidence float64
	// NextTerm finds names and terms, which the treebank may lack. No fault is
	// found inside one of several syllables.
	NextTerm tagger.NextTerm

	encoder    *tagger.Encoder
	pass       *bilstm.Pass
	scan       tagger.Scan
	batch      bilstm.Batch
	host       []byte
	terms      []tagger.Span
	wrongForms []wrongForm
	suspect    [structuralFaults]faultEvidence
}

// faultEvidence gathers a line's evidence for one structural fault.
type faultEvidence struct {
	odds       float64 // against a clause with no fault, summed over the pieces
	highest    float64
	start, end int
}

// NewReferee returns a referee with scratch space of its own.
func (m *Model) NewReferee() *Referee {
	return &Referee{Confidence: DefaultConfidence, encoder: m.tagger.NewEncoder(), pass: m.network.NewPass()}
}

// Judge returns the first wrong particle form in a line or, failing that, the
// likeliest structural fault. Text with no Tibetan in it is OK.
func (r *Referee) Judge(text []byte) Verdict {
	r.examine(text)
	if len(r.wrongForms) > 0 {
		s := r.wrongForms[0]
		return r.located(Verdict{Fault: ParticleForm, Start: s.start, End: s.end, Due: s.due})
	}
	odds, likeliest := 0.0, 0
	for i, s := range r.suspect {
		if odds += s.odds; s.odds > r.suspect[likeliest].odds {
			likeliest = i
		}
	}
	// Each clause has an equal share of the line's chance of a fault, so that
	// false alarms do not pile up in long lines.
	odds /= float64(max(1, len(r.scan.Clauses)))
	if odds*(1-r.Confidence) <= r.Confidence {
		return Verdict{}
	}
	s := r.suspect[likeliest]
	return r.located(Verdict{Fault: MissingCase + Fault(likeliest), Start: s.start, End: s.end})
}

// AppendRepaired appends text with each wrong particle form replaced, and counts them.
func (r *Referee) AppendRepaired(dst, text []byte) (out []byte, repairs int) {
	r.examine(text)
	done, due := 0, tibetan.NoForm
	for _, s := range r.wrongForms {
		if done > 0 && s.hostEnd == done { // the host is the particle just mended
			s.due = s.found.Family().After(due.Ending())
		}
		dst, done, due = s.appendMended(dst, text, done), s.end, s.due
	}
	return append(dst, text[done:]...), len(r.wrongForms)
}

func (r *Referee) examine(text []byte) {
	r.scan.Read(text)
	r.terms = slices.DeleteFunc(r.NextTerm.Append(r.terms[:0], text), func(term tagger.Span) bool {
		_, end := tibetan.NextSyllable(text, term.Start)
		return end >= term.End // one syllable, such as སོ "tooth", may be a particle here
	})
	r.wrongForms, r.suspect = r.wrongForms[:0], [structuralFaults]faultEvidence{}
	for clauses := r.scan.Clauses; len(clauses) > 0; clauses = clauses[r.batch.Sequences():] {
		r.encoder.Fill(&r.batch, text, clauses)
		scores := judgements(r.pass.Forward(&r.batch))
		for i, clause := range clauses[:r.batch.Sequences()] {
			r.examineClause(clause, scores.RowRange(r.batch.Bounds(i)))
		}
	}
}

// judgements returns the columns that follow the tagger's labels.
func judgements(scores tensor.Matrix) tensor.Matrix {
	return scores.ColRange(scores.Cols-extraColumns, scores.Cols)
}

func (r *Referee) examineClause(clause []tagger.Piece, scores tensor.Matrix) {
	// Another script may be doing the work of any constituent.
	mixed := slices.ContainsFunc(clause, func(piece tagger.Piece) bool { return piece.Kind == tagger.Foreign })
	for i, piece := range clause {
		if piece.Kind > tagger.Joined {
			continue
		}
		row := scores.Row(i)
		inTerm, endsTerm := r.termAt(piece)
		if s, wrong := r.wrongFormAt(clause, i); wrong && !inTerm && s.isParticle(row[particleColumn]) {
			r.wrongForms = append(r.wrongForms, s)
		}
		for fault := range r.suspect {
			if mixed || inTerm && (!endsTerm || MissingCase+Fault(fault) != MissingCase) {
				continue
			}
			s, odds := &r.suspect[fault], math.Exp(float64(row[fault]))
			if s.odds += odds; odds > s.highest {
				s.highest, s.start, s.end = odds, piece.Start, syllableEnd(clause, i)
			}
		}
	}
}

// termAt reports whether a piece lies in a term, and whether it is the term's last.
func (r *Referee) termAt(piece tagger.Piece) (inside, last bool) {
	i := sort.Search(len(r.terms), func(i int) bool { return r.terms[i].End > piece.Start })
	if i == len(r.terms) || r.terms[i].Start > piece.Start {
		return false, false
	}
	return true, piece.End >= r.terms[i].End
}

// located numbers the verdict's syllable, and widens a structural fault to it.
func (r *Referee) located(v Verdict) Verdict {
	start := v.Start
	for i, piece := range r.scan.Pieces {
		if piece.Start > v.Start {
			break
		}
		if piece.Kind <= tagger.Host {
			v.Syllable++
		}
		if piece.Kind != tagger.Joined || r.scan.Pieces[i-1].End < piece.Start {
			start = piece.Start
		}
	}
	if v.Fault != ParticleForm {
		v.Start = start
	}
	return v
}
