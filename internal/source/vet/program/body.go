package program

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// Body is a piece of code that is reached as a whole: a function, or the expression that
// initialises a package variable.
type Body struct {
	Func   *ssa.Function
	Global *ssa.Global // if it is an initialiser
	Instrs []ssa.Instruction

	declared token.Pos // within the declaration that an initialiser is written as
}

// Body returns the body of a function that has code.
func (p *Program) Body(fn *ssa.Function) *Body {
	if p.bodies[fn] == nil {
		body := &Body{Func: fn}
		for _, block := range fn.Blocks {
			body.Instrs = append(body.Instrs, block.Instrs...)
		}
		p.bodies[fn] = body
	}
	return p.bodies[fn]
}

// Name returns what a chain calls the body, and "" for a wrapper that the user did not write.
func (b *Body) Name() string {
	if b.Global != nil {
		return "var " + b.Global.Name()
	}
	fn := b.Func
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	object, _ := fn.Object().(*types.Func)
	switch {
	case b.startsPackage():
		return ""
	case fn.Synthetic == "package initializer":
		return "func literal"
	case object == nil || b.Func.Syntax() == nil || b.Func.Synthetic == "range-over-func yield":
		return ""
	case fn != b.Func:
		return NameOf(object).Short() + ".func"
	}
	return NameOf(object).Short()
}

// startsPackage reports whether the body is a package's whole initialisation.
func (b *Body) startsPackage() bool {
	return b.Global == nil && b.Func.Synthetic == "package initializer"
}

// Outer returns the value that v is a part of, is loaded from, or is another view of; or nil.
func Outer(v ssa.Value) ssa.Value {
	switch v := v.(type) {
	case *ssa.UnOp:
		if v.Op == token.MUL {
			return v.X
		}
	case *ssa.Next:
		return v.Iter
	case *ssa.FieldAddr, *ssa.Field, *ssa.IndexAddr, *ssa.Index, *ssa.Lookup, *ssa.Slice, *ssa.Range, *ssa.Extract,
		*ssa.ChangeType, *ssa.ChangeInterface, *ssa.MakeInterface, *ssa.TypeAssert, *ssa.SliceToArrayPointer:
		return *v.(ssa.Instruction).Operands(nil)[0]
	}
	return nil
}

// Outermost follows [Outer] to its end.
func Outermost(v ssa.Value) ssa.Value {
	for Outer(v) != nil {
		v = Outer(v)
	}
	return v
}

// Local reports whether an address is plainly within a variable of its own function.
func Local(address ssa.Value) bool {
	for {
		switch address.(type) {
		case *ssa.Alloc, *ssa.MakeSlice, *ssa.MakeMap:
			return true
		case *ssa.FieldAddr, *ssa.IndexAddr, *ssa.Slice:
			address = Outer(address)
		default:
			return false
		}
	}
}

// Loaded returns the address that v is loaded from, or nil.
func Loaded(v ssa.Value) ssa.Value {
	if load, ok := v.(*ssa.UnOp); ok && load.Op == token.MUL {
		return load.X
	}
	return nil
}

// FieldOf returns the field that v is, or is the address of; or nil. That of a generic type is the
// one declared, since each instance has several copies.
func FieldOf(v ssa.Value) *types.Var {
	var owner types.Type
	var index int
	switch v := v.(type) {
	case *ssa.FieldAddr:
		owner, index = Pointee(v.X.Type()), v.Field
	case *ssa.Field:
		owner, index = v.X.Type(), v.Field
	default:
		return nil
	}
	return owner.Underlying().(*types.Struct).Field(index).Origin()
}

// Pointee returns what a pointer type points to, and any other type as it is.
func Pointee(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

// Refers reports whether copies of a value of the type share memory.
func Refers(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Interface, *types.Chan:
		return true
	}
	return false
}

// TypeName returns "path.Name" for a named type or a pointer to one, and otherwise "".
func TypeName(t types.Type) string {
	if named, ok := types.Unalias(Pointee(t)).(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj().Pkg().Path() + "." + named.Obj().Name()
	}
	return ""
}

// Pos returns the position of an instruction, or of the next one that has any.
func Pos(instr ssa.Instruction) token.Pos {
	instrs := instr.Block().Instrs
	for _, next := range instrs[max(slices.Index(instrs, instr), 0):] {
		if next.Pos().IsValid() {
			return next.Pos()
		}
	}
	return instr.Parent().Pos()
}
