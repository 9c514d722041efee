package lines

import (
	"encoding/binary"
	"sync"
)

// The states of a UTF-8 recogniser. Each is the position of its six bits in a byte's row of transitions.
const (
	invalid = 6 * iota
	complete
	needOne
	needTwo
	needThree
	afterE0
	afterED
	afterF0
	afterF4
)

var transitions = sync.OnceValue(func() *[256]uint64 {
	rows := new([256]uint64)
	for _, rule := range []struct{ from, low, high, to uint64 }{
		{complete, 0x00, 0x7F, complete}, {complete, 0xC2, 0xDF, needOne},
		{complete, 0xE0, 0xE0, afterE0}, {complete, 0xE1, 0xEC, needTwo}, {complete, 0xED, 0xED, afterED}, {complete, 0xEE, 0xEF, needTwo},
		{complete, 0xF0, 0xF0, afterF0}, {complete, 0xF1, 0xF3, needThree}, {complete, 0xF4, 0xF4, afterF4},
		{needOne, 0x80, 0xBF, complete}, {needTwo, 0x80, 0xBF, needOne}, {needThree, 0x80, 0xBF, needTwo},
		{afterE0, 0xA0, 0xBF, needOne}, {afterED, 0x80, 0x9F, needOne}, {afterF0, 0x90, 0xBF, needTwo}, {afterF4, 0x80, 0x8F, needTwo},
	} {
		for c := rule.low; c <= rule.high; c++ {
			rows[c] |= rule.to << rule.from
		}
	}
	return rows
})

// Valid is utf8.Valid without a branch for each character, which text that mixes scripts would mispredict.
func Valid(text []byte) bool {
	for len(text) >= 16 && (binary.LittleEndian.Uint64(text)|binary.LittleEndian.Uint64(text[8:]))&0x8080808080808080 == 0 {
		text = text[16:]
	}
	rows, state := transitions(), uint64(complete)
	for ; len(text) >= 4; text = text[4:] {
		state = rows[text[3]] >> (rows[text[2]] >> (rows[text[1]] >> (rows[text[0]] >> (state & 63) & 63) & 63) & 63)
	}
	for _, c := range text {
		state = rows[c] >> (state & 63)
	}
	return state&63 == complete
}
