package sim

import (
	"encoding/binary"
	"iter"
	"math"

	"github.com/samebits/samebits/fixed"
)

// Writer takes a simulation's state, one named value at a time. The same calls feed the hash,
// the dump and the diff.
//
// The hash covers each value's type and bits, their order, and where scopes begin and end.
// It leaves out names, and is the same on every target. Write a collection inside a scope, as
// [Writer.Each] does: nothing else tells its last value from the next collection's first.
type Writer struct {
	encoded []byte
	names   []string // if naming, one for each item other than tagIndex and tagEnd
	naming  bool
	depth   int   // of open scopes
	err     error // the first thing that could not be written
}

// The small methods call nothing, so that they inline: a call for each value would double the cost.

func (w *Writer) name(name string) {
	if w.naming {
		w.names = append(w.names, name)
	}
}

func (w *Writer) narrow(name string, t tag, bits uint32) {
	w.name(name)
	w.encoded = append(w.encoded, byte(t), byte(bits), byte(bits>>8), byte(bits>>16), byte(bits>>24))
}

func (w *Writer) wide(name string, t tag, bits uint64) {
	w.name(name)
	w.encoded = binary.LittleEndian.AppendUint64(append(w.encoded, byte(t)), bits)
}

// Bool writes a bool.
func (w *Writer) Bool(name string, v bool) {
	var bit uint32
	if v {
		bit = 1
	}
	w.narrow(name, tagBool, bit)
}

// Int writes an int as an int64, whatever its size on this target.
func (w *Writer) Int(name string, v int) { w.wide(name, tagInt64, uint64(v)) }

// Int8 writes an int8.
func (w *Writer) Int8(name string, v int8) { w.narrow(name, tagInt8, uint32(v)) }

// Int16 writes an int16.
func (w *Writer) Int16(name string, v int16) { w.narrow(name, tagInt16, uint32(v)) }

// Int32 writes an int32.
func (w *Writer) Int32(name string, v int32) { w.narrow(name, tagInt32, uint32(v)) }

// Int64 writes an int64.
func (w *Writer) Int64(name string, v int64) { w.wide(name, tagInt64, uint64(v)) }

// Uint writes a uint as a uint64, whatever its size on this target.
func (w *Writer) Uint(name string, v uint) { w.wide(name, tagUint64, uint64(v)) }

// Uint8 writes a uint8.
func (w *Writer) Uint8(name string, v uint8) { w.narrow(name, tagUint8, uint32(v)) }

// Uint16 writes a uint16.
func (w *Writer) Uint16(name string, v uint16) { w.narrow(name, tagUint16, uint32(v)) }

// Uint32 writes a uint32.
func (w *Writer) Uint32(name string, v uint32) { w.narrow(name, tagUint32, v) }

// Uint64 writes a uint64.
func (w *Writer) Uint64(name string, v uint64) { w.wide(name, tagUint64, v) }

// Float32 writes the bits of a float32: 0 and -0 differ, and so do two NaNs of other bits.
func (w *Writer) Float32(name string, v float32) { w.narrow(name, tagFloat32, math.Float32bits(v)) }

// Float64 writes the bits of a float64: 0 and -0 differ, and so do two NaNs of other bits.
func (w *Writer) Float64(name string, v float64) { w.wide(name, tagFloat64, math.Float64bits(v)) }

// Q16 writes a Q16.16 number.
func (w *Writer) Q16(name string, v fixed.Q16) { w.narrow(name, tagQ16, uint32(v)) }

// Q32 writes a Q32.32 number.
func (w *Writer) Q32(name string, v fixed.Q32) { w.wide(name, tagQ32, uint64(v)) }

// String writes a string.
func (w *Writer) String(name, v string) {
	w.wide(name, tagString, uint64(len(v)))
	w.encoded = append(w.encoded, v...)
}

// Bytes writes a run of bytes as one value. Nil and empty are the same.
func (w *Writer) Bytes(name string, v []byte) {
	w.wide(name, tagBytes, uint64(len(v)))
	w.encoded = append(w.encoded, v...)
}

// Begin opens a scope, which [Writer.End] closes. In the scope "ball", the value "x" has the
// path ball.x.
func (w *Writer) Begin(name string) {
	w.name(name)
	w.encoded = append(w.encoded, byte(tagBegin))
	w.depth++
}

// BeginIndex opens an element of the current scope, which [Writer.End] closes. In element 17 of
// the scope "body", the value "x" has the path body[17].x. The index is hashed. Give an entity's
// id, if it has one.
func (w *Writer) BeginIndex(index int) {
	w.encoded = binary.LittleEndian.AppendUint64(append(w.encoded, byte(tagIndex)), uint64(index))
	w.depth++
}

// End closes the innermost scope or element.
func (w *Writer) End() {
	w.encoded = append(w.encoded, byte(tagEnd))
	w.depth--
	if w.depth < 0 && w.err == nil {
		w.err = errStrayEnd
	}
}

// Each writes a scope of n elements. It yields each index with that element open:
//
//	for i := range w.Each("body", len(bodies)) {
//		w.Float64("x", bodies[i].X) // body[17].x
//	}
func (w *Writer) Each(name string, n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		w.Begin(name)
		for i, more := 0, true; more && i < n; i++ {
			w.BeginIndex(i)
			more = yield(i)
			w.End()
		}
		w.End()
	}
}
