package neural

import (
	"context"
	"fmt"
	"slices"

	"github.com/corpus/corpus/internal/lang/langname"
	"github.com/corpus/corpus/internal/synth/hint"
	"github.com/corpus/corpus/model"
	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/stages/internal/onworker"
)

type translateOptions struct {
	Source pipeline.ColumnName `yaml:"source" required:"true" help:"The column to translate."`
	Target string              `yaml:"target" required:"true" help:"The column for the translation. A new one is filled in every split, and one that exists is replaced in train alone."`
	Model  pipeline.Input      `yaml:"model" model:"true" help:"A translation model: its name on Hugging Face, its folder, or a checkpoint of the example trainer. With a server, the name that it has there."`
	onworker.Languages
	Beams          int     `yaml:"beams" min:"1" max:"64" help:"The width of the search; 1 is greedy. By default the model's own."`
	Temperature    float64 `yaml:"temperature" min:"0" help:"Above 0, samples in place of searching, with random numbers that follow from the seed and the row."`
	TopK           int     `yaml:"top_k" min:"1" help:"Samples from so many of the likeliest tokens."`
	TopP           float64 `yaml:"top_p" min:"0" max:"1" help:"Samples from the likeliest tokens whose shares add up to this."`
	MaxTokens      int     `yaml:"max_tokens" min:"1" help:"The longest translation. By default, what the model has room for."`
	KeepUnfinished bool    `yaml:"keep_unfinished" help:"Keeps a translation that max_tokens cut short."`
	onworker.Options
	serverOptions
}

func translateStage() pipeline.Spec {
	return pipeline.NewStage(pipeline.Doc{
		Name: "translate",
		Summary: "Translates a column, with a model in the worker or on an OpenAI-compatible server. A train row that gets no whole " +
			"translation is rejected as `too_long`, `unfinished`, `empty` or `refused`, and any other gets a null.",
		Example: "{source: en, target: de, model: google-t5/t5-small, beams: 4}",
	}, translateOptions{}, translateOptions.build)
}

func (o translateOptions) decoding() model.Decoding {
	return model.Decoding{Beams: o.Beams, MaxTokens: o.MaxTokens, Temperature: o.Temperature, TopK: o.TopK, TopP: o.TopP}
}

func (o translateOptions) Validate() error { return o.decoding().Validate() }

func (o translateOptions) build(setup *pipeline.Setup) (pipeline.Stage, error) {
	source := string(o.Source)
	if source == o.Target && o.TargetLang == "" && o.Prefix == "" && o.Prompt == "" {
		return nil, setup.Errorf("target", "the translation would replace its source; name another column, or give target_lang")
	}
	t := &translation{translateOptions: o, rejects: setup.PlansRun()}
	t.Languages = o.OrOfColumns(setup, source, o.Target)
	if o.Temperature > 0 {
		t.random = new(setup.Random())
	}
	fields, _ := setup.Fields()
	t.replaces = slices.ContainsFunc(fields, func(field pipeline.Field) bool { return field.Name == o.Target })
	warnOfSubwords(setup, o.Model, source)
	t.declareTarget(setup)

	plan := t.inWorker
	if o.Server != "" {
		plan = t.onServer
	}
	stage, err := plan(setup)
	// A model's text must not take the place of a reference, now or after a later split.
	stage.TrainOnly, stage.Noise = t.replaces, t.replaces
	return stage, err
}

type translation struct {
	translateOptions
	replaces bool
	rejects  bool             // false where a line is owed for each line, as in `corpus apply`
	random   *pipeline.Random // nil unless it samples
	glossary *hint.Glossary   // nil unless it has terms
}

func (t *translation) declareTarget(setup *pipeline.Setup) {
	if t.replaces {
		setup.Add(t.Target, pipeline.Text, string(t.Source), t.Target)
		return
	}
	setup.Add(t.Target, pipeline.Text, string(t.Source))
	if _, isCode := langname.ParseCode(t.TargetLang); isCode {
		setup.Describe(t.Target, func(metadata *pipeline.Metadata) { metadata.Language = t.TargetLang })
	}
}

func (t *translation) inWorker(setup *pipeline.Setup) (pipeline.Map, error) {
	if option := firstGiven(setup, "prompt", "terms", "key_variable", "concurrency", "attempts"); option != "" {
		return pipeline.Map{}, setup.Errorf(option, "%s is for a server, and none is given", option)
	}
	if t.Model == "" {
		return pipeline.Map{}, setup.Errorf("model", "translate needs a model, such as facebook/nllb-200-distilled-600M, or a server")
	}
	pin := onworker.Pin // `corpus encode` can make a new column again, and then checks the model
	if t.replaces {
		pin = onworker.PinForRun
	}
	options, err := pin(setup, "model", model.TaskTranslate, t.For(t.Model, t.Languages, setup))
	return onworker.Map(options, t.with(func(ctx context.Context) (model.Translator, error) {
		return model.OpenTranslator(ctx, options, t.decoding())
	})), err
}

func firstGiven(setup *pipeline.Setup, options ...string) string {
	if i := slices.IndexFunc(options, setup.Given); i >= 0 {
		return options[i]
	}
	return ""
}

func (t *translation) with(open func(context.Context) (model.Translator, error)) func(context.Context) (pipeline.Processor, error) {
	return func(ctx context.Context) (pipeline.Processor, error) {
		translator, err := open(ctx)
		if err != nil {
			return nil, err
		}
		return onworker.Processor(translator, func(ctx context.Context, batch *pipeline.Batch) error {
			return t.translate(ctx, translator, batch)
		}), nil
	}
}

func (t *translation) translate(ctx context.Context, translator model.Translator, batch *pipeline.Batch) error {
	rows, texts := wholeRows(batch, string(t.Source))
	sources := make([]model.Source, len(rows))
	for i, row := range rows {
		sources[i].Text = texts[0][i]
		if t.random != nil {
			sources[i].Seed = t.random.Of(batch.IDs()[row])
		}
	}
	if t.glossary != nil {
		glossary := t.glossary.Clone()
		for i, source := range sources {
			sources[i].Instruction = hint.Instruction([]byte(source.Text), glossary.Find([]byte(source.Text)))
		}
	}
	translations, err := translator.Translate(ctx, sources)
	if err != nil {
		return err
	}
	before := batch.Column(t.Target)
	batch.Fill(t.Target, func(out *pipeline.Column, row int) {
		i, translated := slices.BinarySearch(rows, row)
		if translated {
			t.record(batch, out, row, translations[i])
		} else {
			out.AppendFrom(before, row)
		}
	})
	return nil
}

// record appends a row's cell. One that is rejected keeps what the model wrote, for whoever reads the rejects.
func (t *translation) record(batch *pipeline.Batch, out *pipeline.Column, row int, result model.Translation) {
	if result.Unknown {
		batch.Warn(unknownText, 1)
	}
	switch {
	case result.Problem == "", result.Problem == model.Unfinished && t.KeepUnfinished:
		out.Append([]byte(result.Text))
	case batch.Split() == pipeline.Train && t.rejects:
		out.Append([]byte(result.Text))
		batch.Reject(row, string(result.Problem))
	default:
		out.AppendNull()
		batch.Warn(fmt.Sprintf("rows got no translation (%s)", result.Problem), 1)
	}
}
