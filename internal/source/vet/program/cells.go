package program

import (
	"go/types"

	"golang.org/x/tools/go/types/typeutil"
)

// A cell is a node of the flow graph: a value, some memory, or the fact that some code runs.
//
// Memory that may be the same is one cell, as in Steensgaard's analysis: an assignment merges what its two sides point
// to. Besides, all the structs of one type that pointers and slices lead to are one cell, so that it does not matter
// who made a pointer. A struct that lies in a field or a variable joins them only if its address is handed on.
//
// A pointer to plain data, such as a vector, merges nothing, or a unit's position would be one with every sprite's.
// What is read through it follows each assignment forwards, and what is written through it follows them backwards.
type cell struct {
	id     int
	t      types.Type // nil if it is no value of Go's
	local  bool       // it belongs to one run of a function
	shared bool       // it is the one cell for its type
	known  bool       // it is the target of functions or interfaces, and loaded code makes one of them
	filled bool       // foreign code may have put there what it holds
	branch bool       // it says which way a block is left
	// guessed marks a write that foreign code could make by reflection, but seldom does.
	guessed bool

	merged *cell         // the cell that took its place
	parts  map[any]*cell // by a field's index, a slot, a method, or the type that an interface holds
	target *cell         // what it points to. That of a function or an interface has its parameters or its contents.
	stores *cell         // what is written through a pointer to plain data. Its target is then what is read.
	inputs []input
}

// A slot names a part that is no field.
type slot int

const (
	elements slot = iota // of an array, a slice, a map or a channel
	keys                 // of a map
	results              // of a function, whose parameters go by their index
	calls                // whether a function is called
)

// An input is a cell that another is computed from.
type input struct {
	from     *cell
	returned bool  // from is a callee's result
	call     *cell // from is an argument, and this says whether the result of its call is used
}

// cells makes and merges the cells of one program.
type cells struct {
	*Program
	building  bool // steps count only until the graph is whole
	steps     int
	count     int
	canonical typeutil.Map // the first of identical types
	structs   map[types.Type]*cell
	passed    map[types.Type]bool // the types to which code that was not loaded may hand on a pointer
	summaries map[summaryKey]*cell
	pool      *cell                  // the contents of all the interfaces that foreign code can get at
	behind    map[types.Type][]*cell // what [cells.behindForeign] has found
}

// MaxFlowSteps bounds the time and memory that one program's flow may take. Past it, every value matters.
// It is a variable so that a test can reach it.
var MaxFlowSteps = 20_000_000

// tooManySteps is the panic by which [Program.buildFlow] gives up from any depth.
type tooManySteps struct{}

func (m *cells) countSteps(n int) {
	m.steps += n
	if m.building && m.steps > MaxFlowSteps {
		panic(tooManySteps{})
	}
}

func (m *cells) cell(t types.Type, local bool) *cell {
	m.countSteps(1)
	m.count++
	return &cell{id: m.count - 1, t: t, local: local}
}

// current returns the cell that stands for c after all the merges so far.
func (c *cell) current() *cell {
	for c.merged != nil {
		if c.merged.merged != nil {
			c.merged = c.merged.merged
		}
		c = c.merged
	}
	return c
}

func (c *cell) dependOn(others ...*cell) {
	c = c.current()
	for _, other := range others {
		c.inputs = append(c.inputs, input{from: other})
	}
}

// typeKey returns the same value for identical types.
func (m *cells) typeKey(t types.Type) types.Type {
	if first := m.canonical.At(t); first != nil {
		return first.(types.Type)
	}
	m.canonical.Set(t, t)
	return t
}

// isOwnStruct reports whether t is a struct that foreign code does not declare.
func (m *cells) isOwnStruct(t types.Type) bool {
	if t == nil {
		return false
	}
	fields, ok := t.Underlying().(*types.Struct)
	return ok && fields.NumFields() > 0 && m.PackageAt(fields.Field(0).Pos()) != nil
}

// memory returns a cell for memory that something points to.
func (m *cells) memory(t types.Type) *cell {
	if !m.isOwnStruct(t) {
		return m.cell(t, false)
	}
	t = m.typeKey(t)
	if m.structs[t] == nil {
		m.structs[t] = m.cell(t, false)
		m.structs[t].shared = true
	}
	return m.structs[t].current()
}

// part returns a part of c, which it makes if it is new.
func (m *cells) part(c *cell, key any, t types.Type) *cell {
	c = c.current()
	if c.parts == nil {
		c.parts = map[any]*cell{}
	}
	if c.parts[key] == nil {
		_, isBox := key.(types.Type)
		if c.local || isBox || c.isTuple() || c.field(key) != nil && !m.isPassedOutside(t) {
			c.parts[key] = m.cell(t, c.local)
		} else {
			c.parts[key] = m.memory(t)
		}
	}
	return c.parts[key].current()
}

func (m *cells) isPassedOutside(t types.Type) bool {
	return len(m.passed) > 0 && m.passed[m.typeKey(t)]
}

// field returns the field that a part's key names, or nil.
func (c *cell) field(key any) *types.Var {
	if index, ok := key.(int); ok && c.t != nil && !c.isTuple() {
		return c.t.Underlying().(*types.Struct).Field(index)
	}
	return nil
}

func (c *cell) isTuple() bool {
	_, ok := c.t.(*types.Tuple)
	return ok
}

// isPlain reports whether a value of the type holds no pointer of any kind.
func isPlain(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for field := range t.Fields() {
			if !isPlain(field.Type()) {
				return false
			}
		}
		return true
	case *types.Array:
		return isPlain(t.Elem())
	}
	return !points(t)
}

// written returns what a store through c changes.
func (m *cells) written(c *cell) *cell {
	target := m.pointee(c)
	if c = c.current(); c.stores != nil {
		return c.stores.current()
	}
	return target
}

// pointee returns what c points to. That of a slice is an array.
func (m *cells) pointee(c *cell) *cell {
	c = c.current()
	if c.target == nil {
		switch t := c.t.Underlying().(type) {
		case *types.Pointer:
			if !isPlain(t.Elem()) {
				c.target = m.memory(t.Elem())
				break
			}
			c.target, c.stores = m.cell(t.Elem(), c.local), m.cell(t.Elem(), false)
			somewhere := m.memory(t.Elem())
			m.copy(somewhere, c.stores)
			m.copy(c.target, somewhere)
		case *types.Slice:
			c.target = m.cell(types.NewArray(t.Elem(), -1), false)
		default:
			c.target = m.cell(nil, false)
		}
	}
	return c.target.current()
}

// element returns the elements of a slice, a map, a channel or the array that a pointer leads to.
func (m *cells) element(c *cell) *cell {
	return m.part(m.pointee(c), elements, Pointee(c.t).Underlying().(interface{ Elem() types.Type }).Elem())
}

func (m *cells) merge(a, b *cell) {
	a, b = a.current(), b.current()
	if a == b {
		return
	}
	if len(a.parts)+len(a.inputs) < len(b.parts)+len(b.inputs) {
		a, b = b, a
	}
	b.merged, a.inputs = a, append(a.inputs, b.inputs...)
	a.shared, a.known = a.shared || b.shared, a.known || b.known
	a.local = a.local && b.local
	var pairs [][2]*cell
	if a.parts == nil {
		a.parts, b.parts = b.parts, nil
	}
	for key, part := range b.parts {
		if a.parts[key] == nil {
			a.parts[key] = part
		} else {
			pairs = append(pairs, [2]*cell{a.parts[key], part})
		}
	}
	if a.target == nil {
		a.target, a.stores = b.target, b.stores
	} else if b.target != nil {
		pairs = append(pairs, [2]*cell{a.target, b.target})
		if a.stores != nil && b.stores != nil {
			pairs = append(pairs, [2]*cell{a.stores, b.stores})
		}
	}
	b.parts, b.inputs = nil, nil
	for _, pair := range pairs {
		m.merge(pair[0], pair[1])
	}
}

// assign notes that to gets the value of how.from, field by field, if and as some other cells decide.
func (m *cells) assign(to *cell, how input, deciders ...*cell) {
	m.countSteps(1)
	from := how.from
	inner := func(key any, t types.Type) {
		how.from = m.part(from, key, t)
		m.assign(m.part(to, key, t), how, deciders...)
	}
	switch t := to.t.Underlying().(type) {
	case *types.Struct:
		for i := range t.NumFields() {
			inner(i, t.Field(i).Type())
		}
	case *types.Tuple:
		for i := range t.Len() {
			inner(i, t.At(i).Type())
		}
	case *types.Array:
		inner(elements, t.Elem())
	}
	if points(to.t) && points(from.t) {
		how.from = m.pointee(from)
		if m.written(to) == m.pointee(to) {
			m.alias(m.pointee(to), from)
		} else {
			m.assign(m.pointee(to), how, deciders...)
			m.copy(m.written(from), m.written(to))
		}
	}
	to = to.current()
	to.inputs = append(to.inputs, input{from, how.returned, how.call})
	to.dependOn(deciders...)
}

// alias notes that some memory is what a pointer or a slice points to.
func (m *cells) alias(memory, pointer *cell) {
	if m.written(pointer) == m.pointee(pointer) {
		m.merge(memory, m.pointee(pointer))
	} else {
		m.copy(memory, m.pointee(pointer))
		m.copy(m.written(pointer), memory)
	}
}

func (m *cells) copy(to, from *cell, deciders ...*cell) { m.assign(to, input{from: from}, deciders...) }

// points is [Refers], with functions and unsafe pointers.
func points(t types.Type) bool {
	_, isFunc := t.Underlying().(*types.Signature)
	return isFunc || Refers(t) || t.Underlying() == types.Typ[types.UnsafePointer]
}
