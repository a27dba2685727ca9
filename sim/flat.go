package sim

import (
	"encoding/binary"
	"reflect"
	"unsafe"
)

// Most of a large state is arrays and slices whose elements hold only numbers. Such an element is always the same
// row of words, so the rows are filled column by column, with no choice to make for each word.
const (
	maxFlatWords = 128
	minFlatWords = 32 // for fewer in all, setting up costs more than it saves
)

// A flatStep is one word of an element: a number at an offset, or a mark.
type flatStep struct {
	name   string
	tag    tag
	kind   reflect.Kind // Invalid for a mark
	offset uintptr
	mark   uint64
}

// flatten sets flat, if the shape is an array or a slice of such elements.
func (s *shape) flatten() {
	if (s.kind == reflect.Array || s.kind == reflect.Slice) && s.special == nil {
		if steps, ok := s.elem.appendElement(nil, 0, 0); ok {
			s.flat = steps
		}
	}
}

func (s *shape) appendElement(steps []flatStep, index int, offset uintptr) ([]flatStep, bool) {
	steps, ok := s.appendSteps(append(steps, flatStep{tag: tagIndex, mark: indexMark ^ uint64(index)}), "", offset)
	return append(steps, flatStep{tag: tagEnd, mark: endMark}), ok
}

// appendSteps adds what [Writer.value] would write, and reports whether that is always the same, and short.
func (s *shape) appendSteps(steps []flatStep, name string, offset uintptr) (_ []flatStep, ok bool) {
	switch {
	case s.refusal != "" || s.special != nil || len(steps) > maxFlatWords:
		return nil, false
	case s.kind != reflect.Struct && s.kind != reflect.Array:
		return append(steps, flatStep{name: name, tag: s.tag, kind: s.kind, offset: offset}), tagBool <= s.tag && s.tag <= tagQ32
	}
	steps, ok = append(steps, flatStep{name: name, tag: tagBegin, mark: beginMark}), true
	for i := 0; ok && i < len(s.fields); i++ {
		steps, ok = s.fields[i].shape.appendSteps(steps, s.fields[i].name, offset+s.fields[i].offset)
	}
	for i := 0; ok && s.kind == reflect.Array && i < s.typ.Len(); i++ {
		steps, ok = s.elem.appendElement(steps, i, offset+uintptr(i)*s.elem.size)
	}
	return append(steps, flatStep{tag: tagEnd, mark: endMark}), ok
}

// flatElements writes n elements of a shape that has flat steps.
func (w *Writer) flatElements(first unsafe.Pointer, n int, s *shape) {
	if w.kept != nil {
		w.namer.blocks = append(w.namer.blocks, block{w.count(), n, s})
	}
	width, size := len(s.flat), s.elem.size
	for row, most := 0, chunkWords/width; row < n; row += most {
		rows := w.reserve(min(most, n-row) * width)
		for i, index := 0, row; i < len(rows); i, index = i+width, index+1 {
			binary.LittleEndian.PutUint64(rows[i][:], indexMark^uint64(index))
		}
		for i := 1; i < width; i++ {
			s.flat[i].fill(rows[i:], width, first, uintptr(row)*size, size)
		}
	}
}

// fill writes every width-th word, from elements that start at an offset and lie size apart.
func (step *flatStep) fill(words []word, width int, first unsafe.Pointer, offset, size uintptr) {
	switch offset += step.offset; step.kind {
	case reflect.Invalid:
		fillColumn[uint64](words, width, unsafe.Pointer(&step.mark), 0, 0)
	case reflect.Int64, reflect.Uint64, reflect.Float64:
		fillColumn[uint64](words, width, first, offset, size)
	case reflect.Uint32, reflect.Float32:
		fillColumn[uint32](words, width, first, offset, size)
	case reflect.Int32:
		fillColumn[int32](words, width, first, offset, size)
	case reflect.Int:
		fillColumn[int](words, width, first, offset, size)
	case reflect.Uint:
		fillColumn[uint](words, width, first, offset, size)
	case reflect.Int16:
		fillColumn[int16](words, width, first, offset, size)
	case reflect.Uint16:
		fillColumn[uint16](words, width, first, offset, size)
	case reflect.Int8:
		fillColumn[int8](words, width, first, offset, size)
	default: // a bool is a byte of 0 or 1
		fillColumn[uint8](words, width, first, offset, size)
	}
}

func fillColumn[T int | int8 | int16 | int32 | uint | uint8 | uint16 | uint32 | uint64](words []word, width int, first unsafe.Pointer, offset, size uintptr) {
	for i := 0; uint(i) < uint(len(words)); i, offset = i+width, offset+size {
		binary.LittleEndian.PutUint64(words[i][:], uint64(*(*T)(unsafe.Add(first, offset))))
	}
}
