package sim

import (
	"bytes"
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Value writes plain data by reflection: numbers, strings, structs, arrays, slices, pointers,
// interfaces, and maps in key order. With an empty name, a struct's fields go by their own names.
//
// Unexported fields are written too; tag a field `samebits:"-"` to leave it out. Nil and empty
// slices and maps are the same. An interface's value is written with the name of its type.
//
// Value refuses what it can't hash faithfully, and the run fails with the path: cycles, funcs,
// channels, addresses, [time.Time], and map keys that are or hold pointers or NaN.
func (w *Writer) Value(name string, v any) {
	if w.err != nil {
		return
	}
	if v == nil {
		w.null(name)
		return
	}
	walk := walker{Writer: w}
	value := reflect.ValueOf(v)
	walk.value(name, value, shapeOf(value.Type()))
}

func (w *Writer) null(name string) {
	w.name(name)
	w.encoded = append(w.encoded, byte(tagNil))
}

type walker struct {
	*Writer
	inKey      bool
	references int                // followed to get here
	open       map[reference]bool // those of them that are watched for cycles
}

type reference struct {
	address uintptr
	length  int
	shape   reflect.Type
}

func (w *walker) value(name string, v reflect.Value, s *shape) {
	switch s.tag {
	case tagBool:
		w.Bool(name, v.Bool())
	case tagInt8, tagInt16, tagInt32, tagQ16:
		w.narrow(name, s.tag, uint32(v.Int()))
	case tagUint8, tagUint16, tagUint32:
		w.narrow(name, s.tag, uint32(v.Uint()))
	case tagInt64, tagQ32:
		w.wide(name, s.tag, uint64(v.Int()))
	case tagUint64:
		w.Uint64(name, v.Uint())
	case tagFloat32:
		w.Float32(name, float32Of(v))
	case tagFloat64:
		w.Float64(name, v.Float())
	case tagString:
		w.String(name, v.String())
	case tagBytes:
		w.Bytes(name, v.Bytes())
	default:
		w.composite(name, v, s)
	}
}

// float32Of keeps clear of Value.Float, whose trip through float64 rewrites NaNs on some
// processors and drops subnormals under flush-to-zero.
func float32Of(v reflect.Value) float32 {
	if !v.CanAddr() {
		// Convert copies the bits of a float32, but only an exported value can be taken out.
		if v.CanInterface() {
			return v.Convert(reflect.TypeFor[float32]()).Interface().(float32)
		}
		return float32(v.Float())
	}
	return *(*float32)(v.Addr().UnsafePointer())
}

func (w *walker) composite(name string, v reflect.Value, s *shape) {
	if s.refusal != "" {
		w.refuse(name, s.refusal)
		return
	}
	switch s.kind {
	case reflect.Struct:
		w.Begin(name)
		for i := 0; i < len(s.fields) && w.err == nil; i++ {
			f := &s.fields[i]
			w.value(f.name, v.Field(f.index), f.shape)
		}
		w.End()
	case reflect.Complex64, reflect.Complex128:
		w.Begin(name)
		w.Float64("real", real(v.Complex()))
		w.Float64("imag", imag(v.Complex()))
		w.End()
	case reflect.Array:
		w.elements(name, v, s.elem)
	case reflect.Interface:
		if v.IsNil() {
			w.null(name)
			return
		}
		w.Begin(name)
		w.String("(type)", v.Elem().Type().String())
		w.value("", v.Elem(), shapeOf(v.Elem().Type()))
		w.End()
	default:
		w.follow(name, v, s)
	}
}

// follow writes what a pointer, a slice or a map refers to.
func (w *walker) follow(name string, v reflect.Value, s *shape) {
	// Watching for cycles costs a map. A cycle gets deep soon, and is then walked again with names.
	const unwatched = 100
	if w.references++; w.naming || w.references > unwatched {
		ref := reference{address: v.Pointer(), shape: v.Type()}
		if s.kind == reflect.Slice {
			ref.length = v.Len()
		}
		if w.open[ref] {
			w.refuse(name, "it refers back to a value that holds it: write an id in its place")
			return
		}
		if w.open == nil {
			w.open = map[reference]bool{}
		}
		w.open[ref] = true
		defer delete(w.open, ref)
	}
	switch {
	case s.kind == reflect.Slice:
		w.elements(name, v, s.elem)
	case s.kind == reflect.Map:
		w.entries(name, v, s)
	case w.inKey:
		w.refuse(name, "")
	case v.IsNil():
		w.null(name)
	default:
		w.value(name, v.Elem(), s.elem)
	}
	w.references--
}

func (w *walker) elements(name string, v reflect.Value, elem *shape) {
	w.Begin(name)
	for i, n := 0, v.Len(); i < n && w.err == nil; i++ {
		w.BeginIndex(i)
		w.value("", v.Index(i), elem)
		w.End()
	}
	w.End()
}

type entry struct {
	key   State
	parts []Value // of the key
	value reflect.Value
}

func (w *walker) entries(name string, v reflect.Value, s *shape) {
	entries := make([]entry, 0, v.Len())
	for key, value := range v.Seq2() {
		keyWalk := walker{Writer: new(Writer), inKey: true}
		keyWalk.value("", key, s.key)
		if keyWalk.err != nil || !key.Equal(key) {
			w.refuse(name, "its keys have no order that every run shares: key it by ids, not by pointers or NaN")
			return
		}
		encoded := State{encoded: keyWalk.encoded}
		entries = append(entries, entry{encoded, slices.Collect(encoded.Values()), value})
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(slices.CompareFunc(a.parts, b.parts, compareValues), bytes.Compare(a.key.encoded, b.key.encoded))
	})

	w.Begin(name)
	for i := 0; i < len(entries) && w.err == nil; i++ {
		e := entries[i]
		var label []string
		for j := 0; w.naming && j < len(e.parts); j++ {
			label = append(label, e.parts[j].String())
		}
		w.wide(strings.Join(label, ","), tagKey, uint64(len(e.key.encoded)))
		w.encoded = append(w.encoded, e.key.encoded...)
		w.depth++
		w.value("", e.value, s.elem)
		w.End()
	}
	w.End()
}

// refuse stops the walk. The path is right only while naming.
func (w *walker) refuse(name, reason string) {
	w.null(name)
	path := "the value"
	if w.naming {
		fields := State{w.encoded, w.names}.Fields()
		path = cmp.Or(fields[len(fields)-1].Path, path)
	}
	w.err = fmt.Errorf("can't hash %s: %s (to leave a field out, tag it `samebits:\"-\"`)", path, reason)
}
