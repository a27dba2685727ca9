package sim

import (
	"encoding/binary"
	"errors"
)

var errNoValue = errors.New("not the binary form of a value")

// size returns how many bytes follow the type in a value's binary form, or -1 for any number.
func (t tag) size() int {
	switch {
	case t == tagBool:
		return 1
	case t == tagNil || t == tagMember:
		return 0
	case t <= tagQ32:
		return t.width() / 8
	}
	return -1
}

// AppendBinary appends a byte for the value's type, and then a number's bits, lowest first, or the bytes of a text.
// It fails for the absent values and the groups of a [Difference].
func (v Value) AppendBinary(b []byte) ([]byte, error) {
	if v.tag < tagBool {
		return b, errors.New("an absent value or a group has no binary form")
	}
	b = append(append(b, byte(v.tag)), v.data...)
	return binary.LittleEndian.AppendUint64(b, v.bits)[:len(b)+max(v.tag.size(), 0)], nil
}

// UnmarshalBinary reads what [Value.AppendBinary] wrote.
func (v *Value) UnmarshalBinary(data []byte) error {
	if len(data) == 0 || tag(data[0]) < tagBool || !tag(data[0]).isValue() {
		return errNoValue
	}
	read, rest := Value{tag: tag(data[0])}, data[1:]
	switch size := read.tag.size(); {
	case size < 0:
		read.data = string(rest)
	case size != len(rest) || read.tag == tagBool && rest[0] > 1:
		return errNoValue
	default:
		var padded word
		copy(padded[:], rest)
		read.bits = binary.LittleEndian.Uint64(padded[:])
	}
	*v = read
	return nil
}
