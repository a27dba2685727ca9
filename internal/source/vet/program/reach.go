package program

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"
)

// Reach is the code that one root can run.
type Reach struct {
	*Program
	Root
	Types                 []types.Type // of its simulations
	Steps, States, Starts []*Body
	Bodies                []*Body

	has       map[*Body]bool
	boxed     []types.Type // that its code puts in interfaces
	isBoxed   typeutil.Map
	contents  typeutil.Map           // what [Reach.boxedIn] has found
	lent      []types.Type           // the function and interface types whose values foreign code may hand back
	asserted  map[*Package]string    // the methods of the interfaces that each package asserts
	hosts     map[*ssa.Function]bool // code around the simulations, which may hand them values
	edges     map[*Body][]Edge
	linked    map[Edge]bool
	callees   map[ssa.CallInstruction][]*ssa.Function
	callbacks map[ssa.CallInstruction][]*ssa.Function
	slice     func() *slice
	uses
}

// Edge says that an instruction of one body leads to another body.
type Edge struct {
	From, To *Body
	Site     ssa.Instruction
	SetUp    bool // To initialises a package variable that From uses
}

func (p *Program) reach(root Root, hosts map[*ssa.Function]bool) *Reach {
	r := &Reach{
		Program: p, Root: root, hosts: hosts, has: map[*Body]bool{}, edges: map[*Body][]Edge{}, linked: map[Edge]bool{},
		asserted: map[*Package]string{},
		callees:  map[ssa.CallInstruction][]*ssa.Function{}, callbacks: map[ssa.CallInstruction][]*ssa.Function{},
	}
	for _, t := range root.types {
		r.addSimulation(t)
	}
	for _, fn := range root.starts {
		r.Starts = append(r.Starts, r.add(p.Body(fn)))
	}
	// A dynamic call gains targets as more of the code that makes them is reached. Calls with no
	// known target are guessed at only when all else has settled. So is what foreign code calls, which is slow to find.
	var dynamic []Edge
	for scanned, guess := 0, false; ; {
		for ; scanned < len(r.Bodies); scanned++ {
			dynamic = append(dynamic, r.scan(r.Bodies[scanned])...)
		}
		for _, open := range dynamic {
			if call := open.Site.(ssa.CallInstruction); guess || call.Common().StaticCallee() == nil {
				r.resolve(open.From, call, guess)
			}
		}
		settled := scanned == len(r.Bodies)
		if settled && guess {
			return r
		}
		guess = settled
	}
}

func (r *Reach) add(body *Body) *Body {
	if !r.has[body] {
		r.has[body], r.Bodies = true, append(r.Bodies, body)
	}
	return body
}

func (r *Reach) link(edge Edge) {
	if len(edge.To.Instrs) > 0 && !r.linked[edge] {
		r.linked[edge] = true
		r.edges[edge.From] = append(r.edges[edge.From], edge)
		r.add(edge.To)
	}
}

func (r *Reach) simulates(t types.Type) bool {
	return slices.ContainsFunc(r.Types, func(known types.Type) bool { return types.Identical(Pointee(known), Pointee(t)) })
}

func (r *Reach) addSimulation(t types.Type) {
	if step, state := r.Method(t, "Step"), r.Method(t, "State"); step != nil && state != nil && !r.simulates(t) {
		r.Types = append(r.Types, t)
		r.Steps, r.States = append(r.Steps, r.add(r.Body(step))), append(r.States, r.add(r.Body(state)))
		for _, name := range []string{"Save", "Load", "MarshalBinary", "UnmarshalBinary"} {
			if method := r.Method(t, name); method != nil && method.Blocks != nil && r.Restores {
				r.Starts = append(r.Starts, r.add(r.Body(method)))
			}
		}
	}
}

// scan follows all that a body plainly leads to, and returns the calls that need another look.
func (r *Reach) scan(body *Body) (dynamic []Edge) {
	for _, instr := range body.Instrs {
		switch instr := instr.(type) {
		case *ssa.TypeAssert:
			r.asserted[r.PackageAt(Pos(instr))] += methodNames(instr.AssertedType)
			if from := instr.X.Type(); from.Underlying().(*types.Interface).Empty() || r.isLent(from) {
				r.noteLent(instr.AssertedType)
			}
		case *ssa.UnOp:
			if instr.CommaOk { // The call graph also loses what is received in this way, as by a loop over a channel.
				r.noteLent(instr.Type().(*types.Tuple).At(0).Type())
			}
		case *ssa.Store:
			for _, fn := range r.leftWith(instr) {
				r.link(Edge{From: body, To: r.Body(fn), Site: instr})
			}
		case *ssa.MakeInterface:
			r.noteBoxed(instr.X.Type())
			if r.Scenario && isSimulation(instr.Type()) {
				r.addSimulation(instr.X.Type())
			}
			for _, method := range r.foreignMethods(instr.Type()) {
				if fn := r.Method(instr.X.Type(), method.Name()); fn != nil {
					r.link(Edge{From: body, To: r.Body(fn), Site: instr})
				}
			}
		case ssa.CallInstruction:
			if _, builtin := instr.Common().Value.(*ssa.Builtin); builtin {
				break
			}
			r.resolve(body, instr, false)
			if callee := instr.Common().StaticCallee(); callee == nil || callee.Blocks == nil {
				dynamic = append(dynamic, Edge{From: body, Site: instr})
			}
			if callee := instr.Common().StaticCallee(); callee != nil && r.PackageAt(callee.Pos()) == nil {
				r.noteLent(callee.TypeArgs()...)
			}
		}
		for _, global := range operandsOf[*ssa.Global](instr) {
			if global != body.Global && !body.startsPackage() {
				for _, initialiser := range r.initialisers(global) {
					r.link(Edge{body, initialiser, instr, true})
				}
			}
		}
	}
	return dynamic
}

// isSimulation reports whether t is sim.Simulation or an interface that embeds it.
func isSimulation(t types.Type) bool {
	return isContract(t) || slices.ContainsFunc(slices.Collect(t.Underlying().(*types.Interface).EmbeddedTypes()), isContract)
}

func (r *Reach) resolve(body *Body, call ssa.CallInstruction, guess bool) {
	common := call.Common()
	targets := []*ssa.Function{common.StaticCallee()}
	if targets[0] == nil {
		targets = r.available(r.possible[call])
		if len(r.possible[call]) == 0 && guess && common.IsInvoke() {
			// The value passed through foreign code, such as a heap or a pool.
			targets = r.implementations(common.Value.Type(), common.Method.Name())
		}
		if guess {
			targets = append(targets, slices.DeleteFunc(r.handedBack(common), func(fn *ssa.Function) bool { return slices.Contains(targets, fn) })...)
		}
	}
	if len(targets) > 0 {
		r.callees[call] = targets
	}
	// An iterator may be the user's at one time and foreign at another.
	iterates := strings.HasPrefix(TypeName(common.Value.Type()), "iter.Seq")
	if iterates || !slices.ContainsFunc(r.callees[call], func(fn *ssa.Function) bool { return fn.Blocks != nil }) {
		r.callbacks[call] = r.handedOver(call)
	}
	for _, fn := range slices.Concat(r.callees[call], r.callbacks[call]) {
		r.link(Edge{From: body, To: r.Body(fn), Site: call})
	}
}

// makes reports whether this root's code makes fn a value.
func (r *Reach) makes(fn *ssa.Function) bool {
	return slices.ContainsFunc(r.makers[fn], func(maker *ssa.Function) bool { return r.has[r.bodies[maker]] })
}

// available drops the targets that only other simulations make, or code that nothing calls.
func (r *Reach) available(targets []*ssa.Function) []*ssa.Function {
	return slices.DeleteFunc(slices.Clone(targets), func(fn *ssa.Function) bool {
		return len(r.makers[fn]) > 0 && !r.makes(fn) &&
			(r.claimed[fn] || !slices.ContainsFunc(r.makers[fn], func(maker *ssa.Function) bool { return r.hosts[maker] }))
	})
}

// implementations returns an interface's method in each type that this root's code puts in an interface.
func (r *Reach) implementations(iface types.Type, name string) (methods []*ssa.Function) {
	for _, fn := range r.methodsNamed[name] {
		if r.makes(fn) && types.AssignableTo(fn.Signature.Recv().Type(), iface) {
			methods = append(methods, fn)
		}
	}
	return methods
}

// Entries returns where the root's code starts: Step, State, then constructors and input scripts.
func (r *Reach) Entries() []*Body { return slices.Concat(r.Steps, r.States, r.Starts) }

// Simulating returns the entries that make the state and change it, and so neither State nor the script.
func (r *Reach) Simulating() []*Body {
	return slices.Concat(r.Steps, slices.DeleteFunc(slices.Clone(r.Starts), func(b *Body) bool { return slices.Contains(r.script, b.Func) }))
}

// Edges returns the ways out of a body.
func (r *Reach) Edges(body *Body) []Edge { return r.edges[body] }

// Walk returns an edge into each body that the starts lead to by edges that pass the test, with
// all that one start leads to before the next, nearest first. A start has an edge with no From.
func (r *Reach) Walk(starts []*Body, test func(Edge) bool) (tree []Edge) {
	seen := map[*Body]bool{}
	for _, start := range starts {
		if seen[start] {
			continue
		}
		seen[start], tree = true, append(tree, Edge{To: start})
		for i := len(tree) - 1; i < len(tree); i++ {
			for _, edge := range r.edges[tree[i].To] {
				if !seen[edge.To] && test(edge) {
					seen[edge.To], tree = true, append(tree, edge)
				}
			}
		}
	}
	return tree
}

// Runs is the test for [Reach.Walk] that leaves out what ran when the process started.
func Runs(edge Edge) bool { return !edge.SetUp }

// Callees returns the functions with code that a call runs. Their parameters match [Args].
func (r *Reach) Callees(call ssa.CallInstruction) []*ssa.Function { return withCode(r.callees[call]) }

// Callbacks returns the functions with code that a foreign call runs in its turn.
func (r *Reach) Callbacks(call ssa.CallInstruction) []*ssa.Function {
	return withCode(r.callbacks[call])
}

func withCode(funcs []*ssa.Function) []*ssa.Function {
	return slices.DeleteFunc(slices.Clone(funcs), func(fn *ssa.Function) bool { return fn.Blocks == nil })
}
