package stages

import (
	"errors"
	"fmt"
	"iter"
	"math"

	"github.com/corpus/corpus/internal/allot"
	"github.com/corpus/corpus/pipeline"
)

type splitOptions struct {
	Train  float64             `yaml:"train" min:"0" help:"A count of rows, or a share below 1. By default all that valid and test leave."`
	Valid  float64             `yaml:"valid" min:"0" help:"A count of rows, or a share below 1."`
	Test   float64             `yaml:"test" min:"0" help:"A count of rows, or a share below 1."`
	Source pipeline.ColumnName `yaml:"source" help:"The column whose equal cells never land in two splits. By default the first of text."`
	By     pipeline.ColumnName `yaml:"by" help:"A column, such as a document's name, whose rows stay together."`
}

// The held-out splits are dealt first. A verdict is an index here, or unassigned.
var dealtSplits = [...]string{"test", "valid", pipeline.Train}

const unassigned = uint64(len(dealtSplits))

func (o splitOptions) sizes() [3]float64 { return [...]float64{o.Test, o.Valid, o.Train} }

func (o splitOptions) sumOfShares() (sum float64) {
	for _, size := range o.sizes() {
		if size < 1 {
			sum += size
		}
	}
	return sum
}

const shareTolerance = 1e-9

func (o splitOptions) Validate() error {
	for _, size := range o.sizes() {
		if size > 1 && size != math.Trunc(size) {
			return fmt.Errorf("%v is neither a count of rows nor a share below 1", size)
		}
	}
	if o.Valid+o.Test == 0 {
		return errors.New("give the size of valid, test or both")
	}
	if o.sumOfShares() > 1+shareTolerance {
		return errors.New("the shares add up to more than 1")
	}
	return nil
}

func splitStage() pipeline.Spec {
	return pipeline.NewStage(pipeline.Doc{
		Name: "split",
		Summary: "Divides the rows at random among train, valid and test, with equal sources never on both sides. Rows left over are rejected " +
			"as `unassigned`. Where documents share a source, it stays in test or else valid, and is otherwise rejected as `shared_source`.",
		Example: "{valid: 1000, test: 1000, by: doc}",
	}, splitOptions{}, func(o splitOptions, setup *pipeline.Setup) (pipeline.Stage, error) {
		for _, column := range sentenceColumns(nil, setup) {
			if o.Source == "" && column != string(o.By) {
				o.Source = pipeline.ColumnName(column)
			}
		}
		splitter := splitter{o, setup.Random()}
		deal := pipeline.Judge{Keys: splitter.groupKeys, Decide: splitter.deal, Act: moveOrReject}
		if o.By == "" {
			return deal, nil
		}
		return pipeline.Chain{deal, pipeline.Judge{AllSplits: true, Partitioned: true,
			Keys: splitter.sourceKeys, Decide: condemnSharedSources, Act: rejecting("shared_source")}}, nil
	})
}

type splitter struct {
	splitOptions
	random pipeline.Random
}

func (s splitter) groupKeys(batch *pipeline.Batch, emit func(int, pipeline.Key, []byte)) {
	sources := batch.Column(string(s.Source))
	documents := sources
	if s.By != "" {
		documents = batch.Column(string(s.By))
	}
	for row := range batch.Len() {
		group := documents.Cell(row)
		if len(group) == 0 {
			group = sources.Cell(row)
		}
		emit(row, pipeline.Key{Major: s.random.OfText(group)}, nil)
	}
}

// groupSizes yields the number of rows in each run of equal keys.
func groupSizes(keys iter.Seq[pipeline.Keyed]) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		var group pipeline.Key
		var size int64
		for row := range keys {
			if size > 0 && row.Key != group {
				if !yield(size) {
					return
				}
				size = 0
			}
			group, size = row.Key, size+1
		}
		if size > 0 {
			yield(size)
		}
	}
}

func (s splitter) quotas(total int64) (quotas []allot.Quota, leftOver uint64) {
	for _, size := range s.sizes() {
		quota := allot.Quota{Rows: int64(size), Exact: true}
		if 0 < size && size < 1 {
			quota = allot.Quota{Rows: max(1, int64(math.Round(size*float64(total))))}
		}
		quotas = append(quotas, quota)
	}
	if s.Train == 0 || s.sumOfShares() >= 1-shareTolerance {
		return quotas[:2], 2
	}
	return quotas, unassigned
}

func (s splitter) deal(keys iter.Seq[pipeline.Keyed], verdict func(pipeline.Keyed, uint64)) error {
	var total, groups int64
	for size := range groupSizes(keys) {
		total, groups = total+size, groups+1
	}
	quotas, leftOver := s.quotas(total)
	dealer := allot.NewDealer(quotas)
	for size := range groupSizes(keys) {
		dealer.Deal(size)
	}
	dealer.EndRehearsal()
	// A second reading runs ahead for each group's size, so that no group is held in memory.
	nextSize, stop := iter.Pull(groupSizes(keys))
	defer stop()
	var left, taken int64
	var split uint64
	for row := range keys {
		if left == 0 {
			left, _ = nextSize()
			var quota int
			if quota, taken = dealer.Deal(left); quota < 0 {
				split = leftOver
			} else {
				split = uint64(quota)
			}
		}
		if left, taken = left-1, taken-1; taken < 0 {
			verdict(row, unassigned)
		} else if split == unassigned || dealtSplits[split] != row.Split {
			verdict(row, split)
		}
	}
	if unmet := dealer.Unmet(); unmet >= 0 {
		return fmt.Errorf("too few rows to give %s its %d: there are %d in all, in %d groups that cannot be parted", dealtSplits[unmet], quotas[unmet].Rows, total, groups)
	}
	return nil
}

func moveOrReject(batch *pipeline.Batch, row int, verdict uint64) {
	if verdict == unassigned {
		batch.Reject(row, "unassigned")
	} else {
		batch.Move(row, dealtSplits[verdict])
	}
}

func (s splitter) sourceKeys(batch *pipeline.Batch, emit func(int, pipeline.Key, []byte)) {
	sources := batch.Column(string(s.Source))
	for precedence, split := range dealtSplits {
		for row := 0; row < batch.Len() && split == batch.Split(); row++ {
			emit(row, pipeline.Key{Major: s.random.OfText(sources.Cell(row)), Minor: uint64(precedence)}, nil)
		}
	}
}

func condemnSharedSources(keys iter.Seq[pipeline.Keyed], verdict func(pipeline.Keyed, uint64)) error {
	var holder pipeline.Keyed
	for row := range keys {
		if holder.Split == "" || row.Major != holder.Major {
			holder = row
		} else if row.Split != holder.Split {
			verdict(row, 0)
		}
	}
	return nil
}
