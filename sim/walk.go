package sim

import (
	"cmp"
	"fmt"
	"reflect"
	"unsafe"
)

// Value writes plain data by reflection: numbers, strings, structs, arrays, slices, pointers,
// interfaces, and maps in key order. With an empty name, a struct's fields go by their own names.
//
// Unexported fields are written too; tag a field `samebits:"-"` to leave it out. Nil and empty
// slices and maps are the same. An interface's value is written with the name of its type.
//
// Value refuses what it can't hash faithfully, and the run fails with the path: cycles, funcs,
// channels, addresses, [time.Time], big numbers, and map keys that are or hold pointers or NaN.
func (w *Writer) Value(name string, v any) {
	switch {
	case w.err != nil:
	case v == nil:
		w.put(name, tagNil, nilMark)
	default:
		walk := walker{Writer: w}
		walk.noteType(reflect.TypeOf(v))
		walk.copyOf(name, reflect.ValueOf(v))
	}
}

// A walker reads memory by shape. Reading through reflect.Value is several times slower, and takes
// a float32 through float64, which rewrites NaNs.
type walker struct {
	*Writer
	inKey      bool
	references int                // followed to get here
	open       map[reference]bool // those of them that are watched for cycles
}

type reference struct {
	address unsafe.Pointer
	length  int
	typ     reflect.Type
}

// copyOf writes a value that has no address of its own.
func (w *walker) copyOf(name string, v reflect.Value) {
	s := shapeOf(v.Type())
	if s.kind == reflect.Pointer {
		w.follow(name, reference{v.UnsafePointer(), 0, s.typ}, s)
		return
	}
	held := reflect.New(s.typ)
	held.Elem().Set(v)
	w.value(name, held.UnsafePointer(), s)
}

func (w *walker) value(name string, p unsafe.Pointer, s *shape) {
	switch s.kind {
	case reflect.Int64, reflect.Uint64, reflect.Float64:
		w.put(name, s.tag, *(*uint64)(p))
	case reflect.Uint32, reflect.Float32:
		w.put(name, s.tag, uint64(*(*uint32)(p)))
	case reflect.Int32:
		w.put(name, s.tag, uint64(*(*int32)(p)))
	case reflect.Int:
		w.Int(name, *(*int)(p))
	case reflect.Uint:
		w.Uint(name, *(*uint)(p))
	case reflect.Int16:
		w.Int16(name, *(*int16)(p))
	case reflect.Uint16:
		w.Uint16(name, *(*uint16)(p))
	case reflect.Int8:
		w.Int8(name, *(*int8)(p))
	case reflect.Uint8:
		w.Uint8(name, *(*uint8)(p))
	case reflect.Bool:
		w.Bool(name, *(*bool)(p))
	case reflect.String:
		w.String(name, *(*string)(p))
	default:
		w.composite(name, p, s)
	}
}

func (w *walker) composite(name string, p unsafe.Pointer, s *shape) {
	switch {
	case s.refusal != "":
		w.refuse(name, s.refusal)
	case s.kind == reflect.Struct:
		w.Begin(name)
		for i := 0; i < len(s.fields) && w.err == nil; i++ {
			f := &s.fields[i]
			w.value(f.name, unsafe.Add(p, f.offset), f.shape)
		}
		w.End()
	case s.tag == tagBytes:
		run := *(*[]byte)(p)
		w.noteRegion(unsafe.Pointer(unsafe.SliceData(run)), len(run), s.elem, true)
		w.Bytes(name, run)
	case s.kind == reflect.Array:
		w.elements(name, p, s.typ.Len(), s.elem)
	case s.kind == reflect.Interface:
		w.dynamic(name, reflect.NewAt(s.typ, p).Elem().Elem())
	case s.kind == reflect.Pointer:
		w.follow(name, reference{*(*unsafe.Pointer)(p), 0, s.typ}, s)
	case s.kind == reflect.Slice:
		slice := reflect.NewAt(s.typ, p).Elem()
		w.follow(name, reference{slice.UnsafePointer(), slice.Len(), s.typ}, s)
	default:
		m := reflect.NewAt(s.typ, p).Elem()
		if ref := (reference{m.UnsafePointer(), 0, s.typ}); w.enter(name, ref) {
			w.noteRegion(ref.address, 1, mapIdentity, false)
			w.entries(name, m)
			w.leave(ref)
		}
	}
}

func (w *walker) dynamic(name string, v reflect.Value) {
	if !v.IsValid() {
		w.put(name, tagNil, nilMark)
		return
	}
	w.noteType(v.Type())
	w.Begin(name)
	w.String("(type)", v.Type().String())
	w.copyOf("", v)
	w.End()
}

// follow writes what a pointer or a slice refers to.
func (w *walker) follow(name string, ref reference, s *shape) {
	if !w.enter(name, ref) {
		return
	}
	switch {
	case s.kind == reflect.Slice:
		w.noteRegion(ref.address, ref.length, s.elem, true)
		w.elements(name, ref.address, ref.length, s.elem)
	case w.inKey:
		w.refuse(name, "a pointer in a key")
	case ref.address == nil:
		w.put(name, tagNil, nilMark)
	default:
		w.noteRegion(ref.address, 1, s.elem, false)
		w.value(name, ref.address, s.elem)
	}
	w.leave(ref)
}

func (w *walker) elements(name string, first unsafe.Pointer, n int, elem *shape) {
	w.Begin(name)
	for i := 0; i < n && w.err == nil; i++ {
		w.BeginIndex(i)
		w.value("", unsafe.Add(first, uintptr(i)*elem.size), elem)
		w.End()
	}
	w.End()
}

// noteType tells the watcher, if there is one, what the interface that is written next holds.
func (w *walker) noteType(t reflect.Type) {
	if w.watcher != nil {
		w.watcher.types = append(w.watcher.types, heldType{shape: shapeOf(t), at: w.count})
	}
}

// noteRegion tells the watcher, if there is one, where the values that are written next lie.
func (w *walker) noteRegion(address unsafe.Pointer, n int, elem *shape, isSlice bool) {
	if w.watcher != nil {
		w.watcher.addRegion(w.count, address, n, elem, isSlice)
	}
}

// Watching for cycles costs a map. A cycle soon gets deep, and is then walked again with names.
func (w *walker) watching() bool { return w.naming || w.references > 100 }

func (w *walker) enter(name string, ref reference) bool {
	if w.references++; !w.watching() {
		return true
	}
	if w.open[ref] {
		w.refuse(name, "it refers back to a value that holds it: write an id in its place")
		return false
	}
	if w.open == nil {
		w.open = map[reference]bool{}
	}
	w.open[ref] = true
	return true
}

func (w *walker) leave(ref reference) {
	if w.watching() {
		delete(w.open, ref)
	}
	w.references--
}

// refuse stops the walk.
func (w *walker) refuse(name, reason string) {
	path := "the value"
	if w.naming {
		w.put(name, tagNil, nilMark)
		fields := State{items: w.items}.Fields()
		path = cmp.Or(fields[len(fields)-1].Path, path)
	}
	w.err = fmt.Errorf("can't hash %s: %s (to leave a field out, tag it `samebits:\"-\"`)", path, reason)
}
