package report

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/corpus/corpus/internal/text/tokens"
	"github.com/corpus/corpus/pipeline"
)

const (
	chartedColumns = 4
	lengthBins     = 40
	// Ratios are charted by their logarithm, from an eighth to eight times.
	ratioOctaves, binsPerOctave = 3, 5
)

// chart is what charts.js draws. A histogram's X holds the bounds of its bins, so it has one more entry than each series.
type chart struct {
	Title   string    `json:"-"`
	Summary []string  `json:"-"`
	Kind    string    `json:"kind"`
	Unit    string    `json:"unit"`
	X       []float64 `json:"x"`
	Series  []series  `json:"series"`
	Cuts    []float64 `json:"cuts,omitempty"`
}

type series struct {
	Label  string    `json:"label"`
	Values []float64 `json:"values"` // percentages
}

// Data returns the chart as JSON.
func (c chart) Data() (string, error) {
	data, err := json.Marshal(c)
	return string(data), err
}

// lengthCharts describes the rows at one place in a flow.
type lengthCharts struct {
	Place, Basis string
	Charts       []chart
}

func lengthsOf(record pipeline.FlowRecord, s *samples) []lengthCharts {
	read, written := s.read.of(s.read.mainSplit()), s.written.of(s.written.mainSplit())
	var all []lengthCharts
	hasStages := slices.ContainsFunc(record.Components, func(c pipeline.ComponentRecord) bool { return c.Kind == pipeline.KindStage })
	if hasStages && !slices.EqualFunc(read, written, func(a, b *row) bool { return slices.Equal(a.cells, b.cells) }) && len(read) > 0 {
		all = append(all, lengthCharts{"As read", basis(read, int64(len(s.read)) == rowsRead(record)), chartLengths(read)})
	}
	if len(written) > 0 {
		all = append(
			all,
			lengthCharts{"As written", basis(written, int64(len(written)) == record.Splits[written[0].split]), chartLengths(written)},
		)
	}
	return slices.DeleteFunc(all, func(l lengthCharts) bool { return len(l.Charts) == 0 })
}

func rowsRead(record pipeline.FlowRecord) (rows int64) {
	for _, c := range record.Components {
		if c.Kind == pipeline.KindReader {
			rows += c.Out
		}
	}
	return rows
}

// basis says which rows of one split some figures come from.
func basis(sample rows, complete bool) string {
	count := plural(int64(len(sample)), sample[0].split+" row")
	if complete {
		return "all " + count
	}
	return "a sample of " + count
}

// textColumns tells running text from labels and numbers. Columns that are named after a language outrank the rest.
func textColumns(sample rows) []string {
	var columns, named, others []string
	texts := map[string][]string{}
	for _, r := range spread(sample, 200) {
		for _, c := range r.cells {
			if texts[c.column] == nil {
				columns = append(columns, c.column)
			}
			texts[c.column] = append(texts[c.column], c.text)
		}
	}
	for _, column := range columns {
		if namedLanguage(column) != "" {
			named = append(named, column)
		} else if isRunningText(texts[column]) {
			others = append(others, column)
		}
	}
	if len(named) < 2 {
		named = append(named, others...)
	}
	return named[:min(len(named), chartedColumns)]
}

func isRunningText(cells []string) bool {
	distinct := map[string]bool{}
	for _, text := range cells {
		if !strings.HasPrefix(text, "[") && strings.ContainsFunc(text, unicode.IsLetter) {
			distinct[text] = true
		}
	}
	return 2*len(distinct) > len(cells)
}

// isSpaced reports whether the columns' words all lie between spaces, as those of raw Chinese and Tibetan do not.
func isSpaced(sample rows, columns ...string) bool {
	sample = spread(sample, 200)
	for _, column := range columns {
		text := []byte(strings.Join(sample.texts(column), " "))
		if tokens.Words.Length(text) < 0.6*tokens.Auto.Length(text) {
			return false
		}
	}
	return true
}

func chartLengths(sample rows) []chart {
	columns := textColumns(sample)
	if len(columns) == 0 {
		return nil
	}
	unit, unitName := tokens.Auto, "estimated words"
	if isSpaced(sample, columns...) {
		unit, unitName = tokens.Words, "tokens"
	}
	lengths := make([][]float64, len(columns))
	for i, column := range columns {
		for _, r := range sample {
			lengths[i] = append(lengths[i], unit.Length([]byte(r.text(column))))
		}
	}
	var ratios []chart
	if len(columns) > 1 {
		ratios = ratioChart(clip(columns[0], 40)+" ÷ "+clip(columns[1], 40), lengths[0], lengths[1])
	}
	return append([]chart{lengthChart(columns, unitName, lengths)}, ratios...)
}

// lengthChart sorts the lengths.
func lengthChart(columns []string, unit string, lengths [][]float64) chart {
	c := chart{Title: "Length, in " + unit, Kind: "length", Unit: unit}
	top := 1.0
	for i, column := range lengths {
		slices.Sort(column)
		top = max(top, quantile(column, 0.99))
		c.Summary = append(
			c.Summary,
			fmt.Sprintf(
				"median %.0f, 95%% up to %.0f, 99%% up to %.0f",
				quantile(column, 0.5),
				quantile(column, 0.95),
				quantile(column, 0.99),
			),
		)
		c.Series = append(c.Series, series{Label: clip(columns[i], 40)})
	}
	width := math.Ceil((top + 1) / lengthBins)
	bins := int(top/width) + 2
	for i := range bins + 1 {
		c.X = append(c.X, float64(i)*width)
	}
	for i, column := range lengths {
		c.Series[i].Values = histogram(column, bins, func(length float64) float64 { return math.Round(length) / width })
	}
	return c
}

func ratioChart(label string, first, second []float64) []chart {
	var ratios []float64
	for i := range first {
		if first[i] > 0 && second[i] > 0 {
			ratios = append(ratios, first[i]/second[i])
		}
	}
	if len(ratios) == 0 {
		return nil
	}
	slices.Sort(ratios)
	const middle = ratioOctaves*binsPerOctave + 0.5
	c := chart{
		Title: "Ratio of lengths",
		Kind:  "ratio",
		Summary: []string{
			fmt.Sprintf("median %.2f, 95%% from %.2f to %.2f", quantile(ratios, 0.5), quantile(ratios, 0.025), quantile(ratios, 0.975)),
		},
		Series: []series{
			{label, histogram(ratios, 2*middle, func(ratio float64) float64 { return middle + math.Log2(ratio)*binsPerOctave })},
		},
	}
	for i := range int(2*middle) + 1 {
		c.X = append(c.X, (float64(i)-middle)/binsPerOctave)
	}
	return []chart{c}
}

// histogram gives percentages. The first and last bins also take all that lies beyond them.
func histogram(values []float64, bins int, place func(float64) float64) []float64 {
	counts := make([]float64, bins)
	for _, value := range values {
		counts[int(max(0, min(place(value), float64(bins-1))))]++
	}
	for i, count := range counts {
		counts[i] = charted(count / float64(len(values)))
	}
	return counts
}

// charted turns a share into a percentage with few digits.
func charted(share float64) float64 { return math.Round(10000*share) / 100 }

func quantile(sorted []float64, q float64) float64 {
	return sorted[int(math.Round(q*float64(len(sorted)-1)))]
}
