package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/corpus/corpus/internal/testkit"
)

const module = "github.com/corpus/corpus/"

// dependencies lists all that a package imports, directly or not, with this module's packages by their folders.
func dependencies(t *testing.T, folder string) []string {
	t.Helper()
	list := exec.CommandContext(t.Context(), "go", "list", "-f", `{{join .Deps " "}}`, "./"+folder)
	list.Dir = testkit.Root()
	printed, err := list.Output()
	if err != nil {
		t.Fatalf("go list %s: %v", folder, err)
	}
	return strings.Fields(strings.ReplaceAll(string(printed), module, ""))
}

func TestLibrariesAndTheEngineMeetInStagesAlone(t *testing.T) {
	engine, catalogue := dependencies(t, "pipeline"), dependencies(t, "stages")
	for _, library := range []string{"bpe", "parquet", "score", "segment", "sspa", "strokes", "templates", "terminology", "tibetan"} {
		if slices.Contains(dependencies(t, library), "pipeline") {
			t.Errorf("%s depends on pipeline", library)
		}
		if slices.Contains(engine, library) {
			t.Errorf("pipeline depends on %s", library)
		}
		if !slices.Contains(catalogue, library) {
			t.Errorf("stages does not reach %s", library)
		}
	}
}

func TestTheBinaryHoldsNoTestCodeOrGenerator(t *testing.T) {
	for _, name := range dependencies(t, "cmd/corpus") {
		if slices.Contains([]string{"internal/testkit", "internal/flowtest"}, name) || strings.HasPrefix(name, "internal/gen/") {
			t.Errorf("cmd/corpus depends on %s", name)
		}
	}
}
