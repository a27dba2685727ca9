package sim

// A tag opens each item of an encoded state. Tags are hashed, so their numbers never change.
type tag uint8

const (
	tagAbsent tag = iota // never encoded: the zero Value

	// Followed by four bytes, little-endian. Narrower integers are extended to 32 bits.
	tagBool
	tagInt8
	tagInt16
	tagInt32
	tagUint8
	tagUint16
	tagUint32
	tagFloat32
	tagQ16

	// Followed by eight bytes, little-endian.
	tagInt64
	tagUint64
	tagFloat64
	tagQ32

	// Followed by an eight-byte length and that many bytes.
	tagString
	tagBytes

	tagNil   // a nil pointer or interface
	tagBegin // opens a named scope
	tagIndex // opens an element; followed by its eight-byte index
	tagKey   // opens a map entry; followed by the length and the encoding of its key
	tagEnd   // closes a scope, an element or an entry

	tagGroup // never encoded: a Value that stands for a whole scope in a Difference
)

var typeNames = [...]string{
	tagBool: "bool", tagInt8: "int8", tagInt16: "int16", tagInt32: "int32", tagInt64: "int64",
	tagUint8: "uint8", tagUint16: "uint16", tagUint32: "uint32", tagUint64: "uint64",
	tagFloat32: "float32", tagFloat64: "float64", tagQ16: "Q16", tagQ32: "Q32",
	tagString: "string", tagBytes: "bytes", tagNil: "nil", tagAbsent: "absent", tagGroup: "group",
}

func (t tag) isNarrow() bool { return tagBool <= t && t <= tagQ16 }
func (t tag) isWide() bool   { return tagInt64 <= t && t <= tagQ32 }

// width is the size in bits of a number.
func (t tag) width() int {
	switch {
	case t == tagInt8 || t == tagUint8:
		return 8
	case t == tagInt16 || t == tagUint16:
		return 16
	case t.isNarrow():
		return 32
	}
	return 64
}
