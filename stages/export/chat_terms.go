package export

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/corpus/corpus/internal/lang/grammar"
	"github.com/corpus/corpus/internal/lang/inflect"
	"github.com/corpus/corpus/internal/synth/hint"
	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/stages/internal/common"
	"github.com/corpus/corpus/terminology"
)

// glossaries reads the files for each direction when its first row comes, since only the rows tell which there are.
type glossaries struct {
	files   pipeline.Inputs
	options common.TermTableOptions
	mutex   sync.Mutex
	loaded  languageCache[[2]string, *hint.Glossary]
}

// newGlossaries returns nil if there are no files. Where all rows have the same languages, it reads them at once.
func newGlossaries(files pipeline.Inputs, options common.TermTableOptions, sides [2]side, setup *pipeline.Setup) (*glossaries, error) {
	files = slices.DeleteFunc(slices.Clone(files), func(path pipeline.Input) bool { return path == "" })
	if len(files) == 0 {
		return nil, nil
	}
	g := &glossaries{files: files, options: options, loaded: languageCache[[2]string, *hint.Glossary]{}}
	if languages := [2]string{sides[0].language, sides[1].language}; !slices.Contains(languages[:], "") {
		table, err := options.LoadTerms(files, setup, languages[:]...)
		if err != nil {
			return nil, err
		}
		g.loaded[languages] = hint.NewGlossary(table)
	}
	return g, nil
}

// hinter returns nil if no file has both languages.
func (g *glossaries) hinter(languages [2]string) (*hinter, error) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	glossary, err := g.loaded.get(languages, func() (*hint.Glossary, error) { return g.load(languages) })
	if glossary == nil || err != nil {
		return nil, err
	}
	return &hinter{glossary.Clone(), grammar.BaseOf(languages[1])}, nil
}

func (g *glossaries) load(languages [2]string) (*hint.Glossary, error) {
	files := slices.DeleteFunc(slices.Clone(g.files), func(file pipeline.Input) bool {
		return g.lacks(file, languages[0]) || g.lacks(file, languages[1])
	})
	if len(files) == 0 {
		return nil, nil
	}
	table, err := g.options.ReadTerms(files, languages[:]...)
	if err != nil {
		return nil, err
	}
	return hint.NewGlossary(table), nil
}

// lacks leaves a file that cannot be read for load to report.
func (g *glossaries) lacks(file pipeline.Input, language string) bool {
	terms, err := terminology.LoadCounterparts([]string{string(file)}, language, g.options.TableOptions(nil))
	return terms == nil && err == nil
}

// A hinter words the hints of one direction.
type hinter struct {
	glossary *hint.Glossary
	target   string // the language
}

// instruction leaves out the terms that a train row's target translates otherwise, which would teach a model to ignore hints.
// It never looks at a held-out row's target.
func (h *hinter) instruction(source, target []byte, isTrain bool) string {
	hints := h.glossary.Find(source)
	if isTrain {
		hints = hint.Keep(hints, func(translation string) bool { return h.uses(string(target), translation) })
	}
	return hint.Instruction(source, hints)
}

func (h *hinter) uses(target, term string) bool {
	// In a script without spaces the term stands inside a run of letters, and a Tibetan one may lose its last tsek.
	if first, _ := utf8.DecodeRuneInString(term); h.target == "bo" || !grammar.IsWordRune(first) {
		return strings.Contains(target, strings.TrimRight(term, "་།"))
	}
	return inflect.Occurrences(h.target, target, []string{term}) > 0
}
