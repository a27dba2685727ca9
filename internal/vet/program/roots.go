package program

import (
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// Root is one way into a simulation: a scenario, or a type with the constructors that no scenario uses.
type Root struct {
	Scenario      bool
	Name          string // of a scenario, if it is a constant
	PerFloatClass bool
	Pos           token.Pos // where the user's code names it

	types  []types.Type
	starts []*ssa.Function
}

// Simulations returns what each root reaches.
func (p *Program) Simulations() []*Reach {
	if p.types[SimPath] == nil || p.types[SimPath].Scope().Lookup("Simulation") == nil {
		return nil
	}
	// The first pass tells the values that a simulation makes, which are that simulation's alone,
	// from those that the code around it may hand to any.
	var roots []Root
	var reaches []*Reach
	live := p.live()
	hosts := maps.Clone(live)
	add := func(more []Root) {
		for _, root := range more {
			reach := p.reach(root, live)
			roots, reaches = append(roots, root), append(reaches, reach)
			for _, edge := range reach.Walk(reach.Entries(), Runs) {
				delete(hosts, edge.To.Func)
			}
		}
	}
	add(p.scenarios())
	add(p.simulationTypes(reaches))
	for i, root := range roots {
		reaches[i] = p.reach(root, hosts)
		reaches[i].indexUses()
	}
	return reaches
}

// simulationTypes returns a root for each type of the named packages that the scenarios don't cover.
func (p *Program) simulationTypes(scenarios []*Reach) (roots []Root) {
	contract := p.types[SimPath].Scope().Lookup("Simulation").Type().Underlying().(*types.Interface)
	for _, pkg := range p.Packages {
		for _, t := range p.candidates(pkg) {
			if !types.Implements(t, contract) {
				continue
			}
			users := slices.DeleteFunc(slices.Clone(scenarios), func(r *Reach) bool { return !r.simulates(t) })
			root := Root{
				types: []types.Type{t}, Pos: types.Unalias(Pointee(t)).(*types.Named).Obj().Pos(),
				PerFloatClass: len(users) > 0 && !slices.ContainsFunc(users, func(r *Reach) bool { return !r.PerFloatClass }),
			}
			for _, member := range members(pkg) {
				fn, ok := member.(*ssa.Function)
				if ok && p.constructs(fn, t) && !slices.ContainsFunc(users, func(r *Reach) bool { return r.has[p.Body(fn)] }) {
					root.starts = append(root.starts, fn)
				}
			}
			if len(users) == 0 || len(root.starts) > 0 {
				roots = append(roots, root)
			}
		}
	}
	return roots
}

// candidates returns pointers to the types that a named package declares or instantiates.
func (p *Program) candidates(pkg *Package) (pointers []types.Type) {
	if pkg.DepOnly {
		return nil
	}
	add := func(t types.Type) {
		if named, ok := t.(*types.Named); ok && named.Obj().Pkg() == pkg.ssa.Pkg && p.Method(types.NewPointer(t), "Step") != nil &&
			!slices.ContainsFunc(pointers, func(known types.Type) bool { return types.Identical(Pointee(known), t) }) {
			pointers = append(pointers, types.NewPointer(t))
		}
	}
	for _, member := range members(pkg) {
		if _, ok := member.(*ssa.Type); ok {
			add(member.Type())
		}
	}
	for _, fn := range p.functions {
		if receiver := fn.Signature.Recv(); receiver != nil && fn.Object() != nil && fn.Object().Name() == "Step" {
			add(types.Unalias(Pointee(receiver.Type())))
		}
	}
	return pointers
}

func (p *Program) constructs(fn *ssa.Function, t types.Type) bool {
	if fn.TypeParams().Len() > 0 || fn.Signature.Results().Len() == 0 {
		return false
	}
	result := fn.Signature.Results().At(0).Type()
	return types.Identical(Pointee(result), Pointee(t)) ||
		isContract(result) && slices.ContainsFunc(p.Body(fn).Instrs, func(instr ssa.Instruction) bool {
			boxed, ok := instr.(*ssa.MakeInterface)
			return ok && types.Identical(Pointee(boxed.X.Type()), Pointee(t))
		})
}

func isContract(t types.Type) bool { return TypeName(t) == SimPath+".Simulation" }

// A literal is a sim.Scenario under construction.
type literal struct {
	fields map[string]ssa.Value
	at     ssa.Instruction
}

// scenarios returns a root for each scenario that the named packages build. One that has a
// Scenarios function also answers for those of its dependencies.
func (p *Program) scenarios() (roots []Root) {
	gatherer := token.NoPos
	for _, pkg := range p.Packages {
		if fn := pkg.ssa.Func("Scenarios"); fn != nil && !pkg.DepOnly {
			gatherer = fn.Pos()
		}
	}
	for _, built := range p.literals() {
		root := Root{Scenario: true, Pos: Pos(built.at)}
		pkg := p.PackageAt(root.Pos)
		if pkg == nil || pkg.DepOnly && !gatherer.IsValid() || built.fields["New"] == nil {
			continue
		}
		if !pkg.Own() {
			root.Pos = gatherer
		}
		if name, ok := built.fields["Name"].(*ssa.Const); ok {
			root.Name = constant.StringVal(name.Value)
		}
		if class, ok := built.fields["PerFloatClass"].(*ssa.Const); ok {
			root.PerFloatClass = constant.BoolVal(class.Value)
		}
		for _, name := range []string{"New", "Input"} {
			if value := built.fields[name]; value != nil {
				root.starts = append(root.starts, p.funcsOf(value, true)...)
			}
		}
		if len(root.starts) > 0 {
			roots = append(roots, root)
		}
	}
	return roots
}

// literals finds the scenarios that are filled in field by field. One that a helper returns counts
// once for each call, with that call's arguments and the fields that the caller goes on to set.
func (p *Program) literals() (literals []literal) {
	byAddress := map[ssa.Value]literal{}
	var order []ssa.Value
	for _, fn := range p.functions {
		for _, instr := range p.Body(fn).Instrs {
			store, _ := instr.(*ssa.Store)
			if store == nil {
				continue
			}
			if field, ok := store.Addr.(*ssa.FieldAddr); ok && TypeName(field.X.Type()) == SimPath+".Scenario" {
				address := copiedTo(field.X)
				if byAddress[address].at == nil {
					byAddress[address], order = literal{map[string]ssa.Value{}, store}, append(order, address)
				}
				byAddress[address].fields[FieldOf(field).Name()] = store.Val
			}
		}
	}
	for _, address := range order {
		built := byAddress[address]
		helper := built.at.Parent()
		if results := helper.Signature.Results(); len(p.static[helper]) == 0 || results.Len() != 1 ||
			len(helper.Params) == 0 && TypeName(results.At(0).Type()) == "" {
			literals = append(literals, built)
			continue
		}
		for _, call := range p.static[helper] {
			called := literal{map[string]ssa.Value{}, call}
			for name, value := range built.fields {
				if i := slices.IndexFunc(helper.Params, func(param *ssa.Parameter) bool { return param == value }); i >= 0 {
					value = call.Common().Args[i]
				}
				called.fields[name] = value
			}
			if result := call.Value(); result != nil {
				for name, value := range byAddress[storedAt(result)].fields {
					called.fields[name] = value
				}
			}
			literals = append(literals, called)
		}
	}
	return literals
}

// copiedTo returns the variable that a composite literal at address initialises, or else address.
func copiedTo(address ssa.Value) ssa.Value {
	if temporary, ok := address.(*ssa.Alloc); ok && temporary.Comment == "complit" {
		for _, use := range *temporary.Referrers() {
			if load, ok := use.(*ssa.UnOp); ok && storedAt(load) != nil {
				return storedAt(load)
			}
		}
	}
	return address
}

func storedAt(v ssa.Value) ssa.Value {
	for _, use := range *v.Referrers() {
		if store, ok := use.(*ssa.Store); ok && store.Val == v {
			return store.Addr
		}
	}
	return nil
}

// funcsOf returns the functions that a func value may be. Where it can't tell and may guess, it
// returns every func value of that type.
func (p *Program) funcsOf(v ssa.Value, guess bool) (funcs []*ssa.Function) {
	switch v := v.(type) {
	case *ssa.Const:
		return nil
	case *ssa.Function:
		return []*ssa.Function{v}
	case *ssa.MakeClosure:
		return p.funcsOf(v.Fn, guess)
	case *ssa.ChangeType:
		return p.funcsOf(v.X, guess)
	case *ssa.Call:
		if callee := v.Call.StaticCallee(); callee != nil && callee != v.Parent() {
			for _, result := range Results(callee) {
				if _, relayed := result.(*ssa.Call); !relayed && types.Identical(result.Type(), v.Type()) {
					funcs = append(funcs, p.funcsOf(result, guess)...)
				}
			}
		}
	}
	if funcs != nil || !guess {
		return funcs
	}
	for _, fn := range p.functions {
		if fn.Signature.Recv() == nil && p.makers[fn] != nil && types.Identical(fn.Signature, v.Type().Underlying()) {
			funcs = append(funcs, fn)
		}
	}
	return funcs
}

// Results returns every value that fn returns.
func Results(fn *ssa.Function) (values []ssa.Value) {
	for _, block := range fn.Blocks {
		if exit, ok := block.Instrs[len(block.Instrs)-1].(*ssa.Return); ok {
			values = append(values, exit.Results...)
		}
	}
	return values
}
