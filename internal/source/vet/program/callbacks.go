package program

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"
)

// handedOver returns the functions that foreign code can call through a call's arguments.
func (r *Reach) handedOver(call ssa.CallInstruction) (funcs []*ssa.Function) {
	name := r.Foreign(call)
	// Which calls reach standard output is known only later, so a program's may all call String.
	if name.Logs(call) && (r.Subject != Mains || name.Pkg != "fmt") {
		return nil
	}
	onlyHolds := slices.Contains([]string{"slices", "maps", "cmp", "sync", "sync/atomic", "reflect", "container/list", SimPath}, name.Pkg)
	var handed []types.Type
	for _, arg := range call.Common().Args {
		if _, ok := arg.Type().Underlying().(*types.Signature); ok {
			known := r.funcsOf(arg, false)
			if maker, returned := arg.(*ssa.Call); returned && r.Foreign(maker).Pkg == "" || !returned && known == nil {
				known = r.available(r.funcsOf(arg, true))
			}
			funcs = append(funcs, known...)
		}
		values := Spread(arg)
		if values == nil {
			values = []ssa.Value{arg}
		}
		for _, v := range values {
			if !onlyHolds {
				funcs = append(funcs, r.methodsOffered(v)...)
			}
			if boxed, ok := v.(*ssa.MakeInterface); ok {
				v = boxed.X
			}
			handed = append(handed, v.Type())
			if target := Pointee(v.Type()); target != v.Type() {
				r.noteLent(target)
			}
		}
	}
	// A reflect.Value may hold any type that was put in an interface.
	if name.Is("reflect", "Value.Call*") || name.Is("text/template", "Template.Funcs") {
		for _, t := range r.boxed {
			funcs = append(funcs, r.madeHere(r.funcValues(t))...)
		}
	}
	switch {
	case name.Is("reflect", "Value.Method*"):
		return append(funcs, r.methodsWithin(r.boxed, hook{methods: "*"})...)
	case name.Is("reflect", "TypeAssert"):
		return append(funcs, r.methodsWithin(r.boxed, hook{methods: methodNames(call.Common().Signature().Results().At(0).Type())})...)
	case name.Is("reflect", "Value.Interface"): // as a decoder outside the standard library does, before it asserts an interface
		return append(funcs, r.methodsWithin(r.boxed, hook{methods: r.asserted[r.PackageAt(call.Pos())]})...)
	}
	for _, hook := range hooks {
		if name.Is(hook.pkg, hook.funcs) {
			return append(funcs, r.methodsWithin(handed, hook)...)
		}
	}
	return funcs
}

// methodsOffered returns the methods of a value's interface, in the types that it may hold.
func (r *Reach) methodsOffered(v ssa.Value) (methods []*ssa.Function) {
	iface, ok := v.Type().Underlying().(*types.Interface)
	if !ok {
		return nil
	}
	if call, ok := v.(*ssa.Call); ok && r.Foreign(call).Is("sort", "Reverse") {
		return r.methodsOffered(call.Call.Args[0])
	}
	boxed, known := v.(*ssa.MakeInterface)
	for offered := range iface.Methods() {
		if !known {
			methods = append(methods, r.implementations(iface, offered.Name())...)
		} else if method := r.Method(boxed.X.Type(), offered.Name()); method != nil {
			methods = append(methods, method)
		}
	}
	return methods
}

// A hook is a set of methods that some foreign functions look for in the values that they are handed, although
// no parameter's type asks for them. The names are written as for [Name.Is].
type hook struct {
	pkg, funcs, methods string
	// guess says that an interface value may hold any type that the root puts in an interface. Formatting gets
	// no guess, which would take in every String method that is only for the log.
	guess bool
}

// names reports whether a method is one of the hook's.
func (h hook) names(method string) bool { return Name{Func: method}.Is("", h.methods) }

// hooks is searched in order, and the first that fits a function counts.
var hooks = []hook{
	{"encoding/json", "Unmarshal Decoder.Decode", "UnmarshalJSON* UnmarshalText", true},
	{"encoding/json", "Marshal* Encoder.Encode", "MarshalJSON* MarshalText IsZero", true},
	{"encoding/json/v2", "Unmarshal*", "UnmarshalJSON* UnmarshalText", true},
	{"encoding/json/v2", "Marshal*", "MarshalJSON* MarshalText AppendText IsZero", true},
	{"encoding/xml", "Unmarshal Decoder.Decode*", "UnmarshalXML* UnmarshalText", true},
	{"encoding/xml", "Marshal* Encoder.Encode*", "MarshalXML* MarshalText", true},
	{"encoding/gob", "Decoder.Decode", "GobDecode UnmarshalBinary", true},
	{"encoding/gob", "Encoder.Encode", "GobEncode MarshalBinary", true},
	{"database/sql", "*", "Scan Value", true},
	{"text/template", "Template.Execute*", "*", true},
	{"html/template", "Template.Execute*", "*", true},
	{"errors", "Is As* Unwrap", "Is As Unwrap", true},
	{"io", "Copy*", "WriteTo ReadFrom", true},
	{"io", "WriteString", "WriteString", true},
	{"math/rand", "New", "Uint64", true},
	{"fmt", "Scan* Sscan* Fscan*", "Scan", true},
	{"fmt", "*", "String Error Format GoString", false},
}

// methodsWithin returns a hook's methods in some types, and in all that reflection can get at through them.
func (r *Reach) methodsWithin(holders []types.Type, h hook) (methods []*ssa.Function) {
	Traverse(holders, func(t types.Type) (parts []types.Type) {
		for _, selection := range typeutil.IntuitiveMethodSet(t, &r.ssa.MethodSets) {
			method := selection.Obj()
			if !method.Exported() || r.PackageAt(method.Pos()) == nil || !h.names(method.Name()) {
				continue
			}
			if fn := r.ssa.MethodValue(selection); fn != nil {
				methods = append(methods, fn)
			}
		}
		switch under := t.Underlying().(type) {
		case *types.Struct:
			for field := range under.Fields() {
				if field.Exported() || field.Embedded() {
					parts = append(parts, field.Type())
				}
			}
		case *types.Interface:
			if h.guess {
				parts = r.boxedIn(under)
			}
		case *types.Map:
			parts = append(parts, under.Key(), under.Elem())
		case interface{ Elem() types.Type }:
			parts = append(parts, under.Elem())
		}
		return parts
	})
	return methods
}

func (r *Reach) noteBoxed(t types.Type) {
	if r.isBoxed.At(t) == nil {
		r.isBoxed.Set(t, true)
		r.boxed = append(r.boxed, t)
	}
}

// boxedIn returns the types that the root puts in interfaces, and that an interface can hold. It tests each only once.
func (r *Reach) boxedIn(iface *types.Interface) []types.Type {
	type found struct {
		tested int
		types  []types.Type
	}
	known, _ := r.contents.At(iface).(found)
	for _, concrete := range r.boxed[known.tested:] {
		if types.Implements(concrete, iface) {
			known.types = append(known.types, concrete)
		}
	}
	r.contents.Set(iface, found{len(r.boxed), known.types})
	return known.types
}

// methodNames returns the names of an interface's methods, each after a space. Any other type gives none.
func methodNames(t types.Type) (names string) {
	if iface, ok := t.Underlying().(*types.Interface); ok {
		for method := range iface.Methods() {
			names += " " + method.Name()
		}
	}
	return names
}

// noteLent notes types whose values foreign code may hand back, as [slices.Backward] and [sync.Map] do.
func (r *Reach) noteLent(candidates ...types.Type) {
	for _, t := range candidates {
		_, isFunc := Pointee(t).Underlying().(*types.Signature)
		if t = Pointee(t); (isFunc || types.IsInterface(t)) && !r.isLent(t) {
			r.lent = append(r.lent, t)
		}
	}
}

func (r *Reach) isLent(t types.Type) bool {
	return slices.ContainsFunc(r.lent, func(lent types.Type) bool { return types.Identical(lent.Underlying(), t.Underlying()) })
}

// handedBack returns what a dynamic call may run if its value has been through foreign code, where the call graph loses it.
func (r *Reach) handedBack(call *ssa.CallCommon) (funcs []*ssa.Function) {
	if !call.IsInvoke() {
		if r.isLent(call.Value.Type()) {
			return r.madeHere(r.funcValues(call.Value.Type()))
		}
		return nil
	}
	for _, lent := range r.lent {
		if !types.AssignableTo(lent, call.Value.Type()) {
			continue
		}
		for _, fn := range r.methodsNamed[call.Method.Name()] {
			if types.AssignableTo(fn.Signature.Recv().Type(), lent) && !slices.Contains(funcs, fn) {
				funcs = append(funcs, fn)
			}
		}
	}
	return r.madeHere(funcs)
}

// madeHere keeps the functions that this root's code makes values, or the declaration of a package variable.
func (r *Reach) madeHere(funcs []*ssa.Function) []*ssa.Function {
	declares := func(maker *ssa.Function) bool { return r.Body(maker).startsPackage() }
	return slices.DeleteFunc(funcs, func(fn *ssa.Function) bool {
		return !r.makes(fn) && (r.claimed[fn] || !slices.ContainsFunc(r.makers[fn], declares))
	})
}

// foreignMethods returns the methods that an interface has from the standard library, such as those of color.Color.
// The library may call them wherever such a value is put. String and Error are left to the hooks.
func (p *Program) foreignMethods(iface types.Type) []*types.Func {
	return slices.DeleteFunc(slices.Collect(iface.Underlying().(*types.Interface).Methods()), func(method *types.Func) bool {
		return p.PackageAt(method.Pos()) != nil || slices.Contains([]string{"", "fmt", SimPath}, NameOf(method).Pkg)
	})
}

// leftWith returns the functions that a store leaves in a foreign struct, such as a sync.Pool, for its package to call.
func (r *Reach) leftWith(store *ssa.Store) []*ssa.Function {
	field := FieldOf(store.Addr)
	if field == nil || r.PackageAt(field.Pos()) != nil || field.Pkg().Path() == SimPath {
		return nil
	}
	return r.available(r.funcsOf(store.Val, true))
}
