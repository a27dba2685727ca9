package floatprobe

import (
	"math"
	"math/bits"
)

const (
	samples     = 4096 // inputs in each main pool
	wideSamples = 256  // inputs that span every exponent, which are slow in some functions
)

type float interface{ float32 | float64 }

// lane holds the inputs and results of one float width. Inputs are assembled from integers at run
// time, so neither the compiler nor the thread's float mode can touch them.
type lane[F float] struct {
	precision int      // bits in the significand
	random    []uint64 // raw bits
	ordinary  []F      // 2^-6 <= |x| < 2^10
	tiny      []F      // subnormal, or just above
	wide      []F      // any finite exponent
	edges     []F      // both signs of zero, the limits, infinity, NaN and small round numbers

	floats []F
	words  []uint64
}

// rig is the workbench of one Take.
type rig struct {
	single lane[float32]
	double lane[float64]

	// Domains for functions that would return NaN on most ordinary inputs.
	unit     []float64 // |x| < 1
	positive []float64
	aboveOne []float64

	hard []float64 // hardCases
}

// layout is a binary interchange format of IEEE 754.
type layout[F float] struct {
	fractionBits, exponentBits int
	fromBits                   func(uint64) F
}

var (
	binary32 = layout[float32]{23, 8, func(b uint64) float32 { return math.Float32frombits(uint32(b)) }}
	binary64 = layout[float64]{52, 11, math.Float64frombits}
)

func newRig() *rig {
	random := make([]uint64, samples)
	for i := range random {
		random[i] = mix(uint64(i+1) * golden)
	}
	hard := make([]float64, len(hardCases))
	for i, b := range hardCases {
		hard[i] = math.Float64frombits(b)
	}
	return &rig{
		hard:     hard,
		single:   binary32.lane(random),
		double:   binary64.lane(random),
		unit:     binary64.pool(random, -8, 8, true),
		positive: binary64.pool(random, -8, 16, false),
		aboveOne: binary64.pool(random, 0, 8, false),
	}
}

func (l layout[F]) bias() int    { return 1<<(l.exponentBits-1) - 1 }
func (l layout[F]) sign() uint64 { return 1 << (l.fractionBits + l.exponentBits) }

func (l layout[F]) lane(random []uint64) lane[F] {
	return lane[F]{
		precision: l.fractionBits + 1,
		random:    random,
		ordinary:  l.pool(random, -6, 16, true),
		tiny:      l.pool(random, -l.bias(), 3, true),
		wide:      l.pool(random[:wideSamples], -l.bias(), 2*l.bias()+1, true),
		edges:     l.edges(),
		floats:    make([]F, 0, 8*samples),
	}
}

// pool makes one float from each random word, with one of count exponents from lowest up.
func (l layout[F]) pool(random []uint64, lowest, count int, signed bool) []F {
	keep := uint64(1)<<l.fractionBits - 1
	if signed {
		keep |= l.sign()
	}
	first := uint64(lowest + l.bias())
	pool := make([]F, len(random))
	for i, word := range random {
		exponent := first + (word>>52&0x7ff)*uint64(count)>>11
		pool[i] = l.fromBits(word&keep | exponent<<l.fractionBits)
	}
	return pool
}

func (l layout[F]) edges() []F {
	power := func(exponent int) uint64 { return uint64(exponent+l.bias()) << l.fractionBits }
	half := uint64(1) << (l.fractionBits - 1) // added to a power of two, makes it 1.5 times as large
	normal, infinity := power(1-l.bias()), power(l.bias()+1)
	var edges []F
	for _, b := range []uint64{
		0, 1, normal - 1, normal,
		power(-1) - 1, power(-1), power(0) - 1, power(0), power(0) + 1, power(0) + half,
		power(1), power(1) + half/2, power(1) + half,
		power(l.fractionBits) - 1, power(l.fractionBits) + 1, power(31), power(32), power(63), power(64),
		infinity - 1, infinity, infinity + half,
	} {
		edges = append(edges, l.fromBits(b), l.fromBits(b|l.sign()))
	}
	return edges
}

func (r *rig) clear() {
	r.single.floats, r.single.words = r.single.floats[:0], r.single.words[:0]
	r.double.floats, r.double.words = r.double.floats[:0], r.double.words[:0]
}

// digest hashes every result in order. All NaNs count as one: a battery that is about their bits
// records them as words.
func (r *rig) digest() Digest {
	const infinity32, infinity64 = 0xff << 23, 0x7ff << 52
	h := uint64(golden)
	for _, x := range r.single.floats {
		b := math.Float32bits(x)
		if b&^(1<<31) > infinity32 {
			b = infinity32 + 1
		}
		h = absorb(h, uint64(b))
	}
	for _, x := range r.double.floats {
		b := math.Float64bits(x)
		if b&^(1<<63) > infinity64 {
			b = infinity64 + 1
		}
		h = absorb(h, b)
	}
	for _, words := range [][]uint64{r.single.words, r.double.words} {
		for _, word := range words {
			h = absorb(h, word)
		}
	}
	return Digest(mix(h))
}

const golden = 0x9e3779b97f4a7c15

// absorb is a bijection in each argument, so one differing result always changes the state. The
// rotation brings the high bits, which a product alone would never spread, back to the middle.
func absorb(h, word uint64) uint64 { return bits.RotateLeft64((h^word)*golden, 29) }

// mix is the output function of SplitMix64.
func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}
