package compatibility

import (
	"path/filepath"
	"testing"

	"github.com/corpus/corpus/internal/testkit"
)

func TestAnotherModuleCanAddAStage(t *testing.T) {
	testkit.SkipIfShort(t)
	module := copyOf(t, filepath.Join(testkit.Root(), "docs", "extension"))
	// A workspace gives it this checkout in place of a published version.
	t.Setenv("GOWORK", filepath.Join(module, "go.work"))
	t.Setenv("GOFLAGS", "")
	goCommand(t, module, "work", "init", ".", testkit.Root())
	want := "Der Zug fährt um NUM Uhr.\tThe train leaves at NUM.\nDas Brot kostet NUM Euro.\tThe bread costs NUM euros.\n"
	if got := goCommand(t, module, "run", ".", "pipeline.yaml"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
