package sim

import (
	"encoding/binary"
	"errors"
	"iter"
	"strconv"
	"unsafe"
)

// State is what a simulation wrote at one tick. It is immutable, and cheap until its fields are
// asked for.
type State struct {
	items  []item
	hash   Hash
	layout *layout // nil unless the simulation is watched
}

// Capture calls the simulation's State method and keeps what it writes.
func Capture(s Simulation) (State, error) { return new(Writer).take(s, true) }

// take hashes a simulation's state, reusing the writer's memory. Only with naming does the result
// hold items, and they last until the next call.
func (w *Writer) take(s Simulation, naming bool) (State, error) {
	*w = Writer{words: w.words[:cap(w.words)], items: w.items[:0], naming: naming, trail: w.trail, watcher: w.watcher}
	w.trail.reset()
	watch := watchOf(s)
	switch {
	case watch == nil:
		w.watcher = nil
	case w.watcher == nil:
		w.watcher = new(watcher)
	default:
		w.watcher.reset()
	}
	if naming {
		w.words = w.words[:0]
	}
	s.State(w)
	if w.err != nil {
		return State{}, listRefusals(s, w.err)
	}

	depth := 0
	for _, it := range w.items {
		if it.tag.opensScope() {
			depth++
		} else if it.tag.closesScope() {
			depth--
		}
	}
	w.encodeItems()
	encoded := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(w.words))), w.count*len(word{}))
	if naming && depth != 0 {
		return State{}, errors.New("the State method must call End once for each Begin and BeginIndex")
	}
	state := State{hash: hashOf(encoded)}
	if naming {
		state.items = w.items
	}
	if watch != nil {
		*watch, state.layout = w.watcher.finish(w.count, state.hash), &w.watcher.layout
	}
	return state, nil
}

// Hash returns the hash of this state alone, where [Match.Hash] covers all ticks so far.
func (s State) Hash() Hash { return s.hash }

// Values yields the values in the order written. It is far cheaper than [State.Fields].
func (s State) Values() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for i, it := range s.items {
			if it.tag.isValue() && !yield(s.valueAt(i)) {
				return
			}
		}
	}
}

// Fields returns the values with their paths, in the order written. A map's entry that holds no
// value, as in a set, is itself a value of the type "member".
func (s State) Fields() []Field {
	fields := make([]Field, 0, len(s.items))
	for i, path := range s.paths() {
		if s.items[i].tag.isValue() {
			fields = append(fields, Field{string(path), s.valueAt(i)})
		}
	}
	if s.layout != nil {
		fields = s.appendNotes(fields)
	}
	return fields
}

// paths yields each item's index and path. The path's memory is reused for the next.
func (s State) paths() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		var (
			path  []byte
			outer []int // the path's length outside each open scope
		)
		for i, it := range s.items {
			before := len(path)
			if path = it.appendStep(path); !yield(i, path) {
				return
			}
			switch last := len(outer) - 1; {
			case it.tag.opensScope():
				outer = append(outer, before)
			case it.tag.closesScope() && last >= 0:
				path, outer = path[:outer[last]], outer[:last]
			default:
				path = path[:before]
			}
		}
	}
}

// appendStep adds an item's own part to the path of the scope that holds it.
func (it item) appendStep(path []byte) []byte {
	switch {
	case it.tag == tagIndex:
		return append(strconv.AppendInt(append(path, '['), int64(it.bits^indexMark), 10), ']')
	case it.tag == tagKey:
		return append(append(append(path, '['), it.name...), ']')
	case len(path) > 0 && it.name != "":
		path = append(path, '.')
	}
	return append(path, it.name...)
}

func (s State) valueAt(i int) Value {
	switch it := s.items[i]; it.tag {
	case tagNil, tagMember:
		return Value{tag: it.tag}
	case tagString, tagBytes:
		data := make([]byte, 0, it.bits+8)
		for uint64(len(data)) < it.bits {
			i++
			data = binary.LittleEndian.AppendUint64(data, s.items[i].bits)
		}
		return Value{tag: it.tag, data: string(data[:it.bits])}
	default:
		return Value{tag: it.tag, bits: it.bits & (1<<it.tag.width() - 1)}
	}
}
