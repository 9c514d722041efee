package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/corpus/corpus/internal/work/store"
	"github.com/corpus/corpus/pipeline/internal/batch"
	"github.com/corpus/corpus/pipeline/internal/config"
	"github.com/corpus/corpus/pipeline/internal/contract"
	"github.com/corpus/corpus/pipeline/internal/flows"
)

// readSteps is one step, unless only some of the readers need a GPU. The tasks stay in the readers' order.
func (r *FlowRun) readSteps() (steps []Step, err error) {
	// A reader may be listed twice, to repeat its rows, and no two tasks of a step may share a key.
	repeats := map[string]int{}
	for _, reader := range r.Flow.Readers {
		repeats[reader.Signature]++
		parts, err := reader.Built.(contract.Reader).Parts(func(path config.Input) ([]int64, int64) {
			if file := r.Scanned[path]; file != nil {
				return file.Newlines, r.Sizes.Block
			}
			return nil, 0
		})
		if err != nil {
			return nil, err
		}
		if len(steps) == 0 || steps[len(steps)-1].Gpu != reader.UsesGPU {
			steps = append(steps, Step{Name: "read", Gpu: reader.UsesGPU})
		}
		s := &steps[len(steps)-1]
		s.closers = append(s.closers, reader.CloseReader)
		for i, part := range parts {
			part.Source = r.File.Mirror().Name(r.unspool(part.Source))
			r.sourceNames = append(r.sourceNames, part.Source)
			source := r.Place.portable(part.Source)
			s.Tasks = append(s.Tasks, Task{
				Key:    store.Key("read", reader.Signature, repeats[reader.Signature], i, source, part.Split, r.Flow.MaxCell, r.NoSamples),
				owners: []*contract.Component{reader},
				weight: 1,
				costly: reader.UsesGPU || reader.Built.(contract.Reader).Close != nil,
				Run:    func(ctx context.Context, a *Attempt) error { return r.readPart(ctx, a, reader, part) },
			})
		}
	}
	if len(r.sourceNames) == 0 {
		return nil, errors.New("the readers found nothing to read")
	}
	return steps, nil
}

// read brings every reader's rows into the cache, gives them ids, and settles their columns.
func (r *FlowRun) read(ctx context.Context) error {
	steps, err := r.readSteps()
	if err != nil {
		return err
	}
	r.sourcesKey = store.Key(r.Place.portable(r.sourceNames...), r.NoSamples)
	var tasks []Task
	var outcomes []Outcome
	for _, s := range steps {
		done, err := r.execute(ctx, s)
		if err != nil {
			return err
		}
		tasks, outcomes = append(tasks, s.Tasks...), append(outcomes, done...)
	}
	var fields []batch.Field
	for i, done := range outcomes {
		for _, chunk := range done.dataset() {
			chunk.IDShift, chunk.SourceShift = r.idSpace, int32(i)
			r.data = append(r.data, chunk)
		}
		r.idSpace += done.Stats[0].In
		tasks[i].owners[0].NoteColumns(done.Fields)
		if reader := tasks[i].owners[0]; reader.After.Incomplete {
			fields = flows.Unite(flows.Unite(fields, done.Fields), reader.After.Fields)
		} else {
			fields = flows.Unite(fields, reader.After.Fields)
		}
	}
	r.idsRead, r.unsampled = r.idSpace, r.data.Splits()
	if err := r.checkEncoding(outcomes); err != nil {
		return err
	}
	r.data.WidenTo(fields)
	return r.settleColumns(fields)
}

func (r *FlowRun) readPart(ctx context.Context, a *Attempt, reader *contract.Component, part contract.Part) error {
	started := time.Now()
	rows, err := contract.ReadPart(ctx, reader, part, int(r.Flow.MaxCell), &a.Stats[0], a.spill, a.progress.set)
	if err == nil && len(a.chunks.Splits) == 0 {
		_, err = a.chunks.Open(rows.DefaultSplit)
	}
	a.Fields, a.FirstInvalid, a.Stats[0].Seconds = rows.Fields, rows.FirstInvalid, time.Since(started).Seconds()
	return err
}

// checkEncoding tells a few bad rows from a file that is in another encoding.
func (r *FlowRun) checkEncoding(parts []Outcome) error {
	for start, end := 0, 0; start < len(parts); start = end {
		var rows, invalid, firstInvalid int64
		for ; end < len(parts) && r.sourceNames[end] == r.sourceNames[start]; end++ {
			rows += parts[end].Stats[0].In
			invalid += parts[end].Stats[0].Rejected[contract.ReasonInvalidUTF8]
			if firstInvalid == 0 {
				firstInvalid = parts[end].FirstInvalid
			}
		}
		if invalid*100 > rows {
			return fmt.Errorf("%s: %d of %d rows are not valid UTF-8, beginning with this one; %s",
				batch.Origin(r.sourceNames[start], firstInvalid), invalid, rows, contract.EncodingHint)
		}
	}
	return nil
}

// settleColumns builds the stages again if the columns were not known when the file was checked.
func (r *FlowRun) settleColumns(fields []batch.Field) error {
	if !r.Flow.Read.Incomplete {
		return nil
	}
	if r.data.Rows() == 0 {
		// With no rows to show their columns, any that a stage names is taken to exist.
		for _, c := range slices.Concat(r.Flow.Stages, r.Flow.Writers) {
			for _, need := range c.Needs {
				if !slices.Contains(c.Before.Names(), need.Column) {
					fields = flows.Unite(fields, []batch.Field{{Name: need.Column}})
				}
			}
		}
	}
	for _, field := range fields {
		if err := contract.CheckColumnName(field.Name); err != nil {
			return err
		}
	}
	if err := r.Flow.BuildFrom(contract.Schema{Fields: fields}).Err(); err != nil {
		return err
	}
	r.Sign()
	return nil
}
