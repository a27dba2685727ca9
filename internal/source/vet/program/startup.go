package program

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// initialisers returns the code that gives a package variable its first value.
func (p *Program) initialisers(global *ssa.Global) []*Body {
	start := global.Pkg.Func("init")
	if start == nil || start.Blocks == nil {
		return nil
	}
	if p.bodies[global] == nil {
		stores := slices.DeleteFunc(slices.Clone(p.Body(start).Instrs), func(instr ssa.Instruction) bool {
			store, ok := instr.(*ssa.Store)
			return !ok || Outermost(store.Addr) != global
		})
		p.bodies[global] = &Body{start, global, p.joinedTo(start, stores...), global.Pos()}
	}
	return append([]*Body{p.bodies[global]}, p.fillers[global]...)
}

// joinedTo picks the instructions of a function that are joined to some others by the values that they share.
func (p *Program) joinedTo(fn *ssa.Function, instrs ...ssa.Instruction) []ssa.Instruction {
	joined := Traverse(instrs, func(instr ssa.Instruction) []ssa.Instruction {
		neighbours := operandsOf[ssa.Instruction](instr)
		if value, ok := instr.(ssa.Value); ok {
			neighbours = append(neighbours, *value.Referrers()...)
		}
		return neighbours
	})
	return slices.DeleteFunc(slices.Clone(p.Body(fn).Instrs), func(instr ssa.Instruction) bool { return !joined[instr] })
}

// indexFillers notes for each variable the init functions and the declarations of a package that may change it.
// An init function of the user's may change all the variables of its package, since it can get at them in many ways.
func (p *Program) indexFillers(pkg *Package) {
	start := pkg.ssa.Func("init")
	for _, call := range Code[*ssa.Call]([]*Body{p.Body(start)}) {
		var filler *Body
		written := p.mayChange(call)
		if callee := call.Call.StaticCallee(); callee != nil && strings.HasPrefix(callee.Name(), "init#") {
			filler = p.Body(callee)
			for _, member := range members(pkg) {
				if global, ok := member.(*ssa.Global); ok && pkg.Own() {
					written = append(written, global)
				}
			}
		} else if len(written) > 0 {
			filler = &Body{start, written[0], p.joinedTo(start, call), call.Pos()}
		}
		for _, global := range written {
			p.fillers[global] = append(p.fillers[global], filler)
		}
	}
}

// mayChange returns the variables that an instruction of a package's initialisation may change, other than by starting
// another package. It follows static calls, and counts a variable whose memory is handed to a call, or returned as a pointer.
func (p *Program) mayChange(first ssa.Instruction) (written []*ssa.Global) {
	note := func(v ssa.Value) {
		if global, ok := Outermost(v).(*ssa.Global); ok && p.PackageAt(global.Pos()) != nil && !slices.Contains(written, global) {
			written = append(written, global)
		}
	}
	follow := func(instrs ...ssa.Instruction) (callees []*ssa.Function) {
		for _, instr := range instrs {
			switch instr := instr.(type) {
			case *ssa.Store:
				note(instr.Addr)
			case *ssa.MapUpdate:
				note(instr.Map)
			case *ssa.Return:
				for _, result := range instr.Results {
					if Pointee(result.Type()) != result.Type() {
						note(result)
					}
				}
			case ssa.CallInstruction:
				if callee := instr.Common().StaticCallee(); callee != nil {
					callees = append(callees, callee)
				}
				builtin, isBuiltin := instr.Common().Value.(*ssa.Builtin)
				for i, arg := range Args(instr) {
					if Refers(arg.Type()) && (!isBuiltin || builtin.Name() == "copy" && i == 0) {
						note(arg)
					}
				}
			}
		}
		return callees
	}
	Traverse(follow(first), func(fn *ssa.Function) []*ssa.Function {
		if p.Body(fn).startsPackage() {
			return nil
		}
		return append(follow(p.Body(fn).Instrs...), fn.AnonFuncs...)
	})
	return written
}

// StartupWrites returns the variables of other packages that a package may change while it is initialised, as when
// it adds itself to a registry.
func (p *Program) StartupWrites(pkg *Package) []string {
	written := map[string]bool{}
	for _, instr := range p.Body(pkg.ssa.Func("init")).Instrs {
		for _, global := range p.mayChange(instr) {
			if global.Pkg != pkg.ssa {
				written[global.String()] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(written))
}

// StartupOrder returns the import paths in the order in which Go initialises them: each time, the first by name
// whose imports are all done.
func StartupOrder(imports map[string][]string) (order []string) {
	waiting := slices.Sorted(maps.Keys(imports))
	isWaiting := func(path string) bool {
		_, found := slices.BinarySearch(waiting, path)
		return found
	}
	for len(waiting) > 0 {
		// Tests can make a circle, which any choice may break.
		next := max(0, slices.IndexFunc(waiting, func(path string) bool { return !slices.ContainsFunc(imports[path], isWaiting) }))
		order = append(order, waiting[next])
		waiting = slices.Delete(waiting, next, next+1)
	}
	return order
}
