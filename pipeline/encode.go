package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Target names one column of a pipeline that has been run.
type Target struct {
	// Path is the pipeline file, and Set the variables that the run was given.
	Path string
	Set  map[string]string
	// Column is the name under which the flow writes it.
	Column string
	// Flow counts from 1. If it is 0, the last flow whose stages name the column is taken.
	Flow int
	// MaxCell, if not 0, takes the place of the flow's limit on a line.
	MaxCell Size
}

// heldOut is the split that new text passes for.
const heldOut = "valid"

// Encode puts the options' Stdin through the stages that made a column in a finished run, with the models that it
// learnt, and prints a line for each line. Filters, augmentation and whole-corpus stages leave the text alone.
// The run's readers and writers are not looked at, so the corpus need not be there.
//
// The error is [Findings] if the run has not finished, or if its stages have changed since.
func (c Catalogue) Encode(ctx context.Context, target Target, options Options) error {
	options = options.withDefaults()
	route, err := c.routeTo(ctx, &route{Target: target}, options)
	if err != nil {
		return err
	}
	var ops []*operation
	for _, leg := range route.legs {
		ops = append(ops, leg.ops...)
	}
	if len(route.sources) > 1 {
		options.Log("note: each line must hold " + strings.Join(route.sources, ", ") + ", separated by tabs")
	}
	return route.stream(ctx, options, route.sources, ops, target.Column)
}

// Decode undoes what [Catalogue.Encode] does, as far as the stages can be undone, and logs those that cannot.
func (c Catalogue) Decode(ctx context.Context, target Target, options Options) error {
	options = options.withDefaults()
	route, err := c.routeTo(ctx, &route{Target: target, undoing: true}, options)
	if err != nil {
		return err
	}
	var ops []*operation
	var lasting []*component
	column := target.Column
	for _, leg := range slices.Backward(route.legs) {
		if !leg.hasInverse() {
			if len(leg.sources) > 1 || leg.makes[column] != Text {
				return Findings{leg.finding("", fmt.Sprintf("%s has no inverse, so column %s cannot be turned back into text", leg.spec.Name, column))}
			}
			lasting = slices.Insert(lasting, 0, leg.component)
		}
		for _, op := range slices.Backward(leg.ops) {
			if undo := op.stage.(Map).Undo; undo != nil {
				ops = append(ops, &operation{owner: op.owner, stage: Map{Start: undo}})
			}
		}
		if len(leg.sources) > 0 {
			ops, column = append(ops, renaming(column, leg.sources[0])), leg.sources[0]
		}
	}
	if len(lasting) > 0 {
		options.Log("note: these stages have no inverse, so what they changed stays: " + strings.Join(namesOf(lasting), ", "))
	}
	return route.stream(ctx, options, []string{target.Column}, ops, column)
}

// renaming leaves a batch one column, to. Unless an inverse has just filled it, it takes the cells of from.
func renaming(from, to string) *operation {
	return engineOperation(func(_ context.Context, b *Batch) error {
		if !b.Has(to) {
			b.Column(from).Name = to
		}
		b.conform([]Field{{Name: to}})
		return nil
	})
}

func engineOperation(process Process) *operation {
	return &operation{owner: builtIn(KindStage, nil, schema{}), stage: Map{Start: func() (Process, error) { return process, nil }}}
}

// stream takes lines with the cells of some columns through maps, and prints one column.
func (r *route) stream(ctx context.Context, options Options, columns []string, ops []*operation, printed string) error {
	holdOut := engineOperation(func(_ context.Context, b *Batch) error {
		b.split = heldOut
		return nil
	})
	printer := linePrinter{w: options.Stdout, columns: []string{printed}}
	write := func(b *Batch) error {
		if len(b.rejects) > 0 {
			reject, _, _ := strings.Cut(string(b.rejects), "\n")
			return errors.New("a stage rejected a line, so the output would not be aligned: " + reject)
		}
		if row := slices.Index(b.Column(printed).Nulls, true); row >= 0 {
			return fmt.Errorf("%s: the stages give column %s no value from this line alone", b.Origin(row), printed)
		}
		return printer.Write(b)
	}
	r.flow.MaxCell = cmp.Or(r.MaxCell, r.flow.MaxCell)
	stats, err := (&called{flow: r.flow, columns: columns}).stream(ctx, options, slices.Insert(ops, 0, holdOut), &lane{write: write})
	for _, message := range slices.Sorted(maps.Keys(stats.Warnings)) {
		options.Log(fmt.Sprintf("warning: %s (%d)", message, stats.Warnings[message]))
	}
	return err
}
