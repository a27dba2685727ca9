package rule

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/samebits/samebits/internal/vet/program"
)

// A cell is a variable or a piece of memory that several turns of a region update. Its final value
// is safe if all updates are of one kind that commutes, and no turn looks at it on the way.
type cell struct {
	*region
	at           ssa.Instruction // the first write, or the variable itself
	variable     *ssa.Phi
	place, index ssa.Value // an address; or a map and a key
	writes       []ssa.Instruction
	updates      []ssa.Value

	kinds  []update
	steps  []ssa.Value // the values on the way from a read to an update
	set    ssa.Value
	sticky bool // it is a flag kept with || or &&
}

// An update is a way of changing a cell. One that does not commute completes "the loop …".
type update string

const (
	sets     update = "sets"
	extremes update = "keeps an extreme"
	appends  update = "appends to a slice that is never sorted"

	overwrites update = "keeps the first or last of several values"
	addsFloats update = "accumulates floats, whose rounding depends on the order"
	joins      update = "joins strings"
	mixes      update = "updates a value in steps that don't commute"
)

func (g *region) variableCell(phi *ssa.Phi) *cell {
	c := &cell{region: g, at: phi, variable: phi}
	for i, edge := range phi.Edges {
		if slices.Contains(g.blocks, g.header.Preds[i]) {
			c.updates = append(c.updates, edge)
		}
	}
	return c
}

func (c *cell) isRead(v ssa.Value) bool {
	if c.variable != nil {
		return v == c.variable
	}
	if c.index == nil {
		return program.Loaded(v) != nil && sameValue(program.Loaded(v), c.place)
	}
	if value, ok := v.(*ssa.Extract); ok && value.Index == 0 {
		v = value.Tuple
	}
	lookup, ok := v.(*ssa.Lookup)
	return ok && sameValue(lookup.X, c.place) && sameValue(lookup.Index, c.index)
}

// carries reports whether v is computed from the cell's value.
func (c *cell) carries(v ssa.Value) bool {
	seen := map[ssa.Value]bool{}
	var search func(ssa.Value) bool
	search = func(v ssa.Value) bool {
		if c.isRead(v) {
			return true
		}
		instr, ok := v.(ssa.Instruction)
		if _, phi := v.(*ssa.Phi); !ok || seen[v] || !c.holds(instr) || phi && instr.Block() == c.header {
			return false
		}
		seen[v] = true
		return slices.ContainsFunc(instr.Operands(nil), func(operand *ssa.Value) bool { return *operand != nil && search(*operand) })
	}
	return search(v)
}

func (c *cell) note(kind update) {
	if !slices.Contains(c.kinds, kind) {
		c.kinds = append(c.kinds, kind)
	}
}

// fold works out the kinds of update by which v comes from the cell's value.
func (c *cell) fold(v ssa.Value) {
	if slices.Contains(c.steps, v) {
		return
	}
	if c.isRead(v) {
		return
	}
	if phi, ok := v.(*ssa.Phi); ok && c.holds(phi) && phi.Block() != c.header {
		c.steps = append(c.steps, v)
		if slices.ContainsFunc(phi.Block().Preds, c.branchesOnIt) && (phi.Comment == "||" || phi.Comment == "&&") {
			c.sticky = true
			c.note(update(phi.Comment))
			return
		}
		if c.carries(phi) || !c.isExtreme(phi) {
			for _, edge := range phi.Edges {
				c.fold(edge)
			}
			return
		}
	}
	if !c.carries(v) {
		c.note(c.replacement(v))
		return
	}
	c.steps = append(c.steps, v)
	var operands []ssa.Value
	switch v := v.(type) {
	case *ssa.Convert, *ssa.ChangeType:
		c.fold(unconverted(v))
		return
	case *ssa.BinOp:
		c.note(c.operator(v))
		operands = []ssa.Value{v.X, v.Y}
	case *ssa.Call:
		c.note(c.combiner(v))
		operands = v.Call.Args
	}
	if operands = slices.DeleteFunc(slices.Clone(operands), func(operand ssa.Value) bool { return !c.carries(operand) }); len(operands) == 1 {
		c.fold(operands[0])
	} else {
		c.note(mixes)
	}
}

func (c *cell) branchesOnIt(block *ssa.BasicBlock) bool {
	branch, ok := block.Instrs[len(block.Instrs)-1].(*ssa.If)
	return ok && c.isRead(branch.Cond)
}

// replacement returns the kind of an update to a value that owes nothing to the old one.
func (c *cell) replacement(v ssa.Value) update {
	switch {
	case c.isExtreme(v):
		return extremes
	case isError(v.Type()), c.index != nil && sameValue(v, c.index):
		return sets
	case c.role(v) == same && (c.set == nil || sameValue(c.set, v)):
		c.set = v
		return sets
	}
	return overwrites
}

// isExtreme reports whether the region compares v with the cell, as in `if v > most { most = v }`.
func (c *cell) isExtreme(v ssa.Value) bool {
	for pair := range c.comparisons() {
		x, y, v := pair[0], pair[1], unconverted(v)
		if sameValue(x, v) && c.carries(y) || sameValue(y, v) && c.carries(x) {
			return true
		}
	}
	return false
}

func (c *cell) operator(op *ssa.BinOp) update {
	switch {
	case is(op.Type(), types.IsFloat|types.IsComplex):
		if c.role(op.Y) == same && !c.carries(op.Y) {
			return update(op.Op.String() + op.Y.Name()) // the same step every time
		}
		return addsFloats
	case is(op.Type(), types.IsString):
		return joins
	case op.Op == token.ADD, op.Op == token.SUB && c.carries(op.X):
		return "+"
	case op.Op == token.AND, op.Op == token.AND_NOT && c.carries(op.X):
		return "&"
	case op.Op == token.MUL, op.Op == token.OR, op.Op == token.XOR:
		return update(op.Op.String())
	}
	return mixes
}

func (c *cell) combiner(call *ssa.Call) update {
	name := called(c.Reach, call)
	switch verb := strings.ToLower(name.Func); {
	case name.Is("", "append"), strings.HasPrefix(name.Func, "Append"):
		return appends
	case strings.HasPrefix(verb, "min") && !strings.HasPrefix(verb, "minus"), strings.HasSuffix(verb, "min"):
		return "min"
	case strings.HasPrefix(verb, "max"), strings.HasSuffix(verb, "max"):
		return "max"
	case slices.Contains([]string{"add", "sub", "plus", "minus"}, verb):
		if holdsFloats(call.Type()) {
			return addsFloats
		}
		return "+"
	}
	return mixes
}

func holdsFloats(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return holdsFloats(t.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool { return holdsFloats(field.Type()) })
	}
	return is(t, types.IsFloat|types.IsComplex)
}

// judge reports the cells whose final values, or whose values on the way, depend on the order.
func (g *region) judge(cells []*cell) {
	seeksExtreme := false
	for _, c := range cells {
		for _, v := range c.updates {
			c.fold(v)
		}
		if len(c.steps) > 0 && slices.ContainsFunc(cells, func(whole *cell) bool { return whole.index == nil && c.isPartOf(whole.place) }) {
			c.note(sets)
		}
		seeksExtreme = seeksExtreme || slices.Contains(c.kinds, extremes)
	}
	for _, c := range cells {
		if len(c.kinds) == 0 || c.isLoopCounter() {
			continue
		}
		kind := c.kinds[0]
		for _, bad := range []update{mixes, overwrites, joins, addsFloats} {
			if slices.Contains(c.kinds, bad) || bad == mixes && len(c.kinds) > 1 {
				kind = bad
			}
		}
		g.changes = g.changes || kind != sets && !c.sticky
		switch {
		case kind == overwrites && g.breaksTies():
		case kind == appends:
			g.examineCollected(c.write(), c.contents(), c.place)
			c.examineReads()
		case slices.Contains([]update{mixes, overwrites, joins, addsFloats}, kind):
			if g.EffectMatters(c.at) {
				g.leak(c.write(), string(kind), c.place)
			}
		case kind != extremes && !c.sticky && (kind != sets || !seeksExtreme && !g.breaksTies()):
			c.examineReads()
		}
	}
}

// isLoopCounter reports whether the cell is the index by which a loop goes through a slice or
// counts the results that it waits for.
func (c *cell) isLoopCounter() bool {
	return c.variable != nil && c.ranged == nil && slices.Equal(c.kinds, []update{"+"}) && slices.ContainsFunc(c.blocks, func(block *ssa.BasicBlock) bool {
		branch, ok := block.Instrs[len(block.Instrs)-1].(*ssa.If)
		return ok && c.carries(branch.Cond) && (block == c.header || slices.Contains(block.Succs, c.header)) && !slices.Contains(c.blocks, block.Succs[1])
	})
}

// write returns the instruction to blame.
func (c *cell) write() ssa.Instruction {
	for _, step := range c.steps {
		if _, phi := step.(*ssa.Phi); !phi && c.variable != nil {
			return step.(ssa.Instruction)
		}
	}
	return c.at
}

// contents returns values from which all later uses of the cell can be followed.
func (c *cell) contents() []ssa.Value {
	if c.variable != nil {
		return []ssa.Value{c.variable}
	}
	if slot, ok := c.place.(*ssa.IndexAddr); ok {
		return c.holders(slot.X)
	}
	if c.index != nil {
		return c.holders(c.place)
	}
	return c.updates
}

// breaksTies reports whether the region puts keys or ids in order, which settles who wins a tie.
func (g *region) breaksTies() bool {
	for pair := range g.comparisons() {
		x, y := pair[0], pair[1]
		unique := func(v ssa.Value) bool { return g.role(v) == key || isID(g.Reach, v) }
		if isID(g.Reach, x) && isID(g.Reach, y) || unique(x) && g.role(y) == varying || unique(y) && g.role(x) == varying {
			return true
		}
	}
	return false
}

// examineReads reports a turn that acts on what earlier turns have left in the cell.
func (c *cell) examineReads() {
	for _, instr := range c.instrs() {
		v, ok := instr.(ssa.Value)
		if !ok || !c.isRead(v) && !c.isPartOf(program.Loaded(v)) && !slices.Contains(c.steps, v) {
			continue
		}
		for _, use := range c.Uses(v) {
			result, _ := use.(ssa.Value)
			slot, indexes := use.(*ssa.IndexAddr)
			_, passes := use.(*ssa.Phi)
			switch {
			case !c.holds(use), passes, slices.Contains(c.steps, result), result != nil && c.isRead(result), sameValue(c.Written(use), c.place) && c.place != nil:
			case slices.Contains(c.writes, use):
			case indexes && program.Stored(slot) != nil, c.Foreign(use).Is("slices", "Contains"):
			case c.kinds[0] == sets && c.index != nil && c.role(c.index) != same && onlySkips(use):
			case c.EffectMatters(use) || len(c.calleesOf(use)) > 0:
				c.leak(use, "acts on a value that earlier turns have changed", c.place)
				return
			}
		}
	}
}

// onlySkips reports whether a use is the test in `if !seen[x] { seen[x] = true; … }`.
func onlySkips(use ssa.Instruction) bool {
	switch use.(type) {
	case *ssa.If, *ssa.Extract:
		return true
	}
	return false
}
