package sim

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
)

var errStrayEnd = errors.New("State calls End with no scope open") //nolint:staticcheck // State is a method's name

// State is what a simulation wrote at one tick. It is immutable, and cheap until its fields are asked for.
type State struct {
	encoded []byte
	names   []string
}

// Capture calls the simulation's State method and keeps what it writes.
func Capture(s Simulation) (State, error) {
	var w Writer
	if err := w.take(s, true); err != nil {
		return State{}, err
	}
	return State{w.encoded, w.names}, nil
}

// take fills the writer with a simulation's state, reusing its buffers.
func (w *Writer) take(s Simulation, naming bool) error {
	*w = Writer{encoded: w.encoded[:0], names: w.names[:0], naming: naming}
	s.State(w)
	if w.err != nil && !naming {
		// Only names can say where.
		if _, err := Capture(s); err != nil {
			return err
		}
	}
	if w.err == nil && w.depth > 0 {
		return fmt.Errorf("State leaves %d scopes open: call End for each Begin and BeginIndex", w.depth) //nolint:staticcheck // State is a method's name
	}
	return w.err
}

func (w *Writer) state() State { return State{slices.Clone(w.encoded), slices.Clone(w.names)} }

// Hash returns the hash of this state alone, where [Match.Hash] covers all ticks so far.
func (s State) Hash() Hash { return hashOf(s.encoded) }

// Values yields the values in the order written. It is far cheaper than [State.Fields].
func (s State) Values() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for rest := s.encoded; len(rest) > 0; {
			var item Value
			if item, rest = decodeItem(rest); item.tag < tagBegin && !yield(item) {
				return
			}
		}
	}
}

// Fields returns the values with their paths, in the order written.
func (s State) Fields() []Field {
	var (
		fields = make([]Field, 0, len(s.names))
		names  = s.names
		path   []byte
		outer  []int // the path's length outside each open scope
	)
	for rest := s.encoded; len(rest) > 0; {
		var item Value
		item, rest = decodeItem(rest)
		if item.tag == tagEnd {
			path, outer = path[:outer[len(outer)-1]], outer[:len(outer)-1]
			continue
		}
		before := len(path)
		switch item.tag {
		case tagIndex:
			path = append(strconv.AppendInt(append(path, '['), int64(item.bits), 10), ']')
		case tagKey:
			path, names = fmt.Appendf(path, "[%s]", names[0]), names[1:]
		default:
			if len(path) > 0 && names[0] != "" {
				path = append(path, '.')
			}
			path, names = append(path, names[0]...), names[1:]
		}
		if item.tag >= tagBegin {
			outer = append(outer, before)
			continue
		}
		fields = append(fields, Field{string(path), item})
		path = path[:before]
	}
	return fields
}

// decodeItem trusts its input, which only a Writer makes.
func decodeItem(encoded []byte) (item Value, rest []byte) {
	item.tag, rest = tag(encoded[0]), encoded[1:]
	switch t := item.tag; {
	case t.isNarrow():
		item.bits = uint64(binary.LittleEndian.Uint32(rest)) & (1<<t.width() - 1)
		rest = rest[4:]
	case t.isWide(), t == tagIndex:
		item.bits, rest = binary.LittleEndian.Uint64(rest), rest[8:]
	case t == tagString, t == tagBytes, t == tagKey:
		end := 8 + binary.LittleEndian.Uint64(rest)
		item.data, rest = string(rest[8:end]), rest[end:]
	}
	return item, rest
}
