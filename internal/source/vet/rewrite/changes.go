package rewrite

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/samebits/samebits/internal/source/vet/program"
)

// Each function here returns a nil change if the code needs none, and an error that tells the user why it can't make one.

// Round puts a conversion around an expression, or around the result of a *= or /=, so that it can't be fused.
func Round(p *program.Program, node ast.Node) (*Change, error) {
	s := siteOf(p, node, Rounded)
	value, _ := node.(ast.Expr)
	assignment, assigns := node.(*ast.AssignStmt)
	if assigns {
		value = assignment.Lhs[0]
	} else if s.isConverted() || s.pkg.Info.Types[value].Value != nil {
		return nil, nil
	}
	name, err := s.typeName(s.pkg.Info.TypeOf(value))
	if err != nil {
		return nil, fmt.Errorf("this product may be fused, and %w", err)
	}
	if assigns {
		return s.unfold(assignment, name, " "+assignment.Tok.String()[:1])
	}
	if parens, ok := s.enclosing[0].(*ast.ParenExpr); ok && s.hasRoomBefore(parens) && !s.startsProduct(parens) {
		s.Node = parens // they become the conversion's own
		s.insert(parens.Lparen, name)
		return &s.Change, nil
	}
	s.insert(node.Pos(), name+"(")
	s.insert(node.End(), ")")
	return &s.Change, nil
}

// hasRoomBefore reports whether a name can go before a node that encloses the site, without running into a keyword.
func (s *site) hasRoomBefore(node ast.Node) bool {
	switch outer := s.enclosing[slices.IndexFunc(s.enclosing, func(outer ast.Node) bool { return outer.Pos() < node.Pos() })].(type) {
	case ast.Expr, *ast.AssignStmt, *ast.ValueSpec:
		return true
	case *ast.ReturnStmt:
		return outer.Return+token.Pos(len("return")) < node.Pos()
	}
	return false
}

// startsProduct reports whether a product that encloses the site starts with a node. Its own change may insert text
// there, and go vet would put two insertions in any order.
func (s *site) startsProduct(node ast.Node) bool {
	return slices.ContainsFunc(s.enclosing, func(outer ast.Node) bool {
		product, ok := outer.(*ast.BinaryExpr)
		return ok && product.Pos() == node.Pos() && (product.Op == token.MUL || product.Op == token.QUO)
	})
}

// isConverted reports whether the site's expression is all that a conversion to a number holds, but for signs.
func (s *site) isConverted() bool {
	for _, outer := range s.enclosing {
		switch outer := outer.(type) {
		case *ast.ParenExpr, *ast.UnaryExpr:
		case *ast.CallExpr:
			to := s.pkg.Info.Types[outer.Fun]
			return to.IsType() && always(to.Type, reals)
		default:
			return false
		}
	}
	return false
}

// unfold turns x op= y into x = function(x between y). The calls in x must run once, so they are hoisted.
func (s *site) unfold(a *ast.AssignStmt, function, between string) (*Change, error) {
	if s.isLookedUpEarly(a.Lhs[0]) && s.writers.mayWrite(s.pkg.Info, a.Rhs[0]) {
		return nil, errOrder
	}
	var lastCall ast.Node
	for _, operation := range s.operationsBeside(append([]ast.Node{a.Lhs[0]}, s.path()...), a.Rhs[0]) {
		if operation.timing == early && !s.isRepeatable(operation.Expr) {
			lastCall = operation
		}
	}
	if lastCall != nil && s.hoistThrough(lastCall.End()) != nil {
		return nil, fmt.Errorf("the left side of this %s can't be worked out twice: give its key or index a variable", a.Tok)
	}
	s.edits = append(s.edits, edit{pos: a.TokPos, end: a.TokPos + 2, text: "= " + function + "(", copied: a.Lhs[0], after: between})
	// The right side is worked out first. A product there gets a conversion of its own only if a sum may meet it.
	closing := ")"
	if _, compound := a.Rhs[0].(*ast.BinaryExpr); compound && s.Kind == Rounded {
		s.insert(a.Rhs[0].Pos(), "(")
		closing += ")"
	}
	s.insert(a.End(), closing)
	return &s.Change, nil
}

// isRepeatable reports whether an expression can be written twice: it calls no function but len, and receives nothing.
func (s *site) isRepeatable(e ast.Expr) bool {
	for node := range ast.Preorder(e) {
		switch node := node.(type) {
		case *ast.CallExpr:
			name, _ := node.Fun.(*ast.Ident)
			if !s.pkg.Info.Types[node.Fun].IsType() && s.pkg.Info.Uses[name] != types.Universe.Lookup("len") {
				return false
			}
		case *ast.UnaryExpr:
			if node.Op == token.ARROW {
				return false
			}
		}
	}
	return true
}

// SpellOut calls package ieee for a complex product or quotient, inside which no conversion reaches.
func SpellOut(p *program.Program, operation ast.Node) (*Change, error) {
	s := siteOf(p, operation, Complex)
	binary, _ := operation.(*ast.BinaryExpr)
	assignment, assigns := operation.(*ast.AssignStmt)
	name, value := "ComplexDiv", ast.Expr(binary)
	if assigns {
		value = assignment.Lhs[0]
	}
	if assigns && assignment.Tok == token.MUL_ASSIGN || !assigns && binary.Op == token.MUL {
		name = "ComplexMul"
	}
	if !always(s.pkg.Info.TypeOf(value), complexes) {
		return nil, errors.New("this may be complex or real, and only a complex one can call ieee." + name)
	}
	function, err := s.ieee(name)
	if err != nil {
		return nil, err
	} else if assigns {
		return s.unfold(assignment, function, ",")
	}
	if err := s.keepOrder(); err != nil {
		return nil, err
	}
	s.insert(binary.Pos(), function+"(")
	if binary.X.End() == binary.OpPos {
		s.replace(binary.OpPos, binary.OpPos+1, ", ")
	} else if binary.X.End()+1 == binary.OpPos {
		s.replace(binary.X.End(), binary.OpPos+1, ",")
	} else {
		s.replace(binary.OpPos, binary.OpPos+1, ",")
	}
	s.insert(binary.End(), ")")
	return &s.Change, nil
}

var inIEEE = strings.Fields("Sin Cos Sincos Tan Asin Acos Atan Atan2 Exp Exp2 Log Log2 Log10 Pow Hypot Cbrt Tanh")

// HasTwin reports whether package ieee has a function that can take the place of a foreign one.
func HasTwin(name program.Name) bool { return name.Pkg == "math" && slices.Contains(inIEEE, name.Func) }

// CallIEEE names package ieee's function in the place of package math's. The name may be qualified or bare.
func CallIEEE(p *program.Program, use ast.Expr, name program.Name) (*Change, error) {
	if !HasTwin(name) {
		return nil, fmt.Errorf("package ieee has no %s", name.Short())
	}
	s := siteOf(p, use, MathCall)
	function, err := s.ieee(name.Func)
	if err != nil {
		return nil, err
	}
	s.replace(use.Pos(), use.End(), function)
	return &s.Change, nil
}

// Convert turns a conversion from a float to an integer into a call of ieee.Convert.
func Convert(p *program.Program, conversion *ast.CallExpr) (*Change, error) {
	s := siteOf(p, conversion, Conversion)
	if !s.isEvaluated() {
		return nil, nil
	}
	function, err := s.ieee("Convert")
	if err != nil {
		return nil, err
	}
	if err := s.keepOrder(); err != nil {
		return nil, err
	}
	s.callGeneric(function, conversion)
	return &s.Change, nil
}

// callGeneric turns T(x) into function[T](x).
func (s *site) callGeneric(function string, conversion *ast.CallExpr) {
	s.insert(conversion.Pos(), function+"[")
	s.insert(conversion.Lparen, "]")
}

// mayConvertFloat reports whether a conversion may be one from a float to an integer, for some type arguments.
func mayConvertFloat(from, to types.Type) bool {
	return mayBeFloat(from) && always(to, reals) && !always(to, floats) && !types.Identical(from, to)
}

// isEvaluated is false where only the length of an array is asked for. A call there would have the operand evaluated.
func (s *site) isEvaluated() bool {
	path := s.path()
	if slices.ContainsFunc(path, s.isConstant) {
		return false
	}
	unit := unitOf(path)
	loop, ok := path[unit+1].(*ast.RangeStmt)
	if !ok || path[unit] != loop.X || !s.isRepeatable(loop.X) {
		return true
	}
	if value, named := loop.Value.(*ast.Ident); loop.Value != nil && (!named || value.Name != "_") {
		return true
	}
	_, isArray := program.Pointee(s.pkg.Info.TypeOf(loop.X)).Underlying().(*types.Array)
	return !isArray
}
