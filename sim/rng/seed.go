package rng

import (
	"crypto/sha256"
	"encoding/binary"
)

// golden is 2^64 over the golden ratio: the step of SplitMix64.
const golden = 0x9e3779b97f4a7c15

// New returns the generator for a seed. Neighbouring seeds give unrelated streams.
func New(seed uint64) Rand {
	first := seed + golden
	return Rand{Hi: scramble(first), Lo: scramble(first + golden)}
}

// ForEvent returns a generator of its own for one event, which the tick and the keys identify:
// say a kind of event, an attacker and a target. What it rolls does not depend on which other
// events happen or in what order, and there is no state to save. The order of the keys matters.
func ForEvent(seed uint64, tick int, keys ...uint64) Rand {
	r := New(seed)
	r.absorb(uint64(tick))
	for _, key := range keys {
		r.absorb(key)
	}
	return r
}

// SeedFrom makes a seed of any bytes, such as a block hash or a lobby's name: the first eight
// bytes of their SHA-256, read as little-endian.
func SeedFrom(data []byte) uint64 {
	digest := sha256.Sum256(data)
	return binary.LittleEndian.Uint64(digest[:])
}

// absorb can be undone for a given key, so it never merges two states.
func (r *Rand) absorb(key uint64) {
	r.Hi = scramble(r.Hi + r.Lo + key)
	r.Lo = scramble(r.Lo + r.Hi + golden)
}

// scramble is the output function of SplitMix64.
func scramble(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}
