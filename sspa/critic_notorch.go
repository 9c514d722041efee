//go:build !torch

package sspa

import "fmt"

func torchBackEnd(path, _ string) (backEnd, error) {
	return backEnd{}, fmt.Errorf("%s is a TorchScript file, and this corpus was built without libtorch; "+
		"build one with it: sspa/torchscript/with-torch go build ./cmd/corpus", path)
}
