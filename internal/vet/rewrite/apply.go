package rewrite

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/format"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/samebits/samebits/internal/vet/program"
)

// Apply returns a file's text with changes made. If gofmt had nothing to say of the file, that stays so.
func Apply(p *program.Program, text []byte, changes []*Change) ([]byte, error) {
	crlf := bytes.Contains(text, []byte("\r\n"))
	inStyle := func(text []byte) []byte {
		if crlf {
			return bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
		}
		return text
	}
	lines := token.NewFileSet().AddFile("", -1, len(text))
	lines.SetLinesForContent(text)
	offset := func(pos token.Pos) int {
		at := p.Origin(pos)
		return min(lines.Offset(lines.LineStart(min(at.Line, lines.LineCount())))+at.Column-1, len(text))
	}
	var edited []byte
	done := 0
	for _, edit := range inOrder(p, changes) {
		start := max(offset(edit.Pos), done)
		edited = append(append(edited, text[done:start]...), inStyle(edit.NewText)...)
		done = max(offset(edit.End), start)
	}
	edited = append(edited, text[done:]...)

	formatted, err := format.Source(edited)
	if before, _ := format.Source(text); err != nil || !bytes.Equal(inStyle(before), text) {
		return edited, err
	}
	return inStyle(formatted), nil
}

// inOrder returns the edits by position. Where several meet, what ends closes before what starts opens, the outer first.
func inOrder(p *program.Program, changes []*Change) (edits []analysis.TextEdit) {
	size := func(c *Change) token.Pos { return c.Node.End() - c.Node.Pos() }
	for _, c := range slices.SortedStableFunc(slices.Values(changes), func(a, b *Change) int { return cmp.Compare(size(b), size(a)) }) {
		for _, added := range c.Imports {
			if !slices.ContainsFunc(edits, func(e analysis.TextEdit) bool { return bytes.Equal(e.NewText, added.NewText) }) {
				edits = append(edits, added)
			}
		}
		edits = append(edits, c.Edits...)
	}
	rank := func(e analysis.TextEdit) int {
		switch text := string(e.NewText); {
		case e.End > e.Pos:
			return 3
		case strings.HasSuffix(text, "}"):
			return 1
		case strings.HasPrefix(text, ")"):
			return 0
		}
		return 2
	}
	edits = append(edits, dropMath(p, changes)...)
	slices.SortStableFunc(edits, func(a, b analysis.TextEdit) int { return cmp.Or(cmp.Compare(a.Pos, b.Pos), rank(a)-rank(b)) })
	return edits
}

// dropMath removes each import of package math that the changes leave unused.
func dropMath(p *program.Program, changes []*Change) []analysis.TextEdit {
	s := siteOf(p, changes[0].Node, MathCall)
	used := false
	ast.Inspect(s.file, func(node ast.Node) bool {
		if slices.ContainsFunc(changes, func(c *Change) bool { return c.Kind == MathCall && c.Node == node }) {
			return false
		}
		name, _ := node.(*ast.Ident)
		object := s.pkg.Info.Uses[name]
		used = used || object != nil && object.Pkg() != nil && object.Pkg().Path() == "math"
		return true
	})
	for _, spec := range s.file.Imports {
		if used || spec.Path.Value != `"math"` || spec.Name != nil && spec.Name.Name == "_" {
			continue
		}
		gone := ast.Node(spec)
		if decl := p.Enclosing(spec)[1].(*ast.GenDecl); !decl.Lparen.IsValid() {
			gone = decl
		}
		start, end := s.wholeLine(gone)
		s.replace(start, end, "")
	}
	return s.Edits
}

// wholeLine widens a node to its line, if no other code or comment is on it.
func (s *site) wholeLine(node ast.Node) (start, end token.Pos) {
	lines := s.fset.File(node.Pos())
	line := lines.PositionFor(node.Pos(), false).Line
	if line == lines.LineCount() {
		return node.Pos(), node.End()
	}
	start, end = lines.LineStart(line), lines.LineStart(line+1)
	if node.Pos()-start > 1 || end-node.End() > token.Pos(len("\r\n")) {
		return node.Pos(), node.End()
	}
	return start, end
}
