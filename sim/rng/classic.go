package rng

import "errors"

// LCG is the generator state = (1103515245*state + 12345) mod 2^31. Start it as LCG{State: seed}.
// Its low bits repeat quickly: use it only to match a game that already does.
type LCG struct {
	State uint32
}

// Next returns the next state, in [0, 2^31).
func (g *LCG) Next() uint32 {
	g.State = (1103515245*g.State + 12345) % (1 << 31)
	return g.State
}

// Xorshift64 is Marsaglia's generator with the shifts 13 left, 7 right and 17 left.
type Xorshift64 struct {
	State uint64 // never 0
}

var errZeroSeed = errors.New("rng: xorshift64 gives only zeros from seed 0: choose another seed")

// NewXorshift64 returns the generator for a seed. It refuses 0.
func NewXorshift64(seed uint64) (Xorshift64, error) {
	if seed == 0 {
		return Xorshift64{}, errZeroSeed
	}
	return Xorshift64{State: seed}, nil
}

// Next returns the next state. It panics if the generator was never seeded.
func (g *Xorshift64) Next() uint64 {
	if g.State == 0 {
		panic(errZeroSeed)
	}
	g.State ^= g.State << 13
	g.State ^= g.State >> 7
	g.State ^= g.State << 17
	return g.State
}
