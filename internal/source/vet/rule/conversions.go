package rule

import (
	"go/constant"
	"go/token"
	"go/types"
	"iter"
	"math"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/samebits/samebits/internal/source/vet/program"
	"github.com/samebits/samebits/internal/source/vet/rewrite"
)

func findConversions(unsigned bool) func(*program.Reach) []Hazard {
	return func(r *program.Reach) (hazards []Hazard) {
		for body, conversion := range openConversions(r, unsigned) {
			hazards = append(hazards, conversionHazard(r, body, conversion))
		}
		return hazards
	}
}

// openConversions yields the conversions of floats to integers that matter, and that are not known to be in range.
func openConversions(r *program.Reach, unsigned bool) iter.Seq2[*program.Body, *ssa.Convert] {
	return func(yield func(*program.Body, *ssa.Convert) bool) {
		for body, conversion := range program.Code[*ssa.Convert](r.Bodies) {
			if !is(conversion.X.Type(), types.IsFloat) || !is(conversion.Type(), types.IsInteger) || is(conversion.Type(), types.IsUnsigned) != unsigned {
				continue
			}
			fits, got := spanOfType(conversion.Type()), bounds{Reach: r}.at(conversion.X, conversion.Block())
			inRange := (got.low >= fits.low || got.low > fits.low-1) && got.high <= fits.high+1
			if !inRange && r.MayMatter(conversion) && !yield(body, conversion) {
				return
			}
		}
	}
}

func conversionHazard(r *program.Reach, body *program.Body, conversion *ssa.Convert) Hazard {
	found := hazard(r, body, conversion, "a float that does not fit in "+typeString(conversion.Type())+" converts to a different number on each target")
	if call := r.CallAt(conversion.Pos()); call != nil {
		found.Edits = editsOf(rewrite.Convert(r.Program, call))
	}
	return found
}

// A span holds all that a number can be, NaN aside.
type span struct{ low, high float64 }

var anything = span{math.Inf(-1), math.Inf(1)}

func (s span) join(o span) span { return span{min(s.low, o.low), max(s.high, o.high)} }

// limit is the span of a value that the user clamps with. One that is not known is taken on trust.
func (s span) limit() span {
	if math.IsInf(s.low, 0) || math.IsInf(s.high, 0) {
		return span{}
	}
	return s
}

func spanOfType(t types.Type) span {
	if !is(t, types.IsInteger) {
		return anything
	}
	values := math.Ldexp(1, 8*int(program.Wide.Sizeof(t)))
	if is(t, types.IsUnsigned) {
		return span{0, values - 1}
	}
	return span{-values / 2, values/2 - 1}
}

// bounds works out spans, to a limited depth.
type bounds struct {
	*program.Reach
	depth int
	args  map[ssa.Value]span // of the call whose callee is being looked at
	phis  map[phiAt]span     // those worked out so far. A loop with many ways round would otherwise take hours.
}

type phiAt struct {
	*ssa.Phi
	depth int
}

// at returns the span of v in a block, given the comparisons on the way there.
func (b bounds) at(v ssa.Value, block *ssa.BasicBlock) span {
	b.depth++
	if b.depth > 10 {
		return spanOfType(v.Type())
	}
	s := b.of(v, block)
	for ; block != nil; block = block.Idom() {
		if len(block.Preds) == 1 {
			s = b.narrow(s, v, block.Preds[0], block)
		}
	}
	return s
}

// narrow applies what the branch from one block to another says of v.
func (b bounds) narrow(s span, v ssa.Value, from, to *ssa.BasicBlock) span {
	test, ok := condition(from).(*ssa.BinOp)
	if !ok || !isOrdering(test) {
		return s
	}
	other, below := test.Y, (test.Op == token.LSS || test.Op == token.LEQ) == (from.Succs[0] == to)
	if sameValue(test.Y, v) {
		other, below = test.X, !below
	} else if !sameValue(test.X, v) {
		return s
	}
	limit := b.at(other, nil).limit()
	if below {
		s.high = min(s.high, limit.high)
	} else {
		s.low = max(s.low, limit.low)
	}
	return s
}

func (b bounds) of(v ssa.Value, block *ssa.BasicBlock) span {
	switch v := v.(type) {
	case *ssa.Const:
		if is(v.Type(), types.IsInteger|types.IsFloat) {
			number, _ := constant.Float64Val(v.Value)
			return span{number, number}
		}
	case *ssa.Parameter:
		if s, known := b.args[v]; known {
			return s
		}
	case *ssa.ChangeType:
		return b.at(v.X, block)
	case *ssa.Convert:
		if s, fits := b.at(v.X, block), spanOfType(v.Type()); s.join(fits) == fits {
			return s
		}
	case *ssa.Phi:
		return b.ofPhi(v)
	case *ssa.BinOp:
		if s, fits := b.ofOperation(v, block), spanOfType(v.Type()); s.join(fits) == fits {
			return s
		}
	case *ssa.Call:
		return b.ofCall(v, block)
	}
	return spanOfType(v.Type())
}

func (b bounds) ofPhi(phi *ssa.Phi) span {
	if known, ok := b.phis[phiAt{phi, b.depth}]; ok {
		return known
	}
	if b.phis == nil {
		b.phis = map[phiAt]span{}
	}
	s := span{math.Inf(1), math.Inf(-1)}
	for i, edge := range phi.Edges {
		from := phi.Block().Preds[i]
		if isLimit(edge, from) {
			s = s.join(b.at(edge, from).limit())
		} else {
			s = s.join(b.narrow(b.at(edge, from), edge, from, phi.Block()))
		}
	}
	b.phis[phiAt{phi, b.depth}] = s
	return s
}

// isLimit reports whether a block is the body of `if x > v { x = v }`.
func isLimit(v ssa.Value, block *ssa.BasicBlock) bool {
	test := orderingBefore(block)
	return test != nil && len(block.Succs) == 1 && sameValue(test.Y, v)
}

// orderingBefore returns the comparison that alone leads to a block, or nil.
func orderingBefore(block *ssa.BasicBlock) *ssa.BinOp {
	if len(block.Preds) != 1 {
		return nil
	}
	if test, ok := condition(block.Preds[0]).(*ssa.BinOp); ok && isOrdering(test) {
		return test
	}
	return nil
}

func (b bounds) ofOperation(op *ssa.BinOp, block *ssa.BasicBlock) span {
	x, y := b.at(op.X, block), b.at(op.Y, block)
	switch op.Op {
	case token.ADD:
		return span{x.low + y.low, x.high + y.high}
	case token.SUB:
		return span{x.low - y.high, x.high - y.low}
	case token.QUO:
		if y.low <= 0 {
			break
		}
		y = span{1 / y.high, 1 / y.low}
		fallthrough
	case token.MUL:
		corners := [...]float64{x.low * y.low, x.low * y.high, x.high * y.low, x.high * y.high}
		return span{min(corners[0], corners[1], corners[2], corners[3]), max(corners[0], corners[1], corners[2], corners[3])}
	case token.REM:
		if x.low >= 0 {
			return span{0, y.high - 1}
		}
		return span{1 - y.high, y.high - 1}
	case token.AND:
		if y.low >= 0 {
			return span{0, y.high}
		}
	}
	return anything
}

func (b bounds) ofCall(call *ssa.Call, block *ssa.BasicBlock) span {
	name, args := b.Foreign(call), call.Call.Args
	switch {
	case (name.Is("", "min max") || name.Is("math", "Min Max")) && len(args) == 2:
		x, y := b.at(args[0], block), b.at(args[1], block)
		if x != x.limit() && y == anything {
			y = y.limit()
		} else if y != y.limit() && x == anything {
			x = x.limit()
		}
		if strings.EqualFold(name.Func, "min") {
			return span{min(x.low, y.low), min(x.high, y.high)}
		}
		return span{max(x.low, y.low), max(x.high, y.high)}
	case name.Is(program.FixedPath, "Q16.Clamp Q32.Clamp"):
		return b.at(args[1], block).limit().join(b.at(args[2], block).limit())
	case name.Is("math", "Floor Ceil Trunc Round RoundToEven"):
		s := b.at(args[0], block)
		return span{math.Floor(s.low), math.Ceil(s.high)}
	case name.Is("math", "Abs"):
		s := b.at(args[0], block)
		return span{0, max(-s.low, s.high)}
	case name.Is("math", "Sqrt"):
		return span{0, math.Sqrt(b.at(args[0], block).high)}
	case name.Is("math", "Mod"):
		x, y := b.at(args[0], block), b.at(args[1], block)
		return span{max(min(x.low, 0), -y.high), y.high}
	case name.Is("math", "Sin Cos"), name.Is(program.IEEEPath, "Sin Cos Sin32 Cos32"):
		return span{-1, 1}
	case name.Is("math/rand", "Float* Rand.Float*"), name.Is("math/rand/v2", "Float* Rand.Float*"):
		return span{0, 1}
	}
	callee := call.Call.StaticCallee()
	if callee == nil || callee.Blocks == nil {
		return spanOfType(call.Type())
	}
	inner := bounds{Reach: b.Reach, depth: b.depth, args: map[ssa.Value]span{}}
	for i, param := range callee.Params {
		if is(param.Type(), types.IsInteger|types.IsFloat) {
			inner.args[param] = b.at(args[i], block)
		}
	}
	s := span{math.Inf(1), math.Inf(-1)}
	for _, exit := range callee.Blocks {
		if result, ok := exit.Instrs[len(exit.Instrs)-1].(*ssa.Return); ok {
			s = s.join(inner.returned(result.Results[0], exit))
		}
	}
	return s
}

// returned is the span of a result. In `if x > v { return v }` that is a limit, unless x is the known one.
func (b bounds) returned(v ssa.Value, exit *ssa.BasicBlock) span {
	if test := orderingBefore(exit); test != nil && sameValue(test.Y, v) {
		if x := b.at(test.X, nil); x != x.limit() {
			return b.at(v, nil).limit()
		}
	}
	return b.at(v, exit)
}
