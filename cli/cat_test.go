package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/corpus/corpus/internal/flowtest"
	"github.com/corpus/corpus/stages"

	"github.com/corpus/corpus/internal/testkit"
)

func TestCatAndStats(t *testing.T) {
	const (
		first  = `{"id":0,"split":"train","en":"a b\ta","n":[1,2],"f":0.5}` + "\n"
		second = `{"id":1,"split":"train","en":"","n":null,"f":-2.0}` + "\n"
		third  = `{"id":2,"split":"valid","en":"é","n":[],"f":null}` + "\n"
	)
	folder := flowtest.New(t, stages.Catalogue(), map[string]string{"in": first + second + third, "cut.parquet": "PAR1...."})
	folder.Run("read: [jsonl: {file: in}]\nwrite: [parquet: {dir: p}, arrow: {dir: a}, jsonl: {dir: j}]")
	for _, c := range []struct {
		call   string
		status int
		want   string // all of standard output, or part of the message
	}{
		{"cat @p", 0, first + second + third},
		{"cat @a/valid-00000.arrow @j --limit 2", 0, third + first},
		{"cat @j --split valid", 0, third},
		{"cat @p --columns n,en --format tsv", 0, "1 2\ta b a\n\t\n\té\n"},
		{"stats @a --split train", 0, `2 rows in 2 files

split  rows  column  type   nulls  empty  tokens  distinct  characters  min  mean   max
train  2     en      text   0      1      3       2         5           0    1.5    3
train  2     n       ints   1      0      2       2         0           2    2      2
train  2     f       float  0      0      0       0         0           -2   -0.75  0.5
`},
		{"stats @p --split test --format json", 0, "{\n  \"files\": 2,\n  \"rows\": 0,\n  \"splits\": []\n}\n"},
		{"cat @p --columns em", exitUsage, `no column "em"`},
		{"cat @p --format xml", exitUsage, "jsonl or tsv"},
		{"stats @missing", exitUsage, "does not exist"},
		{"stats", exitUsage, "usage"},
		{"cat @cut.parquet", exitFailed, "cut.parquet: the Parquet file is truncated"},
	} {
		args := strings.Fields("corpus " + c.call)
		for i, arg := range args {
			if name, isPath := strings.CutPrefix(arg, "@"); isPath {
				args[i] = filepath.Join(folder.Path, name)
			}
		}
		var stdout, stderr strings.Builder
		status := execute(t.Context(), stages.Catalogue(), args, strings.NewReader(""), &stdout, &stderr)
		if status != c.status || status == 0 && stdout.String() != c.want || status != 0 && !strings.Contains(stderr.String(), c.want) {
			t.Errorf("%s: status %d\n%s%s", c.call, status, &stdout, &stderr)
		}
	}
}

func TestColumnsNameTheCellsOfATableWithNoHeader(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.Write(t, ".", "pairs.tsv", "Das Moos wächst.\tThe moss grows.\n")
	if got := succeed(t, "", "cat", "pairs.tsv", "--columns", "de,en").stdout; got != `{"de":"Das Moos wächst.","en":"The moss grows."}`+"\n" {
		t.Errorf("got %s", got)
	}
}
