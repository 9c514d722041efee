package export

import (
	"cmp"
	"slices"
	"strings"

	"github.com/corpus/corpus/internal/format/yamlfile"
	"github.com/corpus/corpus/internal/text/prompt"
	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/stages/internal/common"
	"github.com/corpus/corpus/stages/internal/fileio"
)

type chatOptions struct {
	tableOptions
	sideOptions
	Layout string `yaml:"layout" choices:"messages,completion,plain" help:"One list of messages; a prompt and a completion that are such lists; or the two as plain text, for a base model."`
	Prompt string `yaml:"prompt" help:"A template with {source_language}, {target_language}, {text}, {terms}, {context} or a column's name. Without {text} it is the system's message."`
	System string `yaml:"system" help:"A template for the system's message, where prompt has {text}."`

	Names map[string]string `yaml:"names" help:"What to call languages in place of their English names, such as {bo: Classical Tibetan}."`
	Terms pipeline.Inputs   `yaml:"terms" help:"A glossary, or several. The prompt names the terms that a source has, with their translations."`
	common.TermTableOptions
}

const (
	termsName, contextName = "terms", "context"
	plainPrompt            = "Translate from {source_language} into {target_language}.\n{source_language}: {text}\n{target_language}:"

	conversation pipeline.Type = `[{"role":text,"content":text}]`
)

func chatWriter() pipeline.Spec {
	return pipeline.NewWriter(pipeline.Doc{
		Name: "chat",
		Summary: "Writes a dataset for fine-tuning a language model: each pair as a request and its answer, " +
			"with a glossary's terms and the sentences that the context stage found.",
		Example: "{dir: out/chat, source: de, target: en, layout: completion}",
	}, chatOptions{tableOptions: tableOptions{Format: "jsonl"}, sideOptions: afterDirections, Layout: "messages"}, chatOptions.build)
}

// chatExport is the options with what they name.
type chatExport struct {
	chatOptions
	sides          [2]side
	prompt, system prompt.Template
	columns        []string // that the templates name
	context        string   // the column of earlier sentences, if there is one
	glossaries     *glossaries
}

func (o chatOptions) build(setup *pipeline.Setup) (_ pipeline.Writer, err error) {
	e := &chatExport{chatOptions: o}
	if e.sides, err = o.sides(setup); err != nil {
		return pipeline.Writer{}, err
	}
	if column := string(o.Source) + common.ContextSuffix; fileio.HasColumn(setup, column) {
		e.context = column
	}
	if e.glossaries, err = newGlossaries(o.Terms, o.TermTableOptions, e.sides, setup); err != nil {
		return pipeline.Writer{}, err
	}
	if err = e.parseTemplates(setup); err != nil {
		return pipeline.Writer{}, err
	}
	table := tuningTable{name: "chat", description: "Each row holds a request for a translation, and the answer.", newFiller: e.newFiller}
	switch o.Layout {
	case "messages":
		table.made = []pipeline.Field{{Name: "messages", Type: conversation}}
	case "completion":
		table.made = []pipeline.Field{{Name: "prompt", Type: conversation}, {Name: "completion", Type: conversation}}
	default:
		table.made = []pipeline.Field{{Name: "prompt"}, {Name: "completion"}}
	}
	return table.writer(o.tableOptions, setup)
}

func (e *chatExport) parseTemplates(setup *pipeline.Setup) error {
	usual := prompt.Default
	if e.Layout == "plain" {
		usual = plainPrompt
	}
	e.prompt, e.system = prompt.Parse(cmp.Or(e.Prompt, usual)), prompt.Parse(e.System)
	switch {
	case e.Layout == "plain" && (e.System != "" || !e.prompt.Has(prompt.Text)):
		return setup.Errorf("layout", "plain text has no system's message; give a prompt with {text} alone")
	case e.System != "" && !e.prompt.Has(prompt.Text):
		return setup.Errorf("system", "a prompt without {text} is the system's message already; give a prompt with {text}")
	}
	return cmp.Or(e.checkNames(setup, "prompt", e.prompt), e.checkNames(setup, "system", e.system))
}

func (e *chatExport) checkNames(setup *pipeline.Setup, option string, template prompt.Template) error {
	fields, complete := setup.Fields()
	known := []string{prompt.Text, prompt.SourceLanguage, prompt.TargetLanguage, termsName, contextName}
	for _, name := range template.Names() {
		switch {
		case name == termsName && e.glossaries == nil:
			return setup.Errorf(option, "{terms} needs a glossary; give terms")
		case name == contextName && e.context == "" && complete:
			return setup.Errorf(option, "{context} needs a column %s%s; add a context stage", e.Source, common.ContextSuffix)
		case slices.Contains(known, name):
		case name == string(e.Source) || name == string(e.Target):
			return setup.Errorf(option, "{%s} cannot stand here: the source is {text}, the target is the answer, "+
				"and their languages are {source_language} and {target_language}", name)
		case complete && common.FieldIndex(fields, name) < 0:
			return setup.Errorf(option, "{%s} is neither a column nor one of {%s}%s",
				name, strings.Join(known, "}, {"), yamlfile.Suggest(name, known))
		default:
			e.columns = append(e.columns, name)
		}
	}
	return nil
}
