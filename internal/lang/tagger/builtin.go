package tagger

import (
	_ "embed"
	"fmt"
	"hash/crc32"
	"io"
	"sync"

	"github.com/corpus/corpus/internal/nn/safetensors"
	"github.com/corpus/corpus/internal/nn/tensor"
)

// maxFileSize is far above what any treebank gives, and spares reading all of a wrong file.
const maxFileSize = 256 << 20

// builtinFile holds the tagger and the referee. third_party/classical-tibetan-corpus.md
// has the credit, and the command that rebuilds it.
//
//go:embed weights/tibetan.safetensors
var builtinFile []byte

var builtin = sync.OnceValue(func() *Model { return MustLoadBuiltin(Load) })

// Builtin returns the tagger that was trained on the Classical Tibetan Corpus.
func Builtin() *Model { return builtin() }

// MustLoadBuiltin gives the built-in file to load. It fails only in a broken build.
func MustLoadBuiltin[M any](load func(*safetensors.File) (M, error)) M {
	model, err := decode(builtinFile, load)
	if err != nil {
		panic(fmt.Sprintf("the built-in weights: %v", err))
	}
	return model
}

// Signature names what results depend on beside a user's own files, for cache keys.
func Signature() string {
	return fmt.Sprintf("%s %08x", tensor.Kernel(), crc32.ChecksumIEEE(builtinFile))
}

// Read gives a model file to load, which is [Load] or the referee's.
func Read[M any](r io.Reader, load func(*safetensors.File) (M, error)) (model M, err error) {
	data, err := io.ReadAll(io.LimitReader(r, maxFileSize+1))
	if err != nil {
		return model, err
	}
	if len(data) > maxFileSize {
		return model, fmt.Errorf("a Tibetan model has at most %d MiB", maxFileSize>>20)
	}
	return decode(data, load)
}

func decode[M any](data []byte, load func(*safetensors.File) (M, error)) (model M, err error) {
	file, err := safetensors.Decode(data)
	if err == nil {
		model, err = load(file)
	}
	if err != nil {
		return model, fmt.Errorf("not a usable model from `corpus learn tibetan`: %w", err)
	}
	return model, nil
}
