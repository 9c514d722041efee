package pipeline

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"unicode/utf8"

	"github.com/corpus/corpus/internal/lines"
)

const stdinName = "standard input"

// Apply runs one stage as a Unix filter, from the options' Stdin to their Stdout. Each line gives
// one line, unless the stage rejects or adds rows. Columns that the stage adds are printed in place of the input.
func (c Catalogue) Apply(ctx context.Context, call Call, options Options) (Stats, error) {
	called, err := c.setUp(call, KindStage)
	if err != nil {
		return Stats{}, err
	}
	options = options.withDefaults()
	called.logWarnings(options)
	ops := called.operations()
	if slices.ContainsFunc(ops, func(op *operation) bool { _, isMap := op.stage.(Map); return !isMap }) {
		if _, takesModel := findField(called.stage.fields(), "model"); takesModel {
			return Stats{}, called.refuse("give a model with --model; `corpus learn %s` makes one", call.Name)
		}
		return called.applyOnDisk(ctx, options)
	}
	printer := linePrinter{w: options.Stdout, columns: called.printed()}
	return called.stream(ctx, options, ops, &lane{write: printer.Write})
}

// Learn writes to the options' Stdout the model that a trainer or a learning stage makes of their Stdin.
func (c Catalogue) Learn(ctx context.Context, call Call, options Options) (Stats, error) {
	kind := KindStage
	if _, found := c.Find(KindTrainer, call.Name); found {
		kind = KindTrainer
	}
	called, err := c.setUp(call, kind)
	if err != nil {
		return Stats{}, err
	}
	options = options.withDefaults()
	called.logWarnings(options)
	job := &Job{workers: options.Workers, stdout: options.Stdout, log: options.Log, report: reporter("learn "+call.Name, options)}
	var model bytes.Buffer
	if train, isTrainer := called.stage.built.(Trainer); isTrainer {
		var input io.Reader
		if input, err = lines.Decode(options.Stdin, stdinName, ""); err == nil {
			err = train(ctx, job, input, &model)
		}
	} else {
		err = called.fit(ctx, options, job, &model)
	}
	if err == nil {
		_, err = options.Stdout.Write(model.Bytes())
	}
	return job.stats, err
}

func (c *called) logWarnings(options Options) {
	for _, warning := range c.stage.warnings {
		options.Log("warning: " + warning)
	}
}

func (c *called) fit(ctx context.Context, options Options, job *Job, model io.Writer) error {
	ops := c.operations()
	at := slices.IndexFunc(ops, func(op *operation) bool { _, isMap := op.stage.(Map); return !isMap })
	learn, isLearn := ops[max(at, 0)].stage.(Learn)
	if !isLearn {
		return c.refuse("this stage learns nothing with these options")
	}
	if learn.Save != "" {
		return c.refuse("the model goes to standard output, so leave --save out")
	}
	tally := learn.NewTally()
	var saved bytes.Buffer
	if _, err := c.stream(ctx, options, ops[:at], &lane{stats: &job.stats, write: tally.Add, close: func() error { return tally.Save(&saved) }}); err != nil {
		return err
	}
	return learn.Fit(ctx, job, func(yield func(io.Reader, error) bool) { yield(&saved, nil) }, model)
}

// stream takes standard input through maps to one lane.
func (c *called) stream(ctx context.Context, options Options, maps []*operation, end *lane) (Stats, error) {
	source, err := c.openLines(options.Stdin)
	if err != nil {
		return Stats{}, err
	}
	idSpace := int64(1) << positionBits
	for _, op := range maps {
		stage := op.stage.(Map)
		source.large = source.large || stage.LargeBatches
		if idSpace, err = op.reserveIDs(stage.Adds, idSpace); err != nil {
			return Stats{}, err
		}
	}
	s := &stream{next: source.next, maps: maps, stats: make([]Stats, len(maps)), lanes: []*lane{end}, sourceNames: []string{stdinName}}
	crew := newCrew(options.Workers)
	err = s.run(ctx, <-crew, crew)
	var total Stats
	for _, stats := range s.stats {
		total.merge(stats)
	}
	return total, err
}

// applyOnDisk runs a stage that needs all the rows as a flow of its own, in a temporary work folder.
func (c *called) applyOnDisk(ctx context.Context, options Options) (Stats, error) {
	workdir, err := os.MkdirTemp("", "corpus-")
	if err != nil {
		return Stats{}, err
	}
	defer os.RemoveAll(workdir)
	read := func(_ context.Context, rows *Rows) error {
		source, err := c.openLines(options.Stdin)
		for err == nil {
			if err = source.advance(); err == nil {
				for i, cell := range source.cells {
					rows.Set(rows.Column(c.columns[i], Text), cell)
				}
				err = rows.End(source.Number())
			}
		}
		if err == io.EOF {
			return nil
		}
		return err
	}
	reader := Reader{Parts: func(Scan) ([]Part, error) { return []Part{{Source: stdinName, Read: read}}, nil }}
	writer := Writer{
		Open: func(piece *Piece) (Sink, error) {
			file, err := piece.Create("lines")
			return &linePrinter{w: file, columns: c.printed()}, err
		},
		Finish: func(_ context.Context, job *Job, splits []Split) (err error) {
			for _, split := range splits {
				err = errors.Join(err, job.Copy(job.Stdout(), split.Pieces, "lines"))
			}
			return err
		}}
	c.Workdir, c.stage.warnings = Output(workdir), nil
	c.readers, c.writers = []*component{builtIn(KindReader, reader, c.read)}, []*component{builtIn(KindWriter, writer, c.written)}
	_, err = (&File{path: workdir, flows: []*flow{c.flow}}).Run(ctx, options)
	return c.stage.stats, err
}

// lineSource makes rows of lines. Since a filter owes a line for each line, a bad one is an error and not a reject.
type lineSource struct {
	*lines.Reader
	columns []string
	cells   [][]byte
	large   bool
}

func (c *called) openLines(stdin io.Reader) (*lineSource, error) {
	text, err := lines.Decode(stdin, stdinName, "")
	return &lineSource{Reader: lines.NewReader(text, int(c.MaxCell)), columns: c.columns}, err
}

func (s *lineSource) advance() error {
	if !s.Next() {
		if err := s.Err(); err != nil {
			return err
		}
		return io.EOF
	}
	if s.cells = append(s.cells[:0], s.Line()); len(s.columns) > 1 {
		s.cells = slices.AppendSeq(s.cells[:0], bytes.SplitSeq(s.Line(), []byte("\t")))
	}
	var fault string
	switch {
	case s.TooLong():
		fault = "the line is longer than the limit, which --max-cell raises"
	case !utf8.Valid(s.Line()):
		fault = "the line is not valid UTF-8"
	case len(s.cells) != len(s.columns):
		fault = fmt.Sprintf("expected %d cells separated by tabs, for %q, and found %d", len(s.columns), s.columns, len(s.cells))
	default:
		return nil
	}
	return fmt.Errorf("%s: %s", origin(stdinName, s.Number()), fault)
}

func (s *lineSource) next(b *Batch) error {
	b.split = Train
	for _, column := range s.columns {
		b.Column(column)
	}
	for !b.full() || s.large && b.bytes()+b.Len() < largeBatchBytes {
		if err := s.advance(); err == io.EOF && b.Len() > 0 {
			break
		} else if err != nil {
			return err
		}
		for i, cell := range s.cells {
			b.columns[i].Append(cell)
		}
		b.appendIdentity(s.Number()-1, s.Number(), 0)
	}
	return nil
}

type linePrinter struct {
	w       io.Writer
	columns []string
	buffer  []byte
}

func (p *linePrinter) Write(b *Batch) error {
	p.buffer = p.buffer[:0]
	for row := range b.Len() {
		for i, name := range p.columns {
			if i > 0 {
				p.buffer = append(p.buffer, '\t')
			}
			start := len(p.buffer)
			p.buffer = append(p.buffer, b.Column(name).Cell(row)...)
			if blank(p.buffer[start:], '\n'); len(p.columns) > 1 {
				blank(p.buffer[start:], '\t')
			}
		}
		p.buffer = append(p.buffer, '\n')
	}
	_, err := p.w.Write(p.buffer)
	return err
}

func (p *linePrinter) Close() error { return nil }

func blank(text []byte, separator byte) {
	for i := bytes.IndexByte(text, separator); i >= 0; i = bytes.IndexByte(text, separator) {
		text[i], text = ' ', text[i+1:]
	}
}
