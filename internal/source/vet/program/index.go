package program

import (
	"cmp"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/callgraph/vta"
	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"
)

// index is what holds for the whole program, whichever simulation is asked about.
type index struct {
	functions []*ssa.Function                         // those that have code, in a fixed order
	possible  map[ssa.CallInstruction][]*ssa.Function // the targets of each dynamic call
	makers    map[*ssa.Function][]*ssa.Function       // who makes each one a value, or its receiver an interface
	static    map[*ssa.Function][]ssa.CallInstruction
	bindings  map[*ssa.FreeVar][]ssa.Value
	bodies    map[ssa.Value]*Body
	fillers   map[*ssa.Global][]*Body // what may change each variable at start-up, beside its declaration

	methodsNamed map[string][]*ssa.Function
	valuesOfType typeutil.Map // the functions that are made values, by their signature

	// Each scenario answers for its own New. Code that wraps any scenario does not answer for all.
	claimed map[*ssa.Function]bool
}

func (p *Program) buildIndex() {
	p.index = index{
		possible: map[ssa.CallInstruction][]*ssa.Function{}, makers: map[*ssa.Function][]*ssa.Function{},
		static: map[*ssa.Function][]ssa.CallInstruction{}, bindings: map[*ssa.FreeVar][]ssa.Value{},
		bodies: map[ssa.Value]*Body{}, claimed: map[*ssa.Function]bool{}, methodsNamed: map[string][]*ssa.Function{},
		fillers: map[*ssa.Global][]*Body{},
	}
	all := map[*ssa.Function]bool{}
	add := func(fn *ssa.Function) {
		if generic := fn.TypeParams().Len() > len(fn.TypeArgs()); !all[fn] && !generic {
			all[fn] = true
			if fn.Blocks != nil {
				p.functions = append(p.functions, fn)
			}
		}
	}
	for _, pkg := range p.Packages {
		p.indexFillers(pkg)
		for _, member := range members(pkg) {
			switch member := member.(type) {
			case *ssa.Function:
				add(member)
			case *ssa.Type:
				for _, method := range p.methods(types.NewPointer(member.Type())) {
					add(method)
				}
			}
		}
	}
	for i := 0; i < len(p.functions); i++ {
		fn := p.functions[i]
		if fn.Signature.Recv() != nil && fn.Object() != nil {
			p.methodsNamed[fn.Object().Name()] = append(p.methodsNamed[fn.Object().Name()], fn)
		}
		for _, instr := range p.Body(fn).Instrs {
			for _, made := range p.made(instr) {
				if makers := p.makers[made]; len(makers) == 0 || makers[len(makers)-1] != fn {
					p.makers[made] = append(makers, fn)
				}
				add(made)
			}
			switch instr := instr.(type) {
			case ssa.CallInstruction:
				if callee := instr.Common().StaticCallee(); callee != nil {
					p.static[callee] = append(p.static[callee], instr)
					add(callee)
				}
			case *ssa.MakeClosure:
				for i, free := range instr.Fn.(*ssa.Function).FreeVars {
					p.bindings[free] = append(p.bindings[free], instr.Bindings[i])
				}
			}
		}
	}

	for _, fn := range p.functions {
		if fn.Signature.Recv() == nil && p.makers[fn] != nil {
			p.valuesOfType.Set(fn.Signature, append(p.funcValues(fn.Signature), fn))
		}
	}
	for _, node := range vta.CallGraph(all, nil).Nodes {
		for _, edge := range node.Out {
			if edge.Site.Common().StaticCallee() == nil {
				p.possible[edge.Site] = append(p.possible[edge.Site], edge.Callee.Func)
			}
		}
	}
	for _, targets := range p.possible {
		slices.SortFunc(targets, func(a, b *ssa.Function) int { return cmp.Compare(a.String(), b.String()) })
	}
}

// live returns the user's functions, and those of dependencies that they or an init name.
func (p *Program) live() map[*ssa.Function]bool {
	var starts []*ssa.Function
	for _, fn := range p.functions {
		if p.isEntry(fn) {
			starts = append(starts, fn)
		}
	}
	return Traverse(starts, func(fn *ssa.Function) (named []*ssa.Function) {
		for _, instr := range p.Body(fn).Instrs {
			named = append(named, operandsOf[*ssa.Function](instr)...)
		}
		return named
	})
}

// isEntry reports whether a function may run although no loaded code calls it.
func (p *Program) isEntry(fn *ssa.Function) bool {
	pkg := p.PackageAt(fn.Pos())
	return pkg != nil && pkg.Own() && fn.Syntax() != nil || fn.Synthetic == "package initializer"
}

func members(pkg *Package) []ssa.Member {
	return slices.SortedFunc(maps.Values(pkg.ssa.Members), func(a, b ssa.Member) int { return cmp.Compare(a.Name(), b.Name()) })
}

// made returns the functions that instr lets a dynamic call reach.
func (p *Program) made(instr ssa.Instruction) (made []*ssa.Function) {
	if boxed, ok := instr.(*ssa.MakeInterface); ok {
		made = p.methods(boxed.X.Type())
	}
	call, _ := instr.(ssa.CallInstruction)
	for _, operand := range instr.Operands(nil) {
		if fn, ok := (*operand).(*ssa.Function); ok && (call == nil || operand != &call.Common().Value) {
			made = append(made, fn)
		}
	}
	return made
}

// methods returns the methods of a concrete type, and none for any other.
func (p *Program) methods(t types.Type) (methods []*ssa.Function) {
	for selection := range p.ssa.MethodSets.MethodSet(t).Methods() {
		if method := p.ssa.MethodValue(selection); method != nil {
			methods = append(methods, method)
		}
	}
	return methods
}

// Method returns a concrete type's exported method, or nil.
func (p *Program) Method(t types.Type, name string) *ssa.Function {
	if selection := p.ssa.MethodSets.MethodSet(t).Lookup(nil, name); selection != nil {
		return p.ssa.MethodValue(selection)
	}
	return nil
}
