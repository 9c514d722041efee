package words

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// A splitter finds words 64 bytes at a time, because a loop over single bytes
// mispredicts a branch at the end of every word.
type splitter struct {
	text   []byte
	bounds []uint32
}

const padding = "                                                                "

// split returns a copy of line followed by at least a block of spaces, and the
// start and end of each word in turn.
func (s *splitter) split(line []byte) (text []byte, bounds []uint32) {
	text = append(append(s.text[:0], line...), padding...)
	bounds = s.bounds[:0]
	afterSpace := uint64(1)
	for at := 0; at <= len(line); at += 64 {
		spaces := spaceBits((*[64]byte)(text[at:]))
		edges := spaces ^ (spaces<<1 | afterSpace)
		afterSpace = spaces >> 63
		n, found := len(bounds), bits.OnesCount64(edges)
		bounds = slices.Grow(bounds, found)[:n+found]
		for i := n; i < len(bounds); i++ {
			bounds[i] = uint32(at + bits.TrailingZeros64(edges))
			edges &= edges - 1
		}
	}
	s.text, s.bounds = text, bounds
	return text, bounds
}

// spaceBits sets bit i where p[i] is a space.
func spaceBits(p *[64]byte) uint64 {
	return spaceByte(p[0:8]) | spaceByte(p[8:16])<<8 | spaceByte(p[16:24])<<16 | spaceByte(p[24:32])<<24 |
		spaceByte(p[32:40])<<32 | spaceByte(p[40:48])<<40 | spaceByte(p[48:56])<<48 | spaceByte(p[56:64])<<56
}

func spaceByte(p []byte) uint64 {
	const (
		spaces = 0x2020202020202020
		low7   = 0x7f7f7f7f7f7f7f7f
		gather = 0x0002040810204081 // moves the top bit of each byte into the top byte
	)
	x := binary.LittleEndian.Uint64(p) ^ spaces
	return ^((x&low7 + low7) | x | low7) * gather >> 56
}
