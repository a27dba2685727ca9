package sim

import (
	"encoding/hex"
	"fmt"

	"github.com/zeebo/xxh3"
)

// Hash is a 128-bit xxh3 digest. It detects accidents, not forgery.
type Hash [16]byte

func hashOf(data []byte) Hash { return xxh3.Hash128(data).Bytes() }

// then links the next tick's state into the chain, so that a divergence that heals stays visible.
func (h Hash) then(state Hash) Hash {
	var link [2 * len(h)]byte
	copy(link[:], h[:])
	copy(link[len(h):], state[:])
	return hashOf(link[:])
}

// String returns 32 hexadecimal digits.
func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// MarshalText returns the digits of [Hash.String].
func (h Hash) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h[:]), nil }

// UnmarshalText reads what [Hash.MarshalText] wrote.
func (h *Hash) UnmarshalText(text []byte) error {
	raw, err := hex.AppendDecode(nil, text)
	if err != nil || len(raw) != len(h) {
		return fmt.Errorf("%.40q is not a hash of %d hexadecimal digits", text, 2*len(h))
	}
	copy(h[:], raw)
	return nil
}
