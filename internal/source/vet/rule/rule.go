package rule

import (
	"embed"
	"fmt"
	"go/token"
	"go/types"
	"iter"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"

	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/source/vet/program"
)

// Rule is one kind of fault.
type Rule struct {
	Name   string
	Cause  result.Cause // of the failures that it leads to, as explain names them
	Advice string       // what to write instead
	Around string       // what to do if the line is in a dependency, and there is a way that needs no edit to it

	OptIn  bool // it can't be sure
	Float  bool // peers of one float class agree in spite of it
	Pinned bool // the pinned build cures it
	Match  bool // it is about snapshots or a second match in a process, which a program or a test lacks
	Mild   bool // its findings may do no harm
	Summed bool // its findings come in crowds, so the text gives one for each [Hazard.Group]

	Find func(*program.Reach) []Hazard

	Default *Rule // the part of an opt-in rule that is sure enough to run without being asked for
}

// Hazard is one place where a rule is broken.
type Hazard struct {
	Body   *program.Body
	Pos    token.Pos
	What   string // what the code does, and why that desyncs
	Advice string // if the rule's does not fit this line
	Edits  []analysis.TextEdit

	// If the fault is that of a field or a function, whichever line shows it, Member is its name and
	// Group is its type or package. Otherwise both are empty, and the group is the function around Pos.
	Group, Member string
	Callee        *types.Func // the assembly that the line calls

	Distance int    // from the state: see [distance]
	Root     string // the one cause that many lines may share, such as "package variable cache"
}

// Fusion has no Find of its own: it needs the compiler's list, which [Fused] takes.
var Fusion = &Rule{
	Name: "fusion", Cause: result.CauseFusion, Float: true, Pinned: true, Summed: true,
	Advice: "round the product, as in float64(a*b) + c, or " + pin, Around: fixOrPin,
}

// FloatAssembly is the one rule about floats that holds even within a float class.
var FloatAssembly = &Rule{Name: "assembly", Cause: result.CauseAssembly, Find: findAssembly(true), Summed: true, Advice: pureGo, Around: pureGo}

// Floats is for a game that promises the fixed profile.
var Floats = &Rule{
	Name: "float", Find: findFloats, Float: true, OptIn: true, Summed: true,
	Advice: "compute with integers or package fixed, or promise only floatprobe.IEEE",
}

var zeroDivisions = &Rule{
	Name: "float-to-int", Cause: result.CauseFloatToInt, Find: findZeroDivisions, Float: true, Pinned: true,
	Advice: "test the divisor first, or call ieee.Convert, as `samebits fix` does",
}

const (
	pin       = "build with `samebits build`"
	fixOrPin  = "rewrite a copy with `samebits fix --module`, or " + pin
	sortFirst = "if it hands you things in that order, sort them by ids of your own before you act on them; if not, change a copy of the dependency"
	pureGo    = "call Go code that does the same, or compare the targets with `samebits check`"
)

// All lists the rules, those first whose findings are the likeliest to be desyncs: what differs between
// two runs, then between two matches or machines, then between targets, and last what may do no harm.
var All = []*Rule{
	{Name: "clock", Cause: result.CauseUnrepeatable, Find: clock.find, Advice: "count ticks or units of work instead"},
	{Name: "random", Cause: result.CauseUnrepeatable, Find: random.find, Advice: "draw from a generator of your own, such as sim/rng's, with a seed that every run shares"},
	{Name: "maphash", Cause: result.CauseUnrepeatable, Find: maphash.find, Advice: "use a hash with a fixed seed, such as hash/fnv"},
	{Name: "map-order", Cause: result.CauseUnrepeatable, Find: findMapOrder, Advice: "range over slices.Sorted(maps.Keys(m)) instead", Around: sortFirst},
	{Name: "goroutine-order", Cause: result.CauseUnrepeatable, Find: findGoroutineOrder, Advice: "give each job its own element of a slice, and combine them in order afterwards", Around: sortFirst},
	{Name: "select", Cause: result.CauseUnrepeatable, Find: findSelect, Advice: "drain the channels one after the other, or queue events in a slice"},
	{Name: "address", Cause: result.CauseUnrepeatable, Find: findAddresses, Advice: "give each object an id from a counter in the state", Around: sortFirst},
	{Name: "global-write", Cause: result.CauseProcessState, Find: findGlobalWrites, Match: true, Advice: "give each simulation a copy of its own, in a field"},
	{Name: "cpu-count", Cause: result.CauseEnvironment, Find: cpuCount.find, Advice: "split the work into a fixed number of parts, or use entity.Map"},
	{Name: "time-zone", Cause: result.CauseEnvironment, Find: findTimeZone, Advice: "use UTC or a time.FixedZone"},
	{Name: "environment", Cause: result.CauseEnvironment, Find: environment.find, Advice: "use a constant, or pass the value in with the seed or the inputs"},
	{Name: "math", Cause: result.CauseMathLibrary, Find: findMath, Float: true, Pinned: true, Advice: "call package ieee, as `samebits fix` does, or " + pin, Around: fixOrPin},
	FloatAssembly,
	Fusion,
	{Name: "word-size", Cause: result.CauseWordSize, Find: findWordSizes, Advice: "write the number out as a constant, so that it is the same on every target"},
	{Name: "raw-memory", Cause: result.CauseByteOrder, Find: findRawMemory, Advice: "convert each number to or from bytes with encoding/binary"},
	{Name: "float-to-uint", Cause: result.CauseFloatToInt, Find: findConversions(true), Float: true, Pinned: true, Advice: "clamp it first, as in min(max(x, 0), limit), or call ieee.Convert, as `samebits fix` does"},
	{Name: "float-to-int", Cause: result.CauseFloatToInt, Find: findConversions(false), Float: true, Pinned: true, OptIn: true, Default: zeroDivisions, Advice: "clamp it first, as in min(max(x, -limit), limit), or call ieee.Convert, as `samebits fix` does"},
	Floats,
	{Name: "integer-assembly", Cause: result.CauseAssembly, Find: findAssembly(false), Mild: true, Summed: true, OptIn: true, Advice: pureGo, Around: pureGo},
	{Name: "unstable-sort", Cause: result.CauseCodeChange, Find: findUnstableSorts, Mild: true, Advice: "break ties by a unique id, or use a stable sort", Around: "build every peer with one release of Go"},
	{Name: "fixed-operator", Find: findFixedOperators, Mild: true, Advice: "use the methods Mul and Div"},
	{Name: "unhashed-field", Cause: result.CauseSnapshot, Find: findUnhashedFields, Mild: true, Match: true, Summed: true, Advice: "write it in State, or tag it `samebits:\"-\"` if no later tick depends on it", Around: "wrap the simulation in a type whose State writes it too"},
}

// Rank returns a lower number for a finding that is a likelier desync. Its distance from the state counts first. Of those
// that are far from it, a dependency's come later, since most of an engine serves the screen. Those that may do no harm come last.
func Rank(r *Rule, h Hazard, inDependency bool) int {
	tier := h.Distance
	if inDependency && tier == far {
		tier++
	}
	if r.Mild {
		tier += far + 2
	}
	return tier*len(All) + slices.IndexFunc(All, func(listed *Rule) bool { return listed.Name == r.Name })
}

const far = int(program.Direct - program.Far)

// distance returns 0 if one of some instructions has a direct influence on the state, and at most far.
func distance(r *program.Reach, instrs ...ssa.Instruction) int {
	strongest := program.Far
	for _, instr := range instrs {
		strongest = max(strongest, r.Influence(instr))
	}
	return int(program.Direct - strongest)
}

// Named returns the rule of that name.
func Named(name string) (*Rule, error) {
	var names []string
	for _, r := range All {
		names = append(names, r.Name)
		if r.Name == name {
			return r, nil
		}
	}
	return nil, fmt.Errorf("no rule is named %q: the rules are %s", name, strings.Join(names, ", "))
}

//go:embed doc
var docs embed.FS

// Doc returns the rule's page: why the fault desyncs, an example, its cure, and what is left alone.
func (r *Rule) Doc() (string, error) {
	text, err := docs.ReadFile("doc/" + r.Name + ".txt")
	return string(text), err
}

// code yields every instruction that a root reaches.
func code(r *program.Reach) iter.Seq2[*program.Body, ssa.Instruction] {
	return program.Code[ssa.Instruction](r.Bodies)
}

func bodiesOf(tree []program.Edge) (bodies []*program.Body) {
	for _, edge := range tree {
		bodies = append(bodies, edge.To)
	}
	return bodies
}

// hazard places a hazard at an instruction.
func hazard(r *program.Reach, body *program.Body, instr ssa.Instruction, what string) Hazard {
	return Hazard{Body: body, Pos: Start(r.Program, instr), What: what, Distance: distance(r, instr)}
}

// Start returns where the source of an instruction begins, as far as that is on the instruction's line.
func Start(p *program.Program, instr ssa.Instruction) token.Pos {
	pos := program.Pos(instr)
	if call := p.CallAt(pos); call != nil && p.Fset.Position(call.Pos()).Line == p.Fset.Position(pos).Line {
		return call.Pos()
	}
	return pos
}

// condition returns the value that a block branches on, or nil if it does not end in a branch.
func condition(block *ssa.BasicBlock) ssa.Value {
	if branch, ok := block.Instrs[len(block.Instrs)-1].(*ssa.If); ok {
		return branch.Cond
	}
	return nil
}

// is reports whether t is a basic type of the given kind.
func is(t types.Type, kind types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&kind != 0
}

// unconverted returns v without the conversions around it.
func unconverted(v ssa.Value) ssa.Value {
	for {
		switch conversion := v.(type) {
		case *ssa.Convert:
			v = conversion.X
		case *ssa.ChangeType:
			v = conversion.X
		case *ssa.MakeInterface:
			v = conversion.X
		default:
			return v
		}
	}
}

// called returns the name of the function that v is the result of, whether it has code or not.
func called(r *program.Reach, v ssa.Value) program.Name {
	call, ok := v.(*ssa.Call)
	if !ok {
		return program.Name{}
	}
	if callee := call.Call.StaticCallee(); callee != nil {
		if object, ok := callee.Object().(*types.Func); ok {
			return program.NameOf(object)
		}
	}
	return r.Foreign(call)
}

func insert(pos token.Pos, text string) analysis.TextEdit {
	return analysis.TextEdit{Pos: pos, End: pos, NewText: []byte(text)}
}
