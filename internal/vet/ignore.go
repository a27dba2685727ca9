package vet

import (
	"go/ast"
	"go/token"
	"iter"
	"regexp"
	"strings"

	"github.com/samebits/samebits/internal/vet/program"
)

var ignoreComment = regexp.MustCompile(`^// ?samebits:ignore(\s.*)?$`)

// ignores yields each comment of a file that silences a line, with the reason that it gives.
func ignores(file *ast.File) iter.Seq2[*ast.Comment, string] {
	return func(yield func(*ast.Comment, string) bool) {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if match := ignoreComment.FindStringSubmatch(comment.Text); match != nil && !yield(comment, strings.TrimSpace(match[1])) {
					return
				}
			}
		}
	}
}

type line struct {
	file   string
	number int
}

// silencedLines returns the lines that comments silence, and the user's comments that give no reason.
func silencedLines(p *program.Program) (silenced map[line]bool, bare []token.Pos) {
	silenced = map[line]bool{}
	for _, pkg := range p.Packages {
		for _, file := range pkg.Files {
			for comment, reason := range ignores(file) {
				if reason != "" {
					at := p.Fset.Position(silencedBy(p.Fset, file, comment))
					silenced[line{at.Filename, at.Line}] = true
				} else if pkg.Own() {
					bare = append(bare, comment.Pos())
				}
			}
		}
	}
	return silenced, bare
}

// silencedBy returns a position on the line that a comment silences: its own, if it follows code
// there, and otherwise the next line of code.
func silencedBy(fset *token.FileSet, file *ast.File, comment *ast.Comment) token.Pos {
	lines, next := fset.File(comment.Pos()), file.FileEnd
	start := lines.LineStart(lines.PositionFor(comment.Pos(), false).Line)
	for node := range ast.Preorder(file) {
		switch node.(type) {
		case *ast.Comment, *ast.CommentGroup:
			continue
		}
		for _, pos := range []token.Pos{node.Pos(), node.End() - 1} {
			if pos >= start {
				next = min(next, pos)
			}
		}
	}
	return next
}
