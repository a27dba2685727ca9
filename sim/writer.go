package sim

import (
	"encoding/binary"
	"iter"
	"math"
	"slices"

	"github.com/samebits/samebits/fixed"
)

// Writer takes a simulation's state, one named value at a time. The same calls feed the hash,
// the dump and the diff.
//
// The hash covers each value's bits, their order, and where scopes begin and end. It leaves out
// names and types, and is the same on every target. Write a collection inside a scope, as
// [Writer.Each] does: nothing else tells its last value from the next collection's first.
type Writer struct {
	count  int    // of words written
	words  []word // room for the first of them; none while naming
	items  []item // the rest, which keep their names
	naming bool
	err    error // why the first thing that could not be written was refused

	trail   trail
	survey  *survey  // nil unless the state has been refused
	watcher *watcher // nil unless the simulation is watched
}

// put and its callers must stay small enough to inline, and its fast path to one branch and two
// stores: each further one costs about half of a hand-written loop.
func (w *Writer) put(name string, t tag, bits uint64) {
	at := w.count
	if uint(at) < uint(len(w.words)) {
		binary.LittleEndian.PutUint64(w.words[at][:], bits)
	} else {
		w.items = append(w.items, item{name, bits, t})
	}
	w.count = at + 1
}

// makeRoom grows a full buffer in the middle of a state that is written without names. An item takes
// four times a word's memory, which matters where a state grows until it is refused.
func (w *Writer) makeRoom() {
	if !w.naming && len(w.items) > 0 {
		w.words = slices.Grow(w.words, w.count)
		w.encodeItems()
		w.words, w.items = w.words[:cap(w.words)], w.items[:0]
	}
}

// encodeItems appends the items' bits to the words.
func (w *Writer) encodeItems() {
	for _, it := range w.items {
		w.words = append(w.words, word{})
		binary.LittleEndian.PutUint64(w.words[len(w.words)-1][:], it.bits)
	}
}

// putRun writes a length, then the bytes padded with zeros to whole words.
func putRun[Run string | []byte](w *Writer, name string, t tag, run Run) {
	w.put(name, t, uint64(len(run)))
	for len(run) > 0 {
		var padded word
		run = run[copy(padded[:], run):]
		w.put("", tagRun, binary.LittleEndian.Uint64(padded[:]))
	}
}

// Bool writes a bool.
func (w *Writer) Bool(name string, v bool) {
	var bit uint64
	if v {
		bit = 1
	}
	w.put(name, tagBool, bit)
}

// Int writes an int as an int64, whatever its size on this target.
func (w *Writer) Int(name string, v int) { w.put(name, tagInt64, uint64(v)) }

// Int8 writes an int8.
func (w *Writer) Int8(name string, v int8) { w.put(name, tagInt8, uint64(v)) }

// Int16 writes an int16.
func (w *Writer) Int16(name string, v int16) { w.put(name, tagInt16, uint64(v)) }

// Int32 writes an int32.
func (w *Writer) Int32(name string, v int32) { w.put(name, tagInt32, uint64(v)) }

// Int64 writes an int64.
func (w *Writer) Int64(name string, v int64) { w.put(name, tagInt64, uint64(v)) }

// Uint writes a uint as a uint64, whatever its size on this target.
func (w *Writer) Uint(name string, v uint) { w.put(name, tagUint64, uint64(v)) }

// Uint8 writes a uint8.
func (w *Writer) Uint8(name string, v uint8) { w.put(name, tagUint8, uint64(v)) }

// Uint16 writes a uint16.
func (w *Writer) Uint16(name string, v uint16) { w.put(name, tagUint16, uint64(v)) }

// Uint32 writes a uint32.
func (w *Writer) Uint32(name string, v uint32) { w.put(name, tagUint32, uint64(v)) }

// Uint64 writes a uint64.
func (w *Writer) Uint64(name string, v uint64) { w.put(name, tagUint64, v) }

// Float32 writes the bits of a float32: 0 and -0 differ, and so do two NaNs of other bits.
func (w *Writer) Float32(name string, v float32) {
	w.put(name, tagFloat32, uint64(math.Float32bits(v)))
}

// Float64 writes the bits of a float64: 0 and -0 differ, and so do two NaNs of other bits.
func (w *Writer) Float64(name string, v float64) { w.put(name, tagFloat64, math.Float64bits(v)) }

// Q16 writes a Q16.16 number.
func (w *Writer) Q16(name string, v fixed.Q16) { w.put(name, tagQ16, uint64(v)) }

// Q32 writes a Q32.32 number.
func (w *Writer) Q32(name string, v fixed.Q32) { w.put(name, tagQ32, uint64(v)) }

// String writes a string.
func (w *Writer) String(name, v string) { putRun(w, name, tagString, v) }

// Bytes writes a run of bytes as one value. Nil and empty are the same.
func (w *Writer) Bytes(name string, v []byte) { putRun(w, name, tagBytes, v) }

// Begin opens a scope, which [Writer.End] closes. In the scope "ball", the value "x" has the
// path ball.x.
func (w *Writer) Begin(name string) { w.put(name, tagBegin, beginMark) }

// BeginIndex opens an element of the current scope, which [Writer.End] closes. In element 17 of
// the scope "body", the value "x" has the path body[17].x. The index is hashed. Give an entity's
// id, if it has one.
func (w *Writer) BeginIndex(index int) { w.put("", tagIndex, indexMark^uint64(index)) }

// End closes the innermost scope or element.
func (w *Writer) End() { w.put("", tagEnd, endMark) }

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
