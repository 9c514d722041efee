package bpe

import "math/bits"

// An intMap is an open-addressed map from any key but the greatest to a number.
// Learning and applying ask it about every pair of neighbours, and it answers
// several times faster than a Go map. The zero value is empty.
type intMap struct {
	slots []intSlot
	used  int
	shift uint8
}

// An intSlot stores its key plus one, so that 0 is free.
type intSlot struct {
	key   uint64
	value uint32
}

// find returns the slot that holds key, or else the free one where it belongs.
func (m *intMap) find(key uint64) *intSlot {
	const golden = 0x9e3779b97f4a7c15
	for i := int(key * golden >> (m.shift & 63)); ; i = (i + 1) & (len(m.slots) - 1) {
		if slot := &m.slots[i]; slot.key == key+1 || slot.key == 0 {
			return slot
		}
	}
}

func (m *intMap) get(key uint64) (value uint32, ok bool) {
	if m.used == 0 {
		return 0, false
	}
	slot := m.find(key)
	return slot.value, slot.key != 0
}

func (m *intMap) set(key uint64, value uint32) {
	if 2*m.used >= len(m.slots) {
		old := m.slots
		m.slots = make([]intSlot, max(2*len(old), 256))
		m.shift = uint8(64 - bits.TrailingZeros(uint(len(m.slots))))
		for _, slot := range old {
			if slot.key != 0 {
				*m.find(slot.key - 1) = slot
			}
		}
	}
	slot := m.find(key)
	if slot.key == 0 {
		m.used++
	}
	*slot = intSlot{key + 1, value}
}
