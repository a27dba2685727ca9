package program

import (
	"go/types"
	"maps"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// An Influence says how surely a value can change what a root is judged by: what State writes, a program's output and
// exit code, or a test's verdict.
type Influence uint8

// The influences, from the weakest.
const (
	None    Influence = iota // all that it leads to is log lines, sound, pictures and the like
	Unknown                  // code that was not loaded or is unsafe can read it, or a panic that is recovered may depend on it
	Far                      // it gets there through many stores and branches, or through what foreign code may do by reflection
	Near                     // through two stores or branches, as an acceleration gets to a position by way of a velocity
	Direct                   // through one at most
)

// Matters reports whether the code that was loaded lets a value change what the root is judged by.
func (r *Reach) Matters(v ssa.Value) bool { return r.influenceOf(v, nil) >= Far }

// EffectMatters is [Reach.Matters] for what an instruction does and yields.
func (r *Reach) EffectMatters(instr ssa.Instruction) bool { return r.Influence(instr) >= Far }

// MayMatter is [Reach.EffectMatters] with the influence [Unknown] counted too. The rules about floats ask this, since
// the proofs of fix, of a profile and for an absent target rest on their silence.
func (r *Reach) MayMatter(instr ssa.Instruction) bool { return r.Influence(instr) != None }

// Influence returns that of what an instruction does and yields.
func (r *Reach) Influence(instr ssa.Instruction) Influence {
	v, _ := instr.(ssa.Value)
	return r.influenceOf(v, instr)
}

func (r *Reach) influenceOf(v ssa.Value, instr ssa.Instruction) Influence {
	if r.Subject == Libraries {
		return Direct
	}
	s := r.slice()
	if s.flow == nil { // the program is too large
		return Direct
	}
	return max(s.least, s.of(s.values[v]), s.of(s.effects[instr]))
}

// A slice is the cells of a flow that one root's outcome depends on.
//
// A helper's parameter that is only needed for its result makes an argument matter in those calls alone whose results
// do, as in the method of Horwitz, Reps and Binkley. So one function can serve both the physics and the camera.
type slice struct {
	*flow
	least     Influence         // of any value
	marks     []mark            // by a cell's id
	arguments map[*cell][]*cell // that the result of each call is known to depend on

	current Influence // of the cells that are being added
	queue   []*cell   // whose inputs are still to be added
	further []needed  // that the next step adds
	guesses []needed  // that wait until the influence is Far
}

type needed struct {
	cell *cell
	need need
}

type mark struct {
	need      need
	influence Influence
}

// A need says for which runs of its function a cell is needed.
type need uint8

const (
	forResult need = iota + 1 // those whose results are needed
	always
)

func (f *flow) sliceFor(r *Reach) *slice {
	s := &slice{flow: f, arguments: map[*cell][]*cell{}, current: Direct}
	if f == nil {
		return s
	}
	for body, instr := range Code[ssa.Instruction](r.Bodies) {
		if pkg := r.PackageAt(body.Func.Pos()); pkg != nil && pkg.Own() && !pkg.Trusted() && r.mayLeaveItsTarget(instr) {
			s.least = Unknown
		}
	}
	s.addOutcome(r)
	for _, s.current = range []Influence{Direct, Direct, Near} { // the first step only adds what the outcome is computed from
		s.step()
	}
	s.current, s.further = Far, append(s.further, s.guesses...)
	for len(s.further) > 0 {
		s.step()
	}
	s.current = Unknown
	s.addRecovered(r)
	s.addOutside()
	for len(s.queue)+len(s.further) > 0 {
		s.step()
	}
	return s
}

// of returns the influence of a value's cell, which is the strongest of its parts'.
func (s *slice) of(c *cell) Influence {
	if c == nil {
		return None
	}
	strongest := s.mark(c.current()).influence
	for _, part := range c.current().parts {
		strongest = max(strongest, s.of(part))
	}
	return strongest
}

// mark returns a cell's mark. A walk through memory may have made the cell just now.
func (s *slice) mark(c *cell) *mark {
	if missing := s.count - len(s.marks); missing > 0 {
		s.marks = append(s.marks, make([]mark, missing)...)
	}
	return &s.marks[c.id]
}

func (s *slice) add(c *cell, n need) {
	if c = c.current(); !c.local {
		n = always
	}
	m := s.mark(c)
	if m.need >= n {
		return
	}
	m.need, m.influence = n, max(m.influence, s.current)
	s.queue = append(s.queue, c)
}

// step adds all that is one store or one branch further from the outcome.
func (s *slice) step() {
	for _, next := range s.further {
		s.add(next.cell, next.need)
	}
	s.further = nil
	for ; len(s.queue) > 0; s.queue = s.queue[1:] {
		c := s.queue[0]
		n := s.mark(c).need
		for _, argument := range s.arguments[c] {
			s.add(argument, n)
		}
		for _, in := range c.inputs {
			switch {
			case in.from.guessed && s.current > Far:
				s.guesses = append(s.guesses, needed{in.from, n})
			case in.returned:
				s.add(in.from, forResult)
			case in.call != nil && n == forResult:
				s.arguments[in.call] = append(s.arguments[in.call], in.from)
				if used := s.mark(in.call).need; used != 0 {
					s.add(in.from, used)
				}
			case c.branch || !c.local && in.from.local:
				s.further = append(s.further, needed{in.from, n})
			default:
				s.add(in.from, n)
			}
		}
	}
}

// addAll adds an extent of some cells, without the fields that leaveOut names. It may be nil.
func (s *slice) addAll(starts []*cell, e extent, leaveOut func(owner *types.Struct, index int) bool) {
	Traverse(starts, func(c *cell) (next []*cell) {
		c = c.current()
		s.add(c, always)
		for key, part := range s.within(c, e) {
			if c.field(key) == nil || leaveOut == nil || !leaveOut(c.t.Underlying().(*types.Struct), key.(int)) {
				next = append(next, part)
			}
		}
		return next
	})
}

// addOutcome adds what the root is judged by, and the inputs that its script makes.
func (s *slice) addOutcome(r *Reach) {
	var hashed, whole []*cell
	for _, instr := range Code[ssa.Instruction](r.Bodies) {
		if s.effects[instr] == nil { // it only computes, or is within package rewind
			continue
		}
		if r.ends(instr) {
			s.add(s.effects[instr].inputs[0].from, always) // whether it runs, and not its message
		}
		call, ok := instr.(ssa.CallInstruction)
		if !ok || !r.shows(instr) {
			continue
		}
		s.add(s.effects[instr], always)
		for _, arg := range operandsOf[ssa.Value](call) {
			if c := s.values[arg]; c != nil && r.Foreign(instr).Pkg == SimPath {
				hashed = append(hashed, c)
			} else if c != nil {
				whole = append(whole, c)
			}
		}
	}
	for _, effect := range s.rewinds {
		s.add(effect, always)
	}
	for _, fn := range r.script {
		whole = append(whole, s.callees[fn].results)
	}
	for _, start := range r.Starts { // a constructor may choose among simulations, or refuse its settings
		if start.Func.Signature.Recv() == nil {
			s.addAll([]*cell{s.callees[start.Func].results}, compared, func(*types.Struct, int) bool { return true })
		}
	}
	s.addAll(whole, reflected, nil)
	s.addAll(hashed, reflected, func(owner *types.Struct, i int) bool {
		field := owner.Field(i).Origin()
		return reflect.StructTag(owner.Tag(i)).Get("samebits") == "-" || r.omitted[field] && !r.exposed[field]
	})
}

// addRecovered adds all the code that runs where a panic does not end the match, since whether it panics then decides
// what else runs.
func (s *slice) addRecovered(r *Reach) {
	recovers := func(fn *ssa.Function) bool {
		return slices.ContainsFunc(r.Body(fn).Instrs, func(instr ssa.Instruction) bool { return r.Foreign(instr).Is("", "recover") })
	}
	var guarded []*Body
	for body, call := range Code[ssa.CallInstruction](r.Bodies) {
		if _, defers := call.(*ssa.Defer); defers && slices.ContainsFunc(r.Callees(call), recovers) {
			guarded = append(guarded, body)
		} else if r.Foreign(call).Is("runtime", "Goexit") {
			s.add(s.effects[call], always)
		}
	}
	var cells []*cell
	for _, edge := range r.Walk(guarded, Runs) {
		for _, instr := range edge.To.Instrs {
			v, _ := instr.(ssa.Value)
			cells = append(cells, s.values[v], s.effects[instr])
		}
	}
	s.addAll(slices.DeleteFunc(cells, func(c *cell) bool { return c == nil }), compared, nil)
}

// addOutside adds what code that was not loaded can get at: by the names that its files use, and as the arguments of
// the calls whose functions no loaded code makes.
func (s *slice) addOutside() {
	unknown := slices.DeleteFunc(slices.Clone(s.called), func(target *cell) bool { return target.current().known })
	s.addAll(unknown, anything, func(owner *types.Struct, i int) bool { return s.isOwnStruct(owner) && !owner.Field(i).Exported() })
	var open []*cell
	for fn, to := range s.callees {
		if !s.outside.names(fn.Object()) {
			continue
		}
		open = append(open, to.results)
		for _, param := range fn.Params {
			Traverse([]*cell{s.value(param)}, func(c *cell) []*cell {
				if c.target != nil {
					open = append(open, s.targets(c, anything)...)
				}
				return slices.Collect(maps.Values(c.parts))
			})
		}
	}
	for v, c := range s.values {
		if global, ok := v.(*ssa.Global); ok && s.outside.names(global.Object()) {
			open = append(open, c)
		}
	}
	s.addAll(open, anything, func(owner *types.Struct, i int) bool {
		field := owner.Field(i)
		return s.isOwnStruct(owner) && !field.Embedded() && !s.outside.names(field)
	})
}
