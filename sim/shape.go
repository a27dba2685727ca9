package sim

import (
	"fmt"
	"reflect"
	"sync"
	"time"

	"github.com/samebits/samebits/fixed"
)

// A shape is what the walk needs to know of a type, worked out once.
type shape struct {
	typ     reflect.Type
	kind    reflect.Kind
	size    uintptr
	tag     tag    // of a type that is written as one value
	refusal string // why the type can't be written
	key     *shape
	elem    *shape
	fields  []fieldShape
}

type fieldShape struct {
	name   string
	offset uintptr
	shape  *shape
}

var shapes sync.Map // from reflect.Type to a finished *shape

func shapeOf(t reflect.Type) *shape {
	known, ok := shapes.Load(t)
	if !ok {
		known, _ = shapes.LoadOrStore(t, newShape(t, map[reflect.Type]*shape{}))
	}
	return known.(*shape)
}

var kindTags = [reflect.UnsafePointer + 1]tag{
	reflect.Bool: tagBool, reflect.String: tagString, reflect.Float32: tagFloat32, reflect.Float64: tagFloat64,
	reflect.Int: tagInt64, reflect.Int8: tagInt8, reflect.Int16: tagInt16, reflect.Int32: tagInt32, reflect.Int64: tagInt64,
	reflect.Uint: tagUint64, reflect.Uint8: tagUint8, reflect.Uint16: tagUint16, reflect.Uint32: tagUint32, reflect.Uint64: tagUint64,
}

func newShape(t reflect.Type, started map[reflect.Type]*shape) *shape {
	if s := started[t]; s != nil {
		return s
	}
	s := &shape{typ: t, kind: t.Kind(), size: t.Size(), tag: kindTags[t.Kind()]}
	started[t] = s
	switch t {
	case reflect.TypeFor[fixed.Q16]():
		s.tag = tagQ16
	case reflect.TypeFor[fixed.Q32]():
		s.tag = tagQ32
	case reflect.TypeFor[time.Time]():
		s.refusal = "a time.Time holds this machine's zone and clock: write its UnixNano"
		return s
	}
	if t.PkgPath() == "math/big" && s.kind == reflect.Struct {
		s.refusal = "a big number is made of words, whose size varies: write its text"
		return s
	}
	switch s.kind {
	case reflect.Func, reflect.Chan:
		s.refusal = fmt.Sprintf("a %s has no value to hash", s.kind)
	case reflect.Uintptr, reflect.UnsafePointer:
		s.refusal = "an address differs from run to run"
	case reflect.Complex64, reflect.Complex128:
		part := newShape(reflect.TypeFor[float64](), started)
		if s.kind == reflect.Complex64 {
			part = newShape(reflect.TypeFor[float32](), started)
		}
		s.kind, s.fields = reflect.Struct, []fieldShape{{"real", 0, part}, {"imag", part.size, part}}
	case reflect.Map:
		s.key, s.elem = newShape(t.Key(), started), newShape(t.Elem(), started)
	case reflect.Pointer, reflect.Array, reflect.Slice:
		s.elem = newShape(t.Elem(), started)
		if s.kind == reflect.Slice && s.elem.tag == tagUint8 {
			s.tag = tagBytes
		}
	case reflect.Struct:
		for f := range t.Fields() {
			if f.Name != "_" && f.Tag.Get("samebits") != "-" {
				s.fields = append(s.fields, fieldShape{f.Name, f.Offset, newShape(f.Type, started)})
			}
		}
	}
	return s
}
