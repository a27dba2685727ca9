package program

import (
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/ast/astutil"
)

// Syntax returns the nodes that enclose pos, innermost first.
func (p *Program) Syntax(pos token.Pos) []ast.Node { return p.around(pos, pos+1) }

// Enclosing returns a node and all that enclose it, innermost first.
func (p *Program) Enclosing(node ast.Node) []ast.Node {
	path := p.around(node.Pos(), node.End())
	return path[slices.Index(path, node):]
}

func (p *Program) around(pos, end token.Pos) []ast.Node {
	file := p.files[p.Fset.File(pos)].file
	if file == nil {
		return nil
	}
	path, _ := astutil.PathEnclosingInterval(file, pos, end)
	return path
}

// CallAt returns the call or conversion whose opening parenthesis is at pos, or nil.
func (p *Program) CallAt(pos token.Pos) *ast.CallExpr {
	for _, node := range p.Syntax(pos) {
		if call, ok := node.(*ast.CallExpr); ok && call.Lparen == pos {
			return call
		}
	}
	return nil
}

// Operands returns the binary expression or the assignment with an operator that an instruction at pos comes from.
func (p *Program) Operands(pos token.Pos) (operation ast.Node, x, y ast.Expr) {
	for _, node := range p.Syntax(pos) {
		switch node := node.(type) {
		case *ast.BinaryExpr:
			if node.OpPos == pos {
				return node, node.X, node.Y
			}
		case *ast.AssignStmt:
			if node.Tok != token.ASSIGN && node.Tok != token.DEFINE && pos <= node.TokPos {
				return node, node.Lhs[0], node.Rhs[0]
			}
		}
	}
	return nil, nil, nil
}

// Source returns the function or the variable's declaration that a body is written as, or nil.
func (p *Program) Source(body *Body) ast.Node {
	if body.Global == nil {
		if syntax := body.Func.Syntax(); syntax != nil && p.PackageAt(syntax.Pos()) != nil {
			return syntax
		}
		return nil
	}
	for _, node := range p.Syntax(body.declared) {
		if spec, ok := node.(*ast.ValueSpec); ok {
			return spec
		}
	}
	return nil
}

// Origin returns where pos is in the user's file. For a file that uses cgo, vet reads a copy that cgo rewrote.
func (p *Program) Origin(pos token.Pos) token.Position {
	return p.Fset.PositionFor(pos, filepath.Dir(p.Fset.File(pos).Name()) != p.PackageAt(pos).Dir)
}

// IsCgo reports whether pos is in code that cgo added, which is in none of the user's files.
func (p *Program) IsCgo(pos token.Pos) bool {
	return filepath.Dir(p.Origin(pos).Filename) != p.PackageAt(pos).Dir
}

// Declaration names the function, type or variable whose source holds pos, as in "example.com/game.Unit.move".
func (p *Program) Declaration(pos token.Pos) string {
	pkg, name := p.PackageAt(pos), Name{}
	if pkg == nil {
		return ""
	}
	for _, node := range p.Syntax(pos) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			name = NameOf(pkg.Info.Defs[node.Name].(*types.Func))
		case *ast.TypeSpec:
			name = Name{Func: node.Name.Name}
		case *ast.ValueSpec:
			name = Name{Func: node.Names[0].Name}
		}
	}
	name.Pkg = pkg.ImportPath
	return name.String()
}

// Comments returns the comments of a file.
func Comments(file *ast.File) (comments []*ast.Comment) {
	for _, group := range file.Comments {
		comments = append(comments, group.List...)
	}
	return comments
}
