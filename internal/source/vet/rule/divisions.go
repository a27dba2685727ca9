package rule

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/samebits/samebits/internal/source/vet/program"
)

// findZeroDivisions finds the conversions to signed integers that a division by zero can feed.
func findZeroDivisions(r *program.Reach) (hazards []Hazard) {
	for body, conversion := range openConversions(r, false) {
		division := zeroDivision(r, conversion.X, false)
		if division == nil {
			division = zeroDivision(r, conversion.X, true)
		}
		if division == nil {
			continue
		}
		at := r.Origin(program.Pos(division))
		found := conversionHazard(r, body, conversion)
		found.Root = fmt.Sprintf("the division at %s:%d", filepath.Base(at.Filename), at.Line)
		found.What = found.Root + " can be by zero, and its infinity or NaN converts to a different " + typeString(conversion.Type()) + " on each target"
		hazards = append(hazards, found)
	}
	return hazards
}

// zeroDivision returns the nearest division of floats that v is computed from and whose divisor can be zero, or nil.
// The search takes a coordinate of one vector for that of any other. So if it goes through vectors, only a division that
// is near the state counts, or one on the radar would be blamed for every unit's cell.
func zeroDivision(r *program.Reach, v ssa.Value, throughVectors bool) (division *ssa.BinOp) {
	program.Traverse([]ssa.Value{v}, func(v ssa.Value) []ssa.Value {
		if division != nil || !is(v.Type(), types.IsFloat) || isCoordinate(v) && !throughVectors {
			return nil
		}
		switch v := v.(type) {
		case *ssa.BinOp:
			if v.Op != token.QUO {
				return []ssa.Value{v.X, v.Y}
			}
			counts := !throughVectors || r.Influence(v) >= program.Near
			if counts && (zeroSearch{r, map[ssa.Value]bool{}}).finds(v.Y, v.Block(), false) {
				division = v
			}
			return []ssa.Value{v.X}
		case *ssa.Call:
			if name := r.Foreign(v); name.Is("math", "Floor Ceil Trunc Round RoundToEven Abs Sqrt Pow") || name.Is("", "min max") || name.Is("math", "Min Max") {
				return v.Call.Args
			}
			// A helper's parameters lead to all its callers, so the search stays with this one's arguments.
			var sources []ssa.Value
			for _, callee := range r.Callees(v) {
				sources = slices.Concat(sources, program.Results(callee), v.Call.Args)
			}
			return sources
		case *ssa.Parameter:
			if !slices.ContainsFunc(program.Results(v.Parent()), func(result ssa.Value) bool { return is(result.Type(), types.IsFloat) }) {
				return r.Origins(v)
			}
			return nil
		}
		return sourcesOf(r, v)
	})
	return division
}

// isCoordinate reports whether v is read from a struct that holds nothing but floats.
func isCoordinate(v ssa.Value) bool {
	field := cmp.Or(program.Loaded(v), v)
	if program.FieldOf(field) == nil {
		return false
	}
	owner := program.Pointee(program.Outer(field).Type()).Underlying().(*types.Struct)
	return !slices.ContainsFunc(slices.Collect(owner.Fields()), func(f *types.Var) bool { return !is(f.Type(), types.IsFloat) })
}

// sourcesOf returns the values that a number is a copy of, but for its sign and its type. It is nil if they are not known.
func sourcesOf(r *program.Reach, v ssa.Value) []ssa.Value {
	switch v := v.(type) {
	case *ssa.Convert:
		return []ssa.Value{v.X}
	case *ssa.ChangeType:
		return []ssa.Value{v.X}
	case *ssa.Field:
		return r.Contents(v)
	case *ssa.UnOp:
		if v.Op == token.SUB {
			return []ssa.Value{v.X}
		}
		return r.Contents(v.X)
	case *ssa.Phi, *ssa.Parameter, *ssa.Extract:
		return r.Origins(v)
	}
	return nil
}

// A zeroSearch looks for a way in which a number can be zero.
type zeroSearch struct {
	*program.Reach
	seen map[ssa.Value]bool
}

// finds reports whether v can be zero in a block. A stored value is one that was put in a field or a variable earlier.
func (z zeroSearch) finds(v ssa.Value, block *ssa.BasicBlock, stored bool) bool {
	if z.seen[v] {
		return false
	}
	if s := (bounds{Reach: z.Reach}).at(v, block); !stored && (s.low > 0 || s.high < 0) || isConstant(v) && s != (span{}) {
		return false
	}
	for at := block; at != nil; at = at.Idom() {
		if len(at.Preds) == 1 && z.rulesOut(v, at.Preds[0], at) {
			return false
		}
	}
	z.seen[v] = true
	finds := func(part ssa.Value) bool { return z.finds(part, block, stored) }
	sources := sourcesOf(z.Reach, v)
	switch v := v.(type) {
	case *ssa.Phi:
		for i, edge := range v.Edges {
			if from := v.Block().Preds[i]; !z.rulesOut(edge, from, v.Block()) && z.finds(edge, from, stored) {
				return true
			}
		}
		return false
	case *ssa.Parameter: // the caller may have made the test
		index := slices.Index(v.Parent().Params, v)
		return sources == nil || slices.ContainsFunc(z.Callers(v.Parent()), func(call ssa.CallInstruction) bool {
			return z.finds(program.Args(call)[index], call.Block(), stored)
		})
	case *ssa.BinOp:
		switch {
		case v.Op == token.MUL:
			return finds(v.X) || finds(v.Y)
		case v.Op == token.QUO && is(v.Type(), types.IsFloat):
			return finds(v.X)
		case v.Op == token.ADD && !stored: // n + 1 is taken on trust, but a counter that grows so starts at zero
			return finds(v.X) && finds(v.Y)
		}
		return true
	case *ssa.Convert:
		return is(v.X.Type(), types.IsFloat) && is(v.Type(), types.IsInteger) || finds(v.X)
	case *ssa.ChangeType:
		return finds(v.X)
	case *ssa.Call:
		switch name := z.Foreign(v); {
		case name.Is("math", "Sqrt Abs Ceil Pow"):
			return finds(v.Call.Args[0])
		case name.Is("", "max"), name.Is("math", "Max"):
			return !slices.ContainsFunc(v.Call.Args, func(arg ssa.Value) bool { return !finds(arg) })
		}
		for _, callee := range z.Callees(v) {
			sources = append(sources, program.Results(callee)...)
		}
	case *ssa.Field, *ssa.UnOp:
		stored = true
	}
	return sources == nil || slices.ContainsFunc(sources, func(source ssa.Value) bool {
		var made *ssa.BasicBlock
		if instr, ok := source.(ssa.Instruction); ok {
			made = instr.Block()
		}
		return z.finds(source, made, stored)
	})
}

// rulesOut reports whether the branch from one block to another says that v is not zero. To be greater than some other
// number is taken for that, unless the other is a negative constant.
func (z zeroSearch) rulesOut(v ssa.Value, from, to *ssa.BasicBlock) bool {
	test, ok := condition(from).(*ssa.BinOp)
	if !ok {
		return false
	}
	isIt := func(side ssa.Value) bool {
		if called(z.Reach, side).Is("math", "Abs") {
			side = side.(*ssa.Call).Call.Args[0]
		}
		return sameValue(unconverted(side), unconverted(v))
	}
	op, other := test.Op, test.Y
	if from.Succs[0] != to {
		op = negated[op]
	}
	if isIt(test.Y) {
		op, other = mirrored[op], test.X
	} else if !isIt(test.X) {
		return false
	}
	limit := bounds{Reach: z.Reach}.at(other, nil)
	switch op {
	case token.NEQ:
		return limit == span{}
	case token.GTR:
		return limit.high >= 0
	case token.GEQ:
		return limit.high > 0
	case token.LSS:
		return limit.high <= 0
	}
	return false
}

var (
	negated = map[token.Token]token.Token{
		token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ, token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR,
	}
	mirrored = map[token.Token]token.Token{
		token.EQL: token.EQL, token.NEQ: token.NEQ, token.LSS: token.GTR, token.GTR: token.LSS, token.LEQ: token.GEQ, token.GEQ: token.LEQ,
	}
)
