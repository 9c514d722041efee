//go:build !torch

package sspa

import (
	"testing"

	"github.com/corpus/corpus/internal/testkit"
)

func TestTorchScriptNeedsTheTorchBuild(t *testing.T) {
	_, err := OpenCritic(testkit.Write(t, t.TempDir(), "model.pt", "PK\x03\x04 an archive"), "cuda")
	wantErrorWith(t, err, "built without libtorch")
}
