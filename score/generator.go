package score

import "math/bits"

// generator gives the numbers of NumPy's default_rng, from which sacreBLEU draws its samples:
// PCG with 128 bits of state and the XSL-RR output. Go's PCG has other constants and another output.
type generator struct {
	state, increment uint128
	spare            uint32
	hasSpare         bool
}

type uint128 struct{ high, low uint64 }

func (a uint128) plus(b uint128) uint128 {
	low, carry := bits.Add64(a.low, b.low, 0)
	return uint128{a.high + b.high + carry, low}
}

func newGenerator(seed uint32) *generator {
	s := spread(seed)
	g := &generator{increment: uint128{s[2]<<1 | s[3]>>63, s[3]<<1 | 1}}
	g.state = g.increment.plus(uint128{s[0], s[1]})
	g.step()
	return g
}

// spread turns a seed into 256 well-mixed bits, as NumPy's SeedSequence does.
func spread(seed uint32) (spread [4]uint64) {
	hasher := func(factor, step uint32) func(uint32) uint32 {
		return func(value uint32) uint32 {
			value ^= factor
			factor *= step
			value *= factor
			return value ^ value>>16
		}
	}
	hash := hasher(0x43b0d7e5, 0x931e8875)
	pool := [4]uint32{hash(seed), hash(0), hash(0), hash(0)}
	for from := range pool {
		for to := range pool {
			if from != to {
				mixed := 0xca01f9dd*pool[to] - 0x4973f715*hash(pool[from])
				pool[to] = mixed ^ mixed>>16
			}
		}
	}
	hash = hasher(0x8b51f9dd, 0x58f38ded)
	for i := range 2 * len(spread) {
		spread[i/2] |= uint64(hash(pool[i%len(pool)])) << (i % 2 * 32)
	}
	return spread
}

func (g *generator) step() {
	const multiplierHigh, multiplierLow = 0x2360ed051fc65da4, 0x4385df649fccf645
	high, low := bits.Mul64(g.state.low, multiplierLow)
	g.state = uint128{high + g.state.high*multiplierLow + g.state.low*multiplierHigh, low}.plus(g.increment)
}

func (g *generator) next() uint32 {
	if g.hasSpare = !g.hasSpare; !g.hasSpare {
		return g.spare
	}
	g.step()
	output := bits.RotateLeft64(g.state.high^g.state.low, -int(g.state.high>>58))
	g.spare = uint32(output >> 32)
	return uint32(output)
}

// below draws a number under n without bias, by Lemire's method.
func (g *generator) below(n uint32) uint32 {
	for {
		if drawn, rest := bits.Mul32(g.next(), n); rest >= n || rest >= -n%n {
			return drawn
		}
	}
}
