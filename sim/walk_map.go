package sim

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
)

type entry struct {
	key   []item
	parts []Value    // of the key
	types []heldType // in the key, if the simulation is watched
	value reflect.Value
}

// label is the key as a path shows it.
func (e entry) label() string {
	texts := make([]string, len(e.parts))
	for i, part := range e.parts {
		texts[i] = part.String()
	}
	return strings.Join(texts, ",")
}

func compareEntries(a, b entry) int {
	return cmp.Or(
		slices.CompareFunc(a.parts, b.parts, compareValues),
		slices.CompareFunc(a.key, b.key, func(x, y item) int { return cmp.Compare(x.bits, y.bits) }))
}

// entries writes a map in the order of its keys' values.
func (w *Writer) entries(name string, m reflect.Value, s *shape) {
	entries := make([]entry, 0, m.Len())
	keys := &Writer{listing: true, inKey: true}
	var keyTypes watcher
	if w.watcher != nil {
		keys.watcher = &keyTypes
	}
	for key, value := range m.Seq2() {
		start, typesStart := len(keys.items), len(keyTypes.types)
		keys.copyOf("", key, s.key)
		if keys.err != nil || !key.Equal(key) {
			w.refuse(name, "its keys have no order that every run shares: key it by ids, not by pointers or NaN")
			return
		}
		items := keys.items[start:]
		entries = append(entries, entry{items, slices.Collect(State{items: items}.Values()), keyTypes.types[typesStart:], value})
	}
	slices.SortFunc(entries, compareEntries)
	for i := 1; i < len(entries); i++ {
		if compareEntries(entries[i], entries[i-1]) == 0 {
			w.refuse(name, "two of its keys differ only in fields that are left out")
			return
		}
	}

	w.Begin(name)
	for i := 0; i < len(entries) && w.err == nil; i++ {
		e := entries[i]
		label, elem := "", s.elem
		if w.listing || w.kept != nil || s.special != nil {
			label = e.label()
			elem = cmp.Or(s.special["["+label+"]"], elem)
		}
		for _, held := range e.types {
			w.watcher.types = append(w.watcher.types, heldType{held.shape, w.count(), true})
		}
		w.put((*Writer).prepare, label, tagKey, keyMark)
		for _, it := range e.key {
			w.put((*Writer).prepare, "", tagRun, it.bits)
		}
		w.copyOf("", e.value, elem)
		w.End()
	}
	w.End()
}
