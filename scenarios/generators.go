package scenarios

import (
	"math"

	"github.com/samebits/samebits/fixed"
	"github.com/samebits/samebits/sim"
	"github.com/samebits/samebits/sim/rng"
)

// generators draws from every method of package rng at every tick, with bounds from the input.
// It is plain data, so Writer.Value hashes it and assignment saves it.
type generators struct {
	pcg      rng.Rand
	lcg      rng.LCG
	xorshift rng.Xorshift64
	dotNet   rng.DotNet

	deck       [16]uint8
	drawn      pcgDraws
	fromDotNet dotNetDraws
}

type pcgDraws struct {
	bits, bounded, event uint64
	index, between       int
	chance               bool
	q16                  fixed.Q16
	q32                  fixed.Q32
	float                float64
}

type dotNetDraws struct {
	next, bounded, wide int32
	double              float64
	bytes               [4]byte
}

func newGenerators(seed uint64) sim.Simulation {
	g := &generators{
		pcg:      rng.New(seed),
		lcg:      rng.LCG{State: uint32(seed)},
		xorshift: rng.Xorshift64{State: max(seed, 1)},
		dotNet:   rng.NewDotNet(int32(seed)),
	}
	for i := range g.deck {
		g.deck[i] = uint8(i)
	}
	return g
}

func (g *generators) Step(tick int, inputs []sim.Input) {
	frame := frameOf(inputs[0])
	low, high := min(frame.X, frame.Y), max(frame.X, frame.Y)

	event := rng.ForEvent(rng.SeedFrom(inputs[0]), tick, uint64(g.lcg.Next()))
	g.drawn = pcgDraws{
		bits:    g.pcg.Uint64(),
		bounded: g.pcg.Uint64N(g.xorshift.Next()), // bounds this large are often redrawn
		event:   event.Uint64(),
		index:   g.pcg.IntN(math.MaxInt32),
		between: g.pcg.Between(int(low), int(high)),
		chance:  g.pcg.Chance(int(frame.Buttons), 256),
		q16:     g.pcg.Q16(),
		q32:     g.pcg.Q32(),
		float:   g.pcg.Float64(),
	}
	g.pcg.Shuffle(len(g.deck), func(i, j int) { g.deck[i], g.deck[j] = g.deck[j], g.deck[i] })

	g.fromDotNet = dotNetDraws{
		next:    g.dotNet.Next(),
		bounded: g.dotNet.NextN(int32(frame.Buttons)),
		wide:    g.dotNet.NextRange(int32(low)<<16, int32(high)<<16),
		double:  g.dotNet.NextDouble(),
	}
	g.dotNet.NextBytes(g.fromDotNet.bytes[:])
}

func (g *generators) State(w *sim.Writer) { w.Value("", g) }

func (g *generators) Save() any      { return *g }
func (g *generators) Load(saved any) { *g = saved.(generators) }
