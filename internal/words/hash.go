package words

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"

	"github.com/zeebo/xxh3"
)

// blockSize covers nearly every word, even of Chinese spelt out in strokes.
const blockSize = 32

type block = [blockSize]byte

// prefixMasks[blockSize-n:] starts with n bytes of ones, and zeros follow.
var prefixMasks = [2 * blockSize]byte{
	255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255,
	255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255,
}

// load returns the first n bytes of p, padded with zeros.
func load(p *block, n int) (a, b, c, d uint64) {
	m := (*block)(prefixMasks[blockSize-n : 2*blockSize-n])
	return binary.LittleEndian.Uint64(p[:]) & binary.LittleEndian.Uint64(m[:]),
		binary.LittleEndian.Uint64(p[8:]) & binary.LittleEndian.Uint64(m[8:]),
		binary.LittleEndian.Uint64(p[16:]) & binary.LittleEndian.Uint64(m[16:]),
		binary.LittleEndian.Uint64(p[24:]) & binary.LittleEndian.Uint64(m[24:])
}

// A seed is random, so no text collides in every run. Ids never depend on it.
type seed [5]uint64

func newSeed() (s seed) {
	for i := range s {
		s[i] = rand.Uint64()
	}
	return s
}

func (s *seed) hash(word []byte) uint32 {
	if len(word) > blockSize {
		return uint32(xxh3.HashSeed(word, s[0]))
	}
	var padded block
	copy(padded[:], word)
	a, b, c, d := load(&padded, len(word))
	return s.mix(a, b, c, d, len(word))
}

// hashWords hashes the words of a split line, with no branch on their length.
// The results for those longer than a block are of no use.
func (s *seed) hashWords(hashes []uint32, text []byte, bounds []uint32) {
	for i := range hashes {
		start, n := int(bounds[2*i]), min(int(bounds[2*i+1]-bounds[2*i]), blockSize)
		a, b, c, d := load((*block)(text[start:start+blockSize]), n)
		hashes[i] = s.mix(a, b, c, d, n)
	}
}

func (s *seed) mix(a, b, c, d uint64, n int) uint32 {
	h1, l1 := bits.Mul64(a^s[0], b^s[1])
	h2, l2 := bits.Mul64(c^s[2], d^s[3])
	return uint32((h1 ^ l1 ^ h2 ^ l2 + uint64(n)) * (s[4] | 1) >> 32)
}
