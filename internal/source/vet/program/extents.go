package program

import "go/types"

// An extent says how much of what hangs from a cell some code can get at. Each holds those before it.
type extent int

const (
	compared  extent = iota // what == looks at: fields, and the contents of interfaces
	reflected               // also what pointers lead to
	anything                // also the parameters and results of functions and methods
	// held is anything but the shared structs. Code that only holds a value can't look into those, and whoever
	// gets the value back finds the same cell.
	held
)

// within returns the cells of an extent that hang directly from c. All merges must be done.
func (m *cells) within(c *cell, e extent) (next map[any]*cell) {
	m.countSteps(1)
	next = map[any]*cell{}
	if c.t == nil {
		for key, part := range c.parts {
			_, isBox := key.(types.Type)
			if e >= anything || isBox || key == elements || key == keys {
				next[key] = part.current()
			}
		}
		return next
	}
	if e == held && c.shared {
		return nil
	}
	// Pointers that no code follows lead to shared structs all the same.
	switch t := c.t.Underlying().(type) {
	case *types.Struct:
		for i := 0; i < t.NumFields() && m.isOwnStruct(t); i++ {
			m.part(c, i, t.Field(i).Type())
		}
	case *types.Array:
		m.part(c, elements, t.Elem())
	case *types.Tuple: // a struct that a function returns may be one that another was handed, as with iter.Pull
		for i := range t.Len() {
			if result := t.At(i).Type(); e == held && m.isOwnStruct(result) {
				m.copy(m.part(c, i, result), m.memory(result))
				m.copy(m.memory(result), m.part(c, i, result))
			}
		}
	case interface{ Elem() types.Type }:
		if m.isOwnStruct(Pointee(t.Elem())) {
			if _, isPointer := t.(*types.Pointer); isPointer {
				m.pointee(c)
			} else {
				m.element(c)
			}
		}
	}
	for key, part := range c.parts {
		next[key] = part.current()
	}
	if c.target != nil && (e != compared || types.IsInterface(c.t)) {
		for i, target := range m.targets(c, e) {
			next[slot(-1-i)] = target
		}
	}
	if (e == reflected || e == anything) && c.target != nil && c.target.current().filled {
		for _, found := range m.behindForeign(c.t) {
			next[found] = found.current()
		}
	}
	return next
}

// behindForeign returns what reflection may find in a value that foreign code has filled, such as a list or a clone.
// No cell links such a value to the shared structs and the interfaces in it, so only its type tells of them.
func (m *cells) behindForeign(t types.Type) []*cell {
	t = m.typeKey(t)
	found, known := m.behind[t]
	if known {
		return found
	}
	Traverse([]types.Type{t}, func(t types.Type) (parts []types.Type) {
		if m.isOwnStruct(t) {
			found = append(found, m.memory(t))
			return nil
		}
		switch t := t.Underlying().(type) {
		case *types.Interface:
			for _, concrete := range partsOf[types.Type](m.pool) {
				if types.Implements(concrete, t) {
					found = append(found, m.part(m.pool, concrete, concrete))
				}
			}
		case *types.Struct:
			for field := range t.Fields() {
				parts = append(parts, field.Type())
			}
		case *types.Map:
			parts = append(parts, t.Key(), t.Elem())
		case interface{ Elem() types.Type }:
			parts = append(parts, t.Elem())
		}
		return parts
	})
	m.behind[t] = found
	return found
}

// targets returns the cells of an extent that c points to.
func (m *cells) targets(c *cell, e extent) []*cell {
	read, written := m.pointee(c), m.written(c)
	if read == written {
		return []*cell{read}
	}
	if e == held && m.isOwnStruct(read.t) {
		m.copy(m.memory(read.t), read)
		m.copy(written, m.memory(read.t))
		return nil
	}
	return []*cell{read, written}
}

type summaryKey struct {
	*cell
	extent
	written bool
}

// summary returns a cell that depends on all of an extent, or if written is set, on which all of it depends.
// All merges must be done.
func (m *cells) summary(c *cell, e extent, written bool) *cell {
	c = c.current()
	key := summaryKey{c, e, written}
	if known := m.summaries[key]; known != nil {
		return known
	}
	next := m.within(c, e)
	if len(next) == 0 && !written {
		return c
	}
	sum := m.cell(nil, c.local)
	m.summaries[key], sum.guessed = sum, written && e == anything
	join := func(other *cell) {
		if written {
			other.dependOn(sum)
		} else {
			sum.dependOn(other)
		}
	}
	join(c)
	for key, part := range next {
		if written && e == held && key == elements && part.shared {
			join(m.summary(part, compared, true)) // they may change places
		}
		join(m.summary(part, e, written))
	}
	return sum
}
