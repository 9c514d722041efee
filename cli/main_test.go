package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/corpus/corpus/internal/testkit"
	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/stages"
)

// TestMain lets the test binary stand in for the command.
func TestMain(m *testing.M) {
	if os.Getenv("CORPUS_TEST_MAIN") != "" {
		Main(stages.Catalogue())
	}
	os.Exit(m.Run())
}

type invocation struct {
	status         int
	stdout, stderr string
}

func corpus(t *testing.T, stdin string, args ...string) invocation {
	var stdout, stderr strings.Builder
	status := execute(t.Context(), stages.Catalogue(), append([]string{"corpus"}, args...), strings.NewReader(stdin), &stdout, &stderr)
	return invocation{status, stdout.String(), stderr.String()}
}

func succeed(t *testing.T, stdin string, args ...string) invocation {
	t.Helper()
	result := corpus(t, stdin, args...)
	if result.status != 0 {
		t.Fatalf("corpus %q: status %d\n%s", args, result.status, result.stderr)
	}
	return result
}

func readRecord(t *testing.T, workdir string) (record pipeline.Record) {
	t.Helper()
	if err := json.Unmarshal(testkit.Read(t, filepath.Join(workdir, "run.json")), &record); err != nil {
		t.Fatal(err)
	}
	return record
}

func TestAFilterIsNamedOnceInItsMessage(t *testing.T) {
	if got := corpus(t, "", "apply", "sample").stderr; !strings.HasPrefix(got, "sample: give") {
		t.Errorf("got %q", got)
	}
}

func TestFailuresHaveOneMessageAndTheRightStatus(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{
		"three": "a\nb\nc\n", "two": "a\nb\n", "cut.gz": "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03\x4b\xe4",
		"p.yaml":   "vars: {en: three}\nread: [text: {files: {de: three, en: $en}}]\nwrite: [text: {dir: out}]",
		"bad.yaml": "read: [text: {files: {de: three}}]\nwrite: [txet: {dir: out}]",
	} {
		testkit.Write(t, ".", name, content)
	}
	for call, want := range map[string]invocation{
		"run bad.yaml":                    {2, "", `bad.yaml:2:9: there is no writer "txet"; did you mean "text"?`},
		"check bad.yaml":                  {2, "", "bad.yaml:2:9"},
		"run none.yaml":                   {2, "", "none.yaml: no such file"},
		"run p.yaml --set en=none":        {2, "", "none does not exist"},
		"run --set en=two p.yaml":         {1, "", "two has 2"},
		"run p.yaml --set=en=cut.gz":      {1, "", "cut.gz: the gzip file is truncated"},
		"run p.yaml --set en":             {2, "", "NAME=VALUE"},
		"run p.yaml --workers 0":          {2, "", "--workers"},
		"run p.yaml --wrkers 2":           {2, "", `did you mean "--workers"?`},
		"run":                             {2, "", "usage: corpus run FILE"},
		"rnu":                             {2, "", "there is no command"},
		"apply tokenise":                  {2, "", `did you mean "tokenize"?`},
		"apply bpe":                       {2, "", "--model"},
		"apply bpe --model none":          {2, "", "none does not exist"},
		"apply ratio --columns de,en two": {1, "", "two:1: expected 2 cells"},
		"learn bpe --merges x":            {2, "", `bpe: expected an integer here, not "x"`},
		"stages jeiba":                    {2, "", `did you mean "jieba"?`},
		"init strokenett x":               {2, "", `did you mean "strokenet"?`},
	} {
		got := corpus(t, "", strings.Fields(call)...)
		if got.status != want.status || got.stdout != "" || !strings.Contains(got.stderr, want.stderr) || strings.Count(got.stderr, "\n") != 1 {
			t.Errorf("corpus %s: got %+v, want %+v", call, got, want)
		}
	}
	if _, err := os.Stat("out"); err == nil {
		t.Error("a failed run left output")
	}
}

func TestApplyAndLearn(t *testing.T) {
	t.Chdir(t.TempDir())
	codes := succeed(t, "mud mud mug mug\n", "learn", "bpe", "--merges", "500")
	testkit.Write(t, ".", "codes", codes.stdout)
	for call, want := range map[string][2]string{
		"bpe --model codes":                  {"mud mum\n\n \nmug", "mud mu@@ m\n\n \nmug\n"},
		"tokenize --lang en":                 {"\ufeffIt's late.\r\n", "It &apos;s late .\n"},
		"cipher --keys 1,2":                  {"eta\n", "tao\taoi\n"},
		"jieba":                              {"杭研大厦\n", "杭研 大厦\n"},
		"jieba --no-hmm":                     {"杭研大厦\n", "杭 研 大厦\n"},
		"jieba --hmm false":                  {"杭研大厦\n", "杭 研 大厦\n"},
		"length --max 2":                     {"a b c\na b\n", "a b\n"},
		"ratio --columns de,en --score size": {"a\tb c\n", "2\n"},
		"dedup":                              {"b\na\nb\n", "b\na\n"},
	} {
		if got := succeed(t, want[0], append([]string{"apply"}, strings.Fields(call)...)...); got.stdout != want[1] {
			t.Errorf("corpus apply %s: got %q, want %q", call, got.stdout, want[1])
		}
	}
}

func TestInitCheckPreviewAndRun(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, "", "init", "strokenet", "mine")
	if again := corpus(t, "", "init", "strokenet", "mine"); again.status != 2 {
		t.Errorf("init overwrote a folder: %+v", again)
	}
	succeed(t, "", "check", "mine/pipeline.yaml")
	preview := succeed(t, "", "preview", "mine/pipeline.yaml").stdout
	if _, err := os.Stat("mine/out"); err == nil || !strings.Contains(preview, "今天 早上") || !strings.Contains(preview, "@@") {
		t.Errorf("the preview wrote files, or lacks a stage:\n%s", preview)
	}
	if run := succeed(t, "", "run", "mine/pipeline.yaml"); run.stdout != "" || !strings.Contains(run.stderr, "36 read = 36 written") {
		t.Errorf("got %+v", run)
	}
	if again := succeed(t, "", "run", "mine/pipeline.yaml"); !strings.Contains(again.stderr, "Nothing to do") {
		t.Errorf("got %+v", again)
	}
}

func TestTheCleaningRecipe(t *testing.T) {
	recipe, out := filepath.Join(testkit.Root(), "examples/clean/pipeline.yaml"), t.TempDir()
	summary := succeed(t, "", "run", recipe, "--set", "out="+out).stderr
	for _, reason := range strings.Fields("empty identical markup length_ratio wrong_script numbers_differ repetition duplicate wrong_language") {
		if !strings.Contains(summary, "rejected as "+reason) {
			t.Errorf("no row was rejected as %s:\n%s", reason, summary)
		}
	}
	if clean := testkit.Lines(t, filepath.Join(out, "clean/train.tsv")); len(clean) != 8 {
		t.Errorf("got %q", clean)
	}
}

func TestARunThatLeavesNoTrainRowsSaysSo(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.Write(t, ".", "in", "moss\nfern\n")
	testkit.Write(t, ".", "p.yaml", "{read: [text: {files: {en: in}}], stages: [split: {valid: 1, test: 1}], write: [text: {dir: out}]}")
	if got := succeed(t, "", "run", "p.yaml").stderr; !strings.Contains(got, "warning: no train rows") {
		t.Errorf("got %s", got)
	}
}
