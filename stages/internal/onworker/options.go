// Package onworker has the options and the planning that all stages with a model in the worker share.
package onworker

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/corpus/corpus/model"
	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/stages/internal/common"
)

// Options say how the worker runs a model.
type Options struct {
	Revision        string `yaml:"revision" help:"The model's branch, tag or commit on Hugging Face."`
	Device          string `yaml:"device" help:"cpu, cuda, cuda:N or mps. By default the worker takes CUDA where there is one."`
	Precision       string `yaml:"precision" choices:"float32,float16,bfloat16" help:"The last two are faster on a GPU, and change the results a little. By default float32."`
	BatchTokens     int    `yaml:"batch_tokens" min:"1" help:"The most tokens that the model reads at once. The default follows the device."`
	Prefix          string `yaml:"prefix" help:"Text to put before each source, as T5 and E5 expect."`
	TrustRemoteCode bool   `yaml:"trust_remote_code" help:"Lets the model run the Python that comes with it, with your rights."`
	Patience
}

// Patience is how long a stage waits.
type Patience struct {
	Timeout int `yaml:"timeout" min:"1" help:"The seconds without progress after which the model is taken to hang. By default 600."`
}

// Duration returns the timeout, or 0 for the default.
func (p Patience) Duration() time.Duration { return time.Duration(p.Timeout) * time.Second }

// Languages are for a model that knows several.
type Languages struct {
	SourceLang string `yaml:"source_lang" help:"The source's language, for a model that knows several: a code such as bo, or the model's own. By default the column's."`
	TargetLang string `yaml:"target_lang" help:"The same for the target."`
}

// OrOfColumns fills in the languages that the user did not give, where two columns show them.
func (l Languages) OrOfColumns(setup *pipeline.Setup, source, target string) Languages {
	return Languages{cmp.Or(l.SourceLang, languageOf(setup, source)), cmp.Or(l.TargetLang, languageOf(setup, target))}
}

func languageOf(setup *pipeline.Setup, column string) string {
	// Beside a model, mt is far more often "machine translation" than Maltese.
	if language := common.LanguageName(setup, column); !strings.EqualFold(language, "mt") {
		return language
	}
	return setup.Metadata(column).Language
}

// For returns the options that open a model.
func (o Options) For(name pipeline.Input, languages Languages, setup *pipeline.Setup) model.Options {
	return model.Options{
		Model: string(name), Revision: o.Revision, Device: strings.ToLower(o.Device), Precision: o.Precision, BatchTokens: o.BatchTokens,
		Prefix: o.Prefix, TrustRemoteCode: o.TrustRemoteCode, SourceLanguage: languages.SourceLang, TargetLanguage: languages.TargetLang,
		Timeout: o.Duration(), Dir: setup.Folder(),
	}
}

// Pin finds a model without loading it, and puts its digest and back end in the component's key.
// The options that it returns open that very model on that device. Errors point at the named option.
func Pin(setup *pipeline.Setup, option string, task model.Task, options model.Options) (model.Options, error) {
	err := options.Validate()
	if err != nil {
		return options, setup.Errorf("device", "%v", err)
	}
	// This machine need not have the GPU that a cluster will lend.
	lent := options.Device != "cpu" && setup.GPUGranted()
	if lent {
		options.Device = cmp.Or(options.Device, "cuda")
	}
	asked := options
	mustBeHere := !lent && OnCUDA(options)
	if mustBeHere {
		asked.Device = ""
	}
	identity, err := model.Identify(context.Background(), task, asked)
	if err != nil {
		return options, setup.Errorf(option, "%v", err)
	}
	if mustBeHere && identity.Device == "cpu" {
		return options, setup.Errorf("device", "there is no device %s: the worker's PyTorch finds no GPU here. "+
			"On a cluster, ask for one with gpus in the slurm block", options.Device)
	}
	options.Device, options.Revision = cmp.Or(options.Device, identity.Device), cmp.Or(identity.Revision, options.Revision)
	if OnCUDA(options) {
		setup.UsesGPU()
	}
	setup.DependsOn("model " + identity.Digest)
	if identity.Libraries != "" {
		setup.DependsOn(identity.Libraries + " on " + options.Device)
		setup.Notef("%s is %s, and runs on %s", options.Model, identity.Digest, options.Device)
	}
	return options, nil
}

// OnCUDA reports whether the options name a CUDA device.
func OnCUDA(options model.Options) bool { return strings.HasPrefix(options.Device, "cuda") }

// Map returns a stage that holds one worker, and caches what it makes a task at a time.
// A task is one call of the worker: enough rows to sort into batches of like length, and few enough to lose.
func Map(options model.Options, open func(context.Context) (pipeline.Processor, error)) pipeline.Map {
	rows := 512
	if OnCUDA(options) {
		rows = 8192
	}
	return pipeline.Map{Open: open, Concurrency: 1, Costly: true, BatchRows: rows, TaskRows: rows, Ignores: []string{"timeout"}}
}

// PinForRun is [Pin] for a stage whose key matters only in a run, so that `corpus encode` can pass it without a worker.
func PinForRun(setup *pipeline.Setup, option string, task model.Task, options model.Options) (model.Options, error) {
	if !setup.PlansRun() {
		return options, nil
	}
	return Pin(setup, option, task, options)
}
