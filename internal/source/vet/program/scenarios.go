package program

import (
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/samebits/samebits/floatprobe"
)

// A literal is a sim.Scenario under construction.
type literal struct {
	fields map[string]ssa.Value
	at     ssa.Instruction
	copied bool // it changes another scenario, whose fields are not known
}

// constructor returns the literal's New or NewWith, or nil.
func (l literal) constructor() ssa.Value {
	if _, isNil := l.fields["NewWith"].(*ssa.Const); isNil || l.fields["NewWith"] == nil {
		return l.fields["New"]
	}
	return l.fields["NewWith"]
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
	for _, fn := range p.peerCode() {
		p.claimed[fn] = true
	}
	literals := p.literals()
	for _, built := range literals {
		for _, fn := range p.funcsOf(built.constructor(), false) {
			p.claimed[fn] = true
		}
	}
	// A profile that is set apart from a literal may be that of any scenario.
	setApart := slices.ContainsFunc(literals, func(built literal) bool { return built.constructor() == nil && built.fields["Profile"] != nil })
	for _, built := range literals {
		root := Root{Scenario: true, Pos: Pos(built.at), InheritsName: built.copied && built.fields["Name"] == nil}
		if profile, isConstant := built.fields["Profile"].(*ssa.Const); isConstant && !setApart {
			root.Profile = new(floatprobe.Profile(profile.Uint64()))
		} else if built.fields["Profile"] == nil && !setApart && !built.copied {
			root.Profile = new(floatprobe.Native)
		}
		pkg := p.PackageAt(root.Pos)
		if pkg == nil || pkg.DepOnly && !gatherer.IsValid() || built.constructor() == nil {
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
		if input := built.fields["Input"]; input != nil {
			root.script = p.funcsOf(input, true)
		}
		root.starts = slices.Concat(p.funcsOf(built.constructor(), true), root.script)
		if len(root.starts) > 0 {
			roots = append(roots, root)
		}
	}
	return roots
}

// peerCode returns each function that is a sim.Peer's. They set up, draw and read replays, so they are no roots.
func (p *Program) peerCode() (funcs []*ssa.Function) {
	for _, store := range p.fieldStores(SimPath + ".Peer") {
		if _, isFunc := store.Val.Type().Underlying().(*types.Signature); isFunc {
			funcs = append(funcs, p.funcsOf(store.Val, false)...)
		}
	}
	return funcs
}

// fieldStores returns every store to a field of the named struct type.
func (p *Program) fieldStores(typeName string) (stores []*ssa.Store) {
	for _, fn := range p.functions {
		for _, instr := range p.Body(fn).Instrs {
			if store, ok := instr.(*ssa.Store); ok && FieldOf(store.Addr) != nil && TypeName(Outer(store.Addr).Type()) == typeName {
				stores = append(stores, store)
			}
		}
	}
	return stores
}

// literals finds the scenarios that are filled in field by field. One that a helper returns counts
// once for each call, with that call's arguments and the fields that the caller goes on to set.
func (p *Program) literals() (literals []literal) {
	filled, byAddress := p.fillings()
	var found []*literal
	for _, built := range filled {
		helper := built.at.Parent()
		if results := helper.Signature.Results(); len(p.static[helper]) == 0 || results.Len() != 1 ||
			len(helper.Params) == 0 && TypeName(results.At(0).Type()) == "" {
			found = append(found, built)
			continue
		}
		for _, call := range p.static[helper] {
			called := &literal{map[string]ssa.Value{}, call, built.copied}
			for name, value := range built.fields {
				if i := slices.IndexFunc(helper.Params, func(param *ssa.Parameter) bool { return param == value }); i >= 0 {
					value = call.Common().Args[i]
				}
				called.fields[name] = value
			}
			if result := call.Value(); result != nil && byAddress[storedAt(result)] != nil {
				rest := byAddress[storedAt(result)]
				maps.Copy(called.fields, rest.fields)
				rest.copied = false // The call stands for it, with all its fields.
			}
			found = append(found, called)
		}
	}
	for _, built := range found {
		literals = append(literals, *built)
	}
	return literals
}

// fillings groups the stores to the fields of scenarios, and also returns the last group at each address. A variable
// that gets a second name, constructor or profile may have been used in between, so it counts as one more scenario.
func (p *Program) fillings() (all []*literal, last map[ssa.Value]*literal) {
	last = map[ssa.Value]*literal{}
	stored := map[*literal][]string{}
	for _, store := range p.fieldStores(SimPath + ".Scenario") {
		address, field := copiedTo(Outer(store.Addr)), FieldOf(store.Addr).Name()
		switch before := last[address]; {
		case before == nil:
			last[address] = &literal{map[string]ssa.Value{}, store, !startsEmpty(Outer(store.Addr))}
			all = append(all, last[address])
		case slices.Contains(stored[before], field) && slices.Contains([]string{"Name", "New", "NewWith", "Profile"}, field):
			last[address] = &literal{maps.Clone(before.fields), store, before.copied}
			all = append(all, last[address])
		}
		built := last[address]
		built.fields[field], stored[built] = store.Val, append(stored[built], field)
	}
	return all, last
}

// startsEmpty reports whether an address is that of a composite literal, or of a variable that is never assigned whole.
func startsEmpty(address ssa.Value) bool {
	if element, ok := address.(*ssa.IndexAddr); ok {
		array, ok := element.X.(*ssa.Alloc)
		return ok && array.Comment == "slicelit"
	}
	variable, ok := address.(*ssa.Alloc)
	return ok && !slices.ContainsFunc(*variable.Referrers(), func(use ssa.Instruction) bool {
		store, ok := use.(*ssa.Store)
		return ok && store.Addr == variable
	})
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
	incomplete := false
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
				switch _, relayed := result.(*ssa.Call); {
				case !types.Identical(result.Type(), v.Type()):
				case relayed:
					incomplete = true
				default:
					funcs = append(funcs, p.funcsOf(result, guess)...)
				}
			}
		}
	}
	if funcs != nil && !incomplete || !guess {
		return funcs
	}
	isNoGuess := func(fn *ssa.Function) bool { return p.claimed[fn] || slices.Contains(funcs, fn) }
	return append(funcs, slices.DeleteFunc(p.funcValues(v.Type()), isNoGuess)...)
}

// funcValues returns the functions with code that a value of some type may be.
func (p *Program) funcValues(t types.Type) []*ssa.Function {
	funcs, _ := p.valuesOfType.At(t.Underlying()).([]*ssa.Function)
	return slices.Clone(funcs)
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
