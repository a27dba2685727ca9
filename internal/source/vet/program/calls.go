package program

import (
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// A site is one end of a call: an instruction, or all the calls of a function value or of an interface's method.
type site struct {
	effect  *cell
	args    []*cell // the receiver first
	results *cell
}

// A method names the part of an interface's contents that stands for the calls of that method.
type method struct {
	pkg       *types.Package
	name      string
	signature types.Type
}

// A binding is a method of a type, in the contents of some interfaces.
type binding struct {
	contents *cell
	method
	receiver types.Type
}

func (f *flow) call(instr ssa.CallInstruction, effect *cell) {
	common := instr.Common()
	signature := common.Signature()
	at := site{effect: effect, results: f.cell(signature.Results(), true)}
	for _, arg := range common.Args {
		at.args = append(at.args, f.value(arg))
	}
	if v := instr.Value(); v != nil && signature.Results().Len() == 1 {
		f.copy(f.value(v), f.part(at.results, 0, v.Type()))
	} else if v != nil {
		f.copy(f.value(v), at.results)
	}
	if builtin, ok := common.Value.(*ssa.Builtin); ok {
		f.builtin(builtin.Name(), at)
		if builtin.Name() == "Slice" { // of package unsafe, which may run on into the next fields
			f.reinterpret(effect, f.value(around(common.Args[0])), 1)
		}
		return
	}
	if fn := common.StaticCallee(); fn != nil {
		f.link(at, fn, instr)
		return
	}
	chosen := f.value(common.Value)
	effect.dependOn(chosen)
	all := f.pointee(chosen)
	f.called = append(f.called, all)
	if common.IsInvoke() {
		all = f.invoke(chosen, common.Method)
	}
	f.forward(at, f.siteIn(all, signature))
}

// siteIn returns the site that all the calls of some function values, or of a method, go through.
func (f *flow) siteIn(all *cell, signature *types.Signature) site {
	at := site{effect: f.part(all, calls, nil), results: f.part(all, results, signature.Results())}
	for i := range signature.Params().Len() {
		at.args = append(at.args, f.part(all, i, signature.Params().At(i).Type()))
	}
	return at
}

// invoke returns the cell for the calls of an interface's method.
func (f *flow) invoke(iface *cell, fn *types.Func) *cell {
	key := method{name: fn.Name(), signature: f.typeKey(fn.Type())}
	if !fn.Exported() {
		key.pkg = fn.Pkg()
	}
	f.invoked = append(f.invoked, f.pointee(iface))
	return f.part(f.pointee(iface), key, nil)
}

// bind makes a function one of those that some dynamic calls run.
func (f *flow) bind(all *cell, fn *ssa.Function, receiver *cell) {
	all.current().known = true
	at := f.siteIn(all, fn.Signature)
	if receiver != nil {
		at.args = slices.Insert(at.args, 0, receiver)
	}
	f.link(at, fn, nil)
}

// lookupsPerStep is about how many looks at a method set take as long as making a cell.
const lookupsPerStep = 8

// bindMethods binds the methods that are called to the types that their interfaces hold, and reports whether any is new.
func (f *flow) bindMethods() (anyNew bool) {
	f.passReceivers()
	f.poolLent()
	distinct := map[*cell]bool{}
	for _, contents := range f.invoked {
		distinct[contents.current()] = true
	}
	f.invoked = slices.Collect(maps.Keys(distinct))
	for contents := range distinct {
		methods, receivers := partsOf[method](contents), partsOf[types.Type](contents)
		f.countSteps(len(methods) * len(receivers) / lookupsPerStep)
		for _, t := range receivers {
			for _, m := range methods {
				selection := f.ssa.MethodSets.MethodSet(t).Lookup(m.pkg, m.name)
				if selection == nil || f.bound[binding{contents, m, t}] || !types.Identical(selection.Type(), m.signature) {
					continue
				}
				f.bound[binding{contents, m, t}], anyNew = true, true
				f.bind(f.part(contents, m, nil), f.ssa.MethodValue(selection), f.part(contents, t, t))
			}
		}
	}
	return anyNew
}

// poolLent has each interface that foreign code can get at, as in a list, call the methods of all that any of them holds.
func (f *flow) poolLent() {
	pool := f.pool
	f.invoked = append(f.invoked, pool)
	for contents := range f.allHeld(f.lent) {
		for _, m := range partsOf[method](contents) {
			if !f.bound[binding{contents, m, nil}] {
				f.bound[binding{contents, m, nil}] = true
				signature := m.signature.(*types.Signature)
				f.forward(f.siteIn(f.part(contents, m, nil), signature), f.siteIn(f.part(pool, m, nil), signature))
			}
		}
		for _, t := range partsOf[types.Type](contents) {
			if !f.bound[binding{contents, method{}, t}] {
				f.bound[binding{contents, method{}, t}] = true
				f.copy(f.part(pool, t, t), f.part(contents, t, t))
			}
		}
	}
}

// allHeld returns some cells with all of their extent [held].
func (f *flow) allHeld(starts []*cell) map[*cell]bool {
	return Traverse(starts, func(c *cell) []*cell { return slices.Collect(maps.Values(f.within(c.current(), held))) })
}

// partsOf returns the keys of a cell's parts that are of one kind.
func partsOf[Key any](c *cell) (found []Key) {
	for key := range c.current().parts {
		if wanted, ok := key.(Key); ok {
			found = append(found, wanted)
		}
	}
	return found
}

// forward has the calls at one site go through another.
func (f *flow) forward(from, to site) {
	to.effect.dependOn(from.effect)
	for i, arg := range from.args {
		f.copy(to.args[i], arg, from.effect)
	}
	f.copy(from.results, to.results, from.effect)
}

// link connects a site with a function that it runs. The instruction is nil for a dynamic call.
func (f *flow) link(at site, fn *ssa.Function, instr ssa.CallInstruction) {
	var name Name
	if object, ok := fn.Object().(*types.Func); ok {
		name = NameOf(object)
	}
	if fn.Blocks == nil || callsC(fn) || name.Pkg == rewindPath {
		f.foreign(at, fn, name, instr)
		return
	}
	to, used := f.callee(fn), f.cell(nil, at.effect.local)
	to.runs.inputs = append(to.runs.inputs, input{from: at.effect, call: used})
	for i, param := range fn.Params {
		f.assign(f.value(param), input{from: at.args[i], call: used})
	}
	f.assign(at.results, input{from: to.results, returned: true}, used)
}

func callsC(fn *ssa.Function) bool {
	return strings.HasPrefix(fn.Name(), "_Cfunc_") || strings.HasPrefix(fn.Name(), "_C2func_")
}

func isCalledByC(fn *ssa.Function) bool { return strings.HasPrefix(fn.Name(), "_cgoexp_") }

func (f *flow) builtin(name string, at site) {
	args, effect := at.args, at.effect
	result := f.cell(nil, true)
	if out := at.results.t.(*types.Tuple); out.Len() > 0 {
		result = f.part(at.results, 0, out.At(0).Type())
	}
	isSlice := func(c *cell) bool {
		_, ok := c.t.Underlying().(*types.Slice)
		return ok
	}
	switch name {
	case "append", "copy":
		effect.dependOn(args...)
		result.dependOn(effect)
		if name == "append" {
			f.copy(result, args[0])
		}
		if to := f.element(args[0]); isSlice(args[1]) {
			f.copy(to, f.element(args[1]), effect)
		} else {
			to.dependOn(effect)
		}
	case "delete", "clear", "close":
		f.change(args[0], effect)
		f.reads(effect, compared, args[1:]...)
		if isSlice(args[0]) {
			f.writes(effect, compared, f.element(args[0]))
		}
	case "ssa:wrapnilchk":
		f.copy(result, args[0])
	case "len", "cap":
		result.dependOn(args[0])
		if Refers(args[0].t) && !isSlice(args[0]) {
			result.dependOn(f.pointee(args[0]))
		}
	case "min", "max", "real", "imag", "complex", "print", "println":
		result.dependOn(args...)
	default: // recover, and those of package unsafe
		f.shares(effect, anything, slices.Concat(args, []*cell{at.results})...)
		for _, c := range slices.Concat(args, []*cell{result}) {
			if c.t != nil && points(c.t) {
				f.pointee(c)
			}
		}
	}
}
