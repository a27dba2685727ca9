package program

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// A flow is the graph of what each value and each piece of memory is computed from, by data or by control. It holds all
// of the user's functions and all that they can call, whether a root reaches them or not: drawing, a loader or an input
// handler may carry a value from one part of a simulation to another.
type flow struct {
	cells
	values  map[ssa.Value]*cell
	effects map[ssa.Instruction]*cell // whether and how each instruction acts
	callees map[*ssa.Function]*callee
	hidden  map[string]*cell // what foreign code keeps to itself, such as files
	rewinds []*cell          // the effects of the calls of package rewind

	callbacks map[ssa.CallInstruction][]*ssa.Function
	unread    []*ssa.Function
	called    []*cell                // the targets of the functions and interfaces that the code calls
	invoked   []*cell                // the targets of the interfaces whose methods it or foreign code calls
	lent      []*cell                // what foreign code may have put any interface's value in
	holdings  []*cell                // those of lent that it does not look into
	searched  []*cell                // in which foreign code looks for values that have certain methods
	found     map[types.Type][]*cell // the receivers of those methods, by the type of the value
	received  map[[2]*cell]bool      // the values that those receivers have been given
	bound     map[binding]bool
	later     []func() // what must wait until all merges are done
}

// A callee is the cells by which a function meets its callers, other than its parameters.
type callee struct{ runs, results *cell }

// buildFlow returns nil if that takes more than [MaxFlowSteps].
func (p *Program) buildFlow(reaches []*Reach) (f *flow) {
	defer func() {
		switch cause := recover(); cause.(type) {
		case nil:
			f.building = false
		case tooManySteps:
			f = nil
		default:
			panic(cause)
		}
	}()
	f = &flow{
		cells:  cells{Program: p, building: true, structs: map[types.Type]*cell{}, passed: map[types.Type]bool{}, summaries: map[summaryKey]*cell{}},
		values: map[ssa.Value]*cell{}, effects: map[ssa.Instruction]*cell{}, callees: map[*ssa.Function]*callee{},
		hidden: map[string]*cell{}, callbacks: map[ssa.CallInstruction][]*ssa.Function{},
		bound: map[binding]bool{}, found: map[types.Type][]*cell{}, received: map[[2]*cell]bool{},
	}
	f.pool, f.behind = f.cell(nil, false), map[types.Type][]*cell{}
	for _, fn := range p.functions {
		named := p.outside.names(fn.Object())
		if named || p.isEntry(fn) && p.Subject != Mains || p.outside.edited[p.PackageAt(fn.Pos())] {
			f.callee(fn)
		}
		for _, param := range fn.Params {
			if t := Pointee(param.Type()); named && t != param.Type() {
				f.passed[f.typeKey(t)] = true
			}
		}
	}
	for _, fn := range p.functions {
		if isCalledByC(fn) {
			f.handOver(f.state(nativeState), fn)
		}
	}
	f.shareNativeVariables()
	given := p.givenSimulations()
	for _, r := range reaches {
		for _, edge := range r.Walk(r.Entries(), p.staysOutOfRewind) {
			f.callee(edge.To.Func)
		}
		for call := range r.callbacks {
			f.callbacks[call] = append(f.callbacks[call], r.Callbacks(call)...)
		}
		f.connectEntries(r, given)
	}
	for len(f.unread) > 0 || f.bindMethods() {
		for ; len(f.unread) > 0; f.unread = f.unread[1:] {
			f.read(f.unread[0])
		}
	}
	for c := range f.allHeld(f.holdings) {
		c.current().filled = true
	}
	for _, target := range f.called {
		if !target.current().known { // what it returns may come from all that it was ever given
			f.shares(f.cell(nil, false), held, target)
		}
	}
	for _, connect := range f.later {
		connect()
	}
	return f
}

// givenSimulations returns the parameters of type sim.Simulation that no loaded code plainly passes, as that of a peer's Frame.
func (p *Program) givenSimulations() (params []*ssa.Parameter) {
	for _, fn := range p.functions {
		for _, param := range fn.Params {
			if isContract(param.Type()) && len(p.static[fn]) == 0 {
				params = append(params, param)
			}
		}
	}
	return params
}

// connectEntries does what samebits does with a simulation: it calls the methods of what a constructor returns,
// hands it to peers, and loads what was saved.
func (f *flow) connectEntries(r *Reach, given []*ssa.Parameter) {
	for _, t := range r.Types {
		made := f.cell(t, false)
		for _, entry := range r.Entries() {
			if fn := entry.Func; fn.Signature.Recv() != nil && types.Identical(fn.Params[0].Type(), t) {
				f.copy(f.value(fn.Params[0]), made)
			} else if out := fn.Signature.Results(); out.Len() > 0 {
				f.construct(made, f.part(f.callee(fn).results, 0, out.At(0).Type()))
			}
		}
		for _, param := range given {
			f.pointee(f.value(param)).known = true
			f.copy(f.box(f.value(param), t), made)
		}
		for _, pair := range [][2]string{{"Save", "Load"}, {"MarshalBinary", "UnmarshalBinary"}} {
			save, load := f.Method(t, pair[0]), f.Method(t, pair[1])
			if f.Restores && save != nil && load != nil && len(load.Params) == 2 && save.Signature.Results().Len() > 0 &&
				types.Identical(save.Signature.Results().At(0).Type(), load.Params[1].Type()) {
				f.copy(f.value(load.Params[1]), f.part(f.callee(save).results, 0, load.Params[1].Type()))
			}
		}
	}
}

// construct has a simulation be what a constructor returns, if that is of its type or an interface that may hold it.
func (f *flow) construct(made, result *cell) {
	switch {
	case types.IsInterface(result.t):
		f.construct(made, f.box(result, made.t))
		f.construct(made, f.box(result, Pointee(made.t)))
	case types.Identical(result.t, made.t):
		f.copy(made, result)
	case types.Identical(result.t, Pointee(made.t)):
		f.copy(f.written(made), result)
	}
}

// box returns the values of one concrete type that an interface holds.
func (f *flow) box(iface *cell, t types.Type) *cell {
	t = f.typeKey(t)
	return f.part(f.pointee(iface), t, t)
}

func (f *flow) callee(fn *ssa.Function) *callee {
	if f.callees[fn] == nil {
		f.callees[fn], f.unread = &callee{f.cell(nil, true), f.cell(fn.Signature.Results(), true)}, append(f.unread, fn)
	}
	return f.callees[fn]
}

func (f *flow) value(v ssa.Value) *cell {
	if known := f.values[v]; known != nil {
		return known
	}
	c := f.cell(v.Type(), true)
	switch v := v.(type) {
	case *ssa.Const:
		return c
	case *ssa.Function: // each use has a cell, so that two variables don't merge for having held one function
		f.bind(f.pointee(c), v, nil)
		return c
	case *ssa.FreeVar:
		c.local = false
	case *ssa.Global:
		c.target = f.cell(Pointee(v.Type()), false)
		if f.isPassedOutside(c.target.t) {
			c.target = f.memory(c.target.t)
		}
		if types.IsInterface(c.target.t) && f.PackageAt(v.Pos()) == nil && len(f.foreignMethods(c.target.t)) > 0 {
			f.lend(f.cell(nil, false), held, c.target) // such as color.GrayModel, whose methods have no code
		}
	case *ssa.Alloc:
		c.target = f.cell(Pointee(v.Type()), true)
		if v.Heap {
			c.target = f.memory(c.target.t)
		}
	case *ssa.FieldAddr:
		f.pointInto(c, f.value(v.X), v.Field)
	case *ssa.IndexAddr:
		f.pointInto(c, f.value(v.X), elements)
	case *ssa.Range:
		c.t = v.X.Type()
	}
	f.values[v] = c
	return c
}

// pointInto makes c the address of a part of what another cell points to.
func (f *flow) pointInto(c, outer *cell, key any) {
	c.target = f.part(f.pointee(outer), key, Pointee(c.t))
	if stores := f.part(f.written(outer), key, Pointee(c.t)); stores != c.target {
		c.stores = stores
	}
}

func (f *flow) read(fn *ssa.Function) {
	runs, branches := make([]*cell, len(fn.Blocks)), make([]*cell, len(fn.Blocks))
	for i := range fn.Blocks {
		runs[i], branches[i] = f.cell(nil, true), f.cell(nil, true)
	}
	for i, blocks := range deciders(fn) {
		runs[i].dependOn(f.callees[fn].runs)
		branches[i].dependOn(runs[i])
		for _, decider := range blocks {
			runs[i].dependOn(branches[decider.Index])
		}
	}
	for _, instr := range f.Body(fn).Instrs {
		block := instr.Block()
		switch instr := instr.(type) {
		case *ssa.If:
			f.effects[instr] = branches[block.Index]
			f.effects[instr].branch = true
			f.effects[instr].dependOn(f.value(instr.Cond))
		case *ssa.Phi:
			for i, edge := range instr.Edges {
				chosen := branches[block.Preds[i].Index]
				if start := region(instr, edge); start != nil {
					chosen = runs[start.Index]
				}
				f.copy(f.value(instr), f.value(edge), chosen)
			}
		case *ssa.Store, *ssa.MapUpdate, *ssa.Send, *ssa.Select, *ssa.Next, *ssa.Return, *ssa.Panic, ssa.CallInstruction:
			f.act(instr, runs[block.Index])
		case *ssa.UnOp:
			if instr.Op == token.ARROW {
				f.act(instr, runs[block.Index])
			} else {
				f.compute(instr)
			}
		case ssa.Value:
			f.compute(instr)
		}
	}
}

// act adds an instruction for which it counts whether and how often it runs.
func (f *flow) act(instr ssa.Instruction, runs *cell) {
	effect := f.cell(nil, true)
	f.effects[instr] = effect
	if !initialises(instr) {
		effect.dependOn(runs)
	}
	switch instr := instr.(type) {
	case *ssa.Store:
		effect.dependOn(f.value(instr.Addr))
		f.copy(f.written(f.value(instr.Addr)), f.value(instr.Val), effect)
	case *ssa.MapUpdate:
		m := f.value(instr.Map)
		f.change(m, effect)
		f.reads(effect, compared, f.value(instr.Key))
		f.copy(f.key(m), f.value(instr.Key), effect)
		f.copy(f.element(m), f.value(instr.Value), effect)
	case *ssa.Send:
		f.copy(f.useChannel(instr.Chan, effect), f.value(instr.X), effect)
	case *ssa.UnOp:
		f.copy(f.first(instr, instr.CommaOk, effect), f.useChannel(instr.X, effect), effect)
	case *ssa.Select:
		chosen, received := f.value(instr), 2
		f.writes(effect, compared, chosen)
		for _, state := range instr.States {
			if queue := f.useChannel(state.Chan, effect); state.Dir == types.SendOnly {
				f.copy(queue, f.value(state.Send), effect)
			} else {
				f.copy(f.part(chosen, received, queue.t), queue)
				received++
			}
		}
	case *ssa.Next:
		next, over := f.value(instr), f.value(instr.Iter)
		effect.dependOn(over)
		f.writes(effect, compared, next)
		if !instr.IsString {
			effect.dependOn(f.pointee(over))
			for i, from := range []*cell{f.key(over), f.element(over)} {
				f.copy(f.part(next, i+1, from.t), from)
			}
		}
	case *ssa.Return:
		for i, result := range instr.Results {
			f.copy(f.part(f.callees[instr.Parent()].results, i, instr.Parent().Signature.Results().At(i).Type()), f.value(result), effect)
		}
	case ssa.CallInstruction:
		f.call(instr, effect)
	}
}

// initialises reports whether an instruction stores to a variable that is made in the same block. Whoever reads that
// depends on its having been made already, so making a sprite does not matter for all that some sprite's size does.
func initialises(instr ssa.Instruction) bool {
	store, ok := instr.(*ssa.Store)
	if !ok {
		return false
	}
	variable, ok := around(store.Addr).(*ssa.Alloc)
	return ok && variable.Block() == store.Block()
}

// around returns the pointer or the slice within whose target an address lies.
func around(address ssa.Value) ssa.Value {
	for {
		switch address.(type) {
		case *ssa.FieldAddr, *ssa.IndexAddr:
			address = Outer(address)
		default:
			return address
		}
	}
}

// change notes that an effect adds to a map or a channel, or takes from it. The cell that they point to stands
// for which entries they have.
func (f *flow) change(collection, effect *cell) {
	effect.dependOn(collection)
	f.pointee(collection).dependOn(effect)
}

func (f *flow) key(m *cell) *cell {
	return f.part(f.pointee(m), keys, m.t.Underlying().(*types.Map).Key())
}

// useChannel returns the elements of a channel on which an effect sends or receives.
func (f *flow) useChannel(channel ssa.Value, effect *cell) *cell {
	c := f.value(channel)
	f.change(c, effect)
	effect.dependOn(f.pointee(c))
	return f.element(c)
}

// first returns the cell for a value that may come with an ok, and has the ok depend on some cells.
func (f *flow) first(v ssa.Value, commaOk bool, deciders ...*cell) *cell {
	if !commaOk {
		return f.value(v)
	}
	pair := v.Type().(*types.Tuple)
	f.part(f.value(v), 1, pair.At(1).Type()).dependOn(deciders...)
	return f.part(f.value(v), 0, pair.At(0).Type())
}

// compute adds an instruction that only yields a value.
func (f *flow) compute(v ssa.Value) {
	c := f.value(v)
	switch v := v.(type) {
	case *ssa.UnOp:
		if x := f.value(v.X); v.Op == token.MUL {
			f.copy(c, f.pointee(x), x)
		} else {
			c.dependOn(x)
		}
	case *ssa.BinOp:
		if isNil(v.X) || isNil(v.Y) {
			c.dependOn(f.value(v.X), f.value(v.Y))
		} else {
			f.reads(c, compared, f.value(v.X), f.value(v.Y))
		}
	case *ssa.ChangeType, *ssa.ChangeInterface, *ssa.SliceToArrayPointer, *ssa.Range:
		f.copy(c, f.value(Outer(v)))
	case *ssa.Convert:
		f.convert(v)
	case *ssa.Field:
		f.copy(c, f.part(f.value(v.X), v.Field, c.t))
	case *ssa.Extract:
		f.copy(c, f.part(f.value(v.Tuple), v.Index, c.t))
	case *ssa.Index:
		if _, isArray := v.X.Type().Underlying().(*types.Array); isArray {
			f.copy(c, f.part(f.value(v.X), elements, c.t), f.value(v.Index))
		} else {
			c.dependOn(f.value(v.X), f.value(v.Index))
		}
	case *ssa.Lookup:
		m, found := f.value(v.X), f.cell(nil, true)
		found.dependOn(m, f.pointee(m))
		f.reads(found, compared, f.value(v.Index))
		f.copy(f.first(v, v.CommaOk, found), f.element(m), found)
	case *ssa.MakeInterface:
		f.pointee(c).known = true
		f.copy(f.box(c, v.X.Type()), f.value(v.X))
		for _, fn := range f.foreignMethods(c.t) {
			f.siteIn(f.invoke(c, fn), fn.Signature())
		}
	case *ssa.TypeAssert:
		x := f.value(v.X)
		from := x
		if !types.IsInterface(v.AssertedType) {
			from = f.box(x, v.AssertedType)
		}
		f.copy(f.first(v, v.CommaOk, x), from, x)
	case *ssa.MakeClosure:
		fn := v.Fn.(*ssa.Function)
		for i, free := range fn.FreeVars {
			f.copy(f.value(free), f.value(v.Bindings[i]))
		}
		f.bind(f.pointee(c), fn, nil)
	default: // an address, a slice, or something new
		for _, operand := range operandsOf[ssa.Value](v.(ssa.Instruction)) {
			c.dependOn(f.value(operand))
		}
		if slice, ok := v.(*ssa.Slice); ok && points(c.t) {
			f.alias(f.pointee(c), f.value(slice.X))
		}
	}
}

func isNil(v ssa.Value) bool {
	literal, ok := v.(*ssa.Const)
	return ok && literal.IsNil()
}

// reads has a cell depend on an extent of some others.
func (f *flow) reads(c *cell, e extent, others ...*cell) {
	f.later = append(f.later, func() {
		for _, other := range others {
			c.dependOn(f.summary(other, e, false))
		}
	})
}

// writes has an extent of some cells depend on another.
func (f *flow) writes(c *cell, e extent, others ...*cell) {
	f.later = append(f.later, func() {
		for _, other := range others {
			f.summary(other, e, true).dependOn(c)
		}
	})
}

// shares does both, so that all of those cells matter if one does. That also covers any pointers between them.
func (f *flow) shares(c *cell, e extent, others ...*cell) {
	f.reads(c, e, others...)
	f.writes(c, e, others...)
}
