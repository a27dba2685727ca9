package reach

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"
)

// A Leaf is one value among all that a root reaches: a number, a text, or the shape of what holds others.
type Leaf struct {
	Path  string
	Field string // the innermost struct field on its path, as in (game.Unit).speed
	// Reference is the field with the last pointer, slice or map on its path, as in (game.Game).units. It is "" if there is none.
	Reference string

	bits  uint64
	text  string
	value reflect.Value
	// holder is the value itself, or if that can't be set, the map or interface that it is in.
	holder reflect.Value
	inCopy bool
}

// Leaves lists the values that a root reaches, each by its shortest path. It leaves out what [Walker] does,
// and passes over what that refuses.
func Leaves(root any) []Leaf {
	type visit struct {
		address unsafe.Pointer
		typ     reflect.Type
	}
	seen, queue := map[visit]bool{}, []Leaf{{value: reflect.ValueOf(root), inCopy: true}}
	var leaves []Leaf
	for ; len(queue) > 0; queue = queue[1:] {
		leaf := queue[0]
		v := leaf.value
		add := func(step, field string, inner reflect.Value) {
			next := Leaf{Path: strings.TrimPrefix(leaf.Path+step, "."), Field: cmp.Or(field, leaf.Field), value: inner, holder: leaf.holder}
			next.Reference = leaf.Reference
			if v.Kind() == reflect.Pointer || v.Kind() == reflect.Slice || v.Kind() == reflect.Map || inner.Kind() == reflect.Map {
				next.Reference = next.Field
			}
			// What is in a map or an interface is a copy, until a pointer or a slice leads out of it.
			next.inCopy = !inner.CanAddr() || leaf.inCopy && (v.Kind() == reflect.Struct || v.Kind() == reflect.Array)
			if !next.inCopy {
				next.holder = inner
			}
			queue = append(queue, next)
		}
		switch v.Kind() {
		case reflect.Invalid:
			continue
		case reflect.Struct:
			eachField(v, func(f reflect.StructField, inner reflect.Value) {
				add("."+f.Name, "("+v.Type().String()+")."+f.Name, inner)
			})
			continue
		case reflect.Pointer, reflect.Map:
			if v.IsNil() || v.Kind() == reflect.Pointer && !isFollowed(v) || seen[visit{v.UnsafePointer(), v.Type()}] {
				break
			}
			seen[visit{v.UnsafePointer(), v.Type()}] = true
			if v.Kind() == reflect.Pointer {
				add("", "", v.Elem())
				break
			}
			for _, entry := range sortedEntries(v) {
				add("["+entry.key+"]", "", entry.value)
			}
		case reflect.Interface:
			add("", "", v.Elem())
		case reflect.Array, reflect.Slice:
			if v.Kind() == reflect.Slice && v.Len() > 0 && v.Type().Elem().Size() > 0 {
				at := visit{v.Index(v.Len() - 1).Addr().UnsafePointer(), v.Type()}
				if seen[at] || !ownedByGo(at.address) {
					break
				}
				seen[at] = true
			}
			for i := range v.Len() {
				add("["+strconv.Itoa(i)+"]", "", v.Index(i))
			}
		}
		if v.Kind() != reflect.Array {
			leaf.read()
			leaves = append(leaves, leaf)
		}
	}
	return leaves
}

func isFollowed(pointer reflect.Value) bool {
	return !isOpaque(pointer.Type()) && !servesProcess(pointer.Type().Elem()) && ownedByGo(pointer.UnsafePointer())
}

func eachField(v reflect.Value, do func(reflect.StructField, reflect.Value)) {
	typ := v.Type()
	if name, _, _ := strings.Cut(typ.Name(), "["); typ.PkgPath() == "sync" || refusals[typ.PkgPath()+"."+name] != "" {
		return
	}
	if !v.CanAddr() { // unexported fields can be read only through an address
		copied := reflect.New(typ).Elem()
		copied.Set(v)
		v = copied
	}
	for i := range typ.NumField() {
		if f := typ.Field(i); f.Tag.Get(tagKey) != "-" {
			do(f, reflect.NewAt(f.Type, v.Field(i).Addr().UnsafePointer()).Elem())
		}
	}
}

type keyed struct {
	key   string
	value reflect.Value
}

func sortedEntries(m reflect.Value) (entries []keyed) {
	for key, value := range m.Seq2() {
		entries = append(entries, keyed{keyText(key), value})
	}
	slices.SortFunc(entries, func(a, b keyed) int { return cmp.Compare(a.key, b.key) })
	return entries
}

// keyText calls no method of the user's.
func keyText(key reflect.Value) string {
	var parts []string
	if key.Kind() == reflect.Pointer { // its address would differ in a fresh simulation
		return "*"
	}
	for _, leaf := range Leaves(key.Interface()) {
		parts = append(parts, leaf.String())
	}
	return strings.Join(parts, ", ")
}

func (l *Leaf) read() {
	switch v := l.value; {
	case v.CanInt():
		l.bits = uint64(v.Int())
	case v.CanUint():
		l.bits = v.Uint()
	case v.CanFloat():
		l.bits = math.Float64bits(v.Float())
	case v.CanComplex():
		l.text = fmt.Sprint(v.Complex())
	case v.Kind() == reflect.Bool:
		l.text = strconv.FormatBool(v.Bool())
	case v.Kind() == reflect.String:
		l.text = strconv.Quote(v.String())
	case v.Kind() == reflect.Slice:
		l.text = fmt.Sprintf("%d long", v.Len())
	case v.Kind() == reflect.Map:
		var keys []string
		for _, entry := range sortedEntries(v) {
			keys = append(keys, entry.key)
		}
		l.text = "keys {" + strings.Join(keys, "; ") + "}"
	case v.IsNil():
		l.text = "nil"
	case v.Kind() == reflect.Interface:
		l.text = "a " + v.Elem().Type().String()
	default:
		l.text = "set"
	}
}

// String returns the value as it was when it was listed.
func (l Leaf) String() string {
	switch {
	case l.value.CanInt():
		return strconv.FormatInt(int64(l.bits), 10)
	case l.value.CanUint():
		return strconv.FormatUint(l.bits, 10)
	case l.value.CanFloat():
		return strconv.FormatFloat(l.Float(), 'g', -1, l.value.Type().Bits())
	}
	return l.text
}

// Float returns the value as it was when it was listed, or NaN if it is no float.
func (l Leaf) Float() float64 {
	if !l.value.CanFloat() {
		return math.NaN()
	}
	return math.Float64frombits(l.bits)
}

// Address tells the memory that holds the value from any other. It is 0 if there is none.
func (l Leaf) Address() uintptr {
	switch {
	case !l.holder.IsValid():
		return 0
	case l.holder.Kind() == reflect.Map:
		return l.holder.Pointer()
	}
	return l.holder.UnsafeAddr()
}

// A Change is one path that has another value in a second listing.
type Change struct {
	Field         string
	Before, After Leaf
}

// Compare returns the changes between two listings. A path that only one has is none: what holds it has changed.
func Compare(before, after []Leaf) (changes []Change) {
	type place struct {
		path string
		typ  reflect.Type // a pointer and what it leads to have one path
	}
	later := make(map[place]int, len(after))
	for i, leaf := range after {
		if _, twice := later[place{leaf.Path, leaf.value.Type()}]; twice { // keys that can't be told apart
			i = -1
		}
		later[place{leaf.Path, leaf.value.Type()}] = i
	}
	for _, a := range before {
		if i, both := later[place{a.Path, a.value.Type()}]; both && i >= 0 && (a.bits != after[i].bits || a.text != after[i].text) {
			changes = append(changes, Change{a.Field, a, after[i]})
		}
	}
	return changes
}

// Again copies the later value now, and returns a function that writes it where the earlier one was.
func (c Change) Again() func() {
	from, to := c.After.holder, c.Before.holder
	if !from.IsValid() || !to.IsValid() || from.Type() != to.Type() {
		return func() {}
	}
	kept := reflect.New(from.Type()).Elem()
	kept.Set(from)
	switch {
	case from.Kind() == reflect.Slice && !from.IsNil():
		kept.Set(reflect.AppendSlice(reflect.MakeSlice(from.Type(), 0, from.Cap()), from))
	case from.Kind() == reflect.Map && !from.IsNil():
		kept.Set(reflect.MakeMap(from.Type()))
		for key, value := range from.Seq2() {
			kept.SetMapIndex(key, value)
		}
	}
	return func() { to.Set(kept) }
}

// Watch returns a function that gives a digest of one field, as it is then, wherever a root reaches it now.
func Watch(root any, field string) func() uint32 {
	var holders []reflect.Value
	for _, leaf := range Leaves(root) {
		if leaf.Field == field && leaf.holder.IsValid() && (len(holders) == 0 || holders[len(holders)-1].UnsafeAddr() != leaf.holder.UnsafeAddr()) {
			holders = append(holders, leaf.holder)
		}
	}
	return func() uint32 {
		digest := fnv.New32a()
		for _, holder := range holders {
			own := []Leaf{{value: holder}}
			if holder.Kind() == reflect.Map {
				own = Leaves(holder.Interface())
			}
			for _, leaf := range own {
				leaf.read()
				fmt.Fprintln(digest, leaf)
			}
		}
		return digest.Sum32()
	}
}
