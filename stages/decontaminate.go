package stages

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"strings"
	"sync"

	"github.com/corpus/corpus/internal/overlap"
	"github.com/corpus/corpus/pipeline"
)

type decontaminateOptions struct {
	Columns    pipeline.Columns `yaml:"columns" required:"true" help:"The columns to compare."`
	Against    pipeline.Inputs  `yaml:"against" help:"The held-out files: JSONL, CSV, TMX, Parquet or Arrow by their extension, and otherwise lines. By default this flow's splits other than train."`
	Similarity float64          `yaml:"similarity" min:"0.5" max:"1" help:"The share of a side's tokens that must stand unchanged for a near match. 1 finds exact matches alone."`
}

func decontaminateStage() pipeline.Spec {
	return pipeline.NewStage(pipeline.Doc{
		Name:    "decontaminate",
		Summary: "Rejects train rows that match a held-out set, as `exact_match` or `near_match`. The held-out set is kept in memory.",
		Example: "{columns: [zh, en], against: [valid.jsonl, test.jsonl]}",
	}, decontaminateOptions{Similarity: 0.8}, func(o decontaminateOptions, _ *pipeline.Setup) (pipeline.Stage, error) {
		if len(o.Against) == 0 {
			return pipeline.Learn{HeldOut: true, Counts: strings.Join(o.Columns, "\t"), Fit: joinHeldOut, Load: o.load,
				NewTally: func() pipeline.Tally { return &heldOutTally{view: rowView{names: o.Columns}} }}, nil
		}
		var heldOut [][]string
		for _, path := range o.Against {
			rows, err := readSideFile(context.Background(), path, o.Columns)
			if err != nil {
				return nil, err
			}
			heldOut = append(heldOut, rows...)
		}
		return o.filter(heldOut), nil
	})
}

func (o decontaminateOptions) filter(heldOut [][]string) pipeline.Map {
	index := sync.OnceValue(func() *overlap.Index { return overlap.NewIndex(heldOut, o.Similarity) })
	return pipeline.Map{TrainOnly: true, Start: func() (pipeline.Process, error) {
		matcher, view := index().NewMatcher(), rowView{names: o.Columns}
		return func(_ context.Context, batch *pipeline.Batch) error {
			if len(heldOut) == 0 {
				batch.Warn("rows passed unchecked, since there are no held-out rows; `against` names files of them", int64(batch.Len()))
			}
			view.open(batch)
			for row := range batch.Len() {
				switch matcher.Match(view.at(row)) {
				case overlap.Exact:
					batch.Reject(row, "exact_match")
				case overlap.Near:
					batch.Reject(row, "near_match")
				}
			}
			return nil
		}, nil
	}}
}

// heldOutTally keeps the held-out rows themselves, as JSON lines.
type heldOutTally struct {
	view rowView
	rows bytes.Buffer
}

func (t *heldOutTally) Add(batch *pipeline.Batch) (err error) {
	t.view.open(batch)
	for row := range batch.Len() {
		var texts []string
		for _, cell := range t.view.at(row) {
			texts = append(texts, string(cell))
		}
		err = errors.Join(err, json.NewEncoder(&t.rows).Encode(texts))
	}
	return err
}

func (t *heldOutTally) Save(w io.Writer) error {
	_, err := t.rows.WriteTo(w)
	return err
}

func joinHeldOut(_ context.Context, _ *pipeline.Job, tallies iter.Seq2[io.Reader, error], model io.Writer) error {
	for tally, err := range tallies {
		if err == nil {
			_, err = io.Copy(model, tally)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (o decontaminateOptions) load(model []byte) (pipeline.Map, error) {
	var heldOut [][]string
	for decoder := json.NewDecoder(bytes.NewReader(model)); decoder.More(); {
		var row []string
		if err := decoder.Decode(&row); err != nil {
			return pipeline.Map{}, err
		}
		heldOut = append(heldOut, row)
	}
	return o.filter(heldOut), nil
}
