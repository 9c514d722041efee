package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/corpus/corpus/internal/yamlfile"
)

// route is the way through a flow by which text that was read became one column.
type route struct {
	Target
	undoing bool
	flow    *flow
	legs    []*leg
	sources []string // the columns read that it starts from
	// lists describe the tokens of a column on the route, as its tree does. A stage that makes another list may read them unnamed.
	lists []string
}

// leg is one stage, and what it means for the column.
type leg struct {
	*component
	makes map[string]Type // the columns that it declares
	// ops are its maps that work on held-out rows, with their models loaded.
	ops []*operation
	// sources, if it makes a column on the route, are those that it makes it from.
	sources []string
}

func (t Target) refuse(format string, args ...any) error {
	return Findings{{File: t.Path, Message: fmt.Sprintf(format, args...)}}
}

func (c Catalogue) routeTo(ctx context.Context, r *route, options Options) (*route, error) {
	target := r.Target
	file, err := c.parseOnly(target)
	if err != nil {
		return nil, err
	}
	flows := file.flows
	if target.Flow < 0 || target.Flow > len(flows) {
		return nil, target.refuse("there is no flow %d: the file has %d", target.Flow, len(flows))
	} else if target.Flow > 0 {
		flows = flows[target.Flow-1 : target.Flow]
	}
	finished, err := openFinished(file, target)
	if err != nil {
		return nil, err
	}
	var known []string
	for _, flow := range slices.Backward(flows) {
		legs, columns, err := survey(flow, file.folder)
		if err != nil {
			return nil, err
		}
		if known = append(known, columns...); !slices.Contains(columns, target.Column) {
			continue
		}
		if err := finished.compare(ctx, flow, options); err != nil {
			return nil, err
		}
		r.flow, r.sources = flow, []string{target.Column}
		return r, r.trace(ctx, legs, finished)
	}
	return nil, target.refuse("no stage leaves a column %q%s", target.Column, yamlfile.Suggest(target.Column, slices.Compact(slices.Sorted(slices.Values(known)))))
}

// parseOnly loads a file without decoding or building any component, so that no input has to exist.
func (c Catalogue) parseOnly(target Target) (*File, error) {
	names := slices.Clone(c)
	for i := range names {
		names[i].build = nil
	}
	file, err := Load(target.Path, names, target.Set)
	if err != nil {
		return nil, err
	}
	for _, flow := range file.flows {
		flow.readers, flow.writers = nil, nil
		for _, stage := range flow.stages {
			stage.spec, _ = c.Find(KindStage, stage.spec.Name)
		}
	}
	return file, nil
}

// survey builds a flow's stages without its readers. It returns them with the columns that they name and leave.
func survey(f *flow, folder string) (legs []*leg, columns []string, err error) {
	if err := f.decode(&paths{folder: folder}).Err(); err != nil {
		return nil, nil, err
	}
	known := schema{incomplete: true}
	for i, stage := range f.stages {
		if stage.deferred {
			return nil, nil, Findings{stage.finding("", "options must name files, not pipes")}
		}
		// Built for no columns, a stage shows all those that it fills, even one that was there before.
		if err := stage.build(schema{incomplete: true}, f.stages[:i], uint64(f.Seed)).Err(); err != nil {
			return nil, nil, err
		}
		l := &leg{component: stage, makes: map[string]Type{}}
		for _, field := range stage.after.fields {
			l.makes[field.Name] = field.Type
		}
		for _, column := range l.named() {
			known.fields = unite(known.fields, []Field{{Name: column, Type: typeIn(known, column)}})
		}
		stage.before = known
		// Built again for the columns so far, it shows those that it drops or takes by default.
		if again := *stage; len(l.makes) > 0 || len(stage.needs) == 0 {
			if again.build(known, f.stages[:i], uint64(f.Seed)); again.built != nil {
				*stage, known = again, again.after
			} else {
				known.fields = unite(known.fields, stage.after.fields)
			}
		}
		legs = append(legs, l)
	}
	return legs, known.names(), nil
}

func typeIn(s schema, column string) Type {
	if i := slices.Index(s.names(), column); i >= 0 {
		return s.fields[i].Type
	}
	return Text
}

// trace walks back from the column, and keeps each stage that makes or changes something that it depends on.
func (r *route) trace(ctx context.Context, legs []*leg, finished *finishedRun) error {
	for _, l := range slices.Backward(legs) {
		var made, rest []string
		for _, column := range r.sources {
			if _, makes := l.makes[column]; makes {
				made = append(made, column)
			} else {
				rest = append(rest, column)
			}
		}
		makesList := slices.ContainsFunc(r.lists, func(list string) bool { return isList(l.makes[list]) })
		if len(made) == 0 && len(l.needs) > 0 && !slices.ContainsFunc(l.named(), func(column string) bool { return slices.Contains(rest, column) }) {
			continue
		}
		if err := l.load(ctx, r.flow, finished); err != nil {
			return err
		}
		if len(l.ops) == 0 {
			if i := slices.IndexFunc(made, func(column string) bool { return !slices.Contains(l.before.names(), column) }); i >= 0 {
				return Findings{l.finding("", fmt.Sprintf("%s does not make column %s for new text", l.spec.Name, made[i]))}
			}
			continue
		}
		// A stage that makes other columns and has nothing to undo, such as a scorer, only reads ours.
		if len(made) == 0 && !makesList && len(l.makes) > 0 && !l.hasInverse() {
			continue
		}
		for _, column := range made {
			if r.undoing && slices.Contains(l.named(), column) {
				l.sources = append(l.sources, column)
			} else {
				l.sources = append(l.sources, l.sourcesOf(column)...)
			}
			if !r.undoing && isList(l.makes[column]) {
				r.lists = append(r.lists, l.listsOf(l.sources)...)
			}
		}
		r.legs, r.sources = slices.Insert(r.legs, 0, l), withoutRepeats(append(rest, l.sources...))
	}
	return nil
}

func withoutRepeats(names []string) (unique []string) {
	for _, name := range names {
		if !slices.Contains(unique, name) {
			unique = append(unique, name)
		}
	}
	return unique
}

// named returns the columns that the stage's options name.
func (l *leg) named() (columns []string) {
	for _, need := range l.needs {
		columns = append(columns, need.column)
	}
	return withoutRepeats(columns)
}

// sourcesOf returns the columns from which the stage makes one. A stage that takes a list treats each column on its own
// and names the results after it, as with zh1 and zh_ids. Any other result depends on all that the stage names.
func (l *leg) sourcesOf(made string) []string {
	var stem string
	for _, field := range l.before.fields {
		if strings.HasPrefix(made, field.Name) && len(field.Name) > len(stem) && !isList(field.Type) {
			stem = field.Name
		}
	}
	takesOnlyList := !slices.ContainsFunc(l.fields(), func(field optionField) bool { return is[ColumnName](field.value.Type()) })
	if stem != "" && takesOnlyList && len(l.needs) > 1 {
		return []string{stem}
	}
	return l.named()
}

func isList(t Type) bool { return t == Ints || t == Texts }

// listsOf returns the lists that reach the stage and are named after some columns.
func (l *leg) listsOf(columns []string) (lists []string) {
	for _, field := range l.before.fields {
		if isList(field.Type) && slices.ContainsFunc(columns, func(column string) bool { return strings.HasPrefix(field.Name, column+"_") }) {
			lists = append(lists, field.Name)
		}
	}
	return lists
}

// load gathers the stage's maps for held-out rows. Filters and augmentation are left out even where splits names valid,
// since each line must give one line.
func (l *leg) load(ctx context.Context, f *flow, finished *finishedRun) error {
	stage, _ := l.built.(Stage)
	for _, op := range linksOf(l.component, stage) {
		if learn, isLearn := op.stage.(Learn); isLearn && !learn.HeldOut {
			model, err := finished.model(ctx, f, op)
			if err != nil {
				return err
			}
			if op.stage, err = learn.Load(model); err != nil {
				return l.blame(err)
			}
		}
		if stage, isMap := op.stage.(Map); isMap && !stage.TrainOnly && stage.Adds == 0 && l.worksOn(heldOut, false) {
			l.ops = append(l.ops, op)
		}
	}
	return nil
}

func (l *leg) hasInverse() bool {
	return slices.ContainsFunc(l.ops, func(op *operation) bool { return op.stage.(Map).Undo != nil })
}
