package scenario

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"

	"github.com/samebits/samebits/internal/run/build"
)

// A sourceFile is one of the user's, with a copy of its text to edit for an overlay.
type sourceFile struct {
	*ast.File
	path   string
	text   []byte
	broken bool // it could be read only in part, and the compiler will say why
}

func parseAll(pkg *build.Package, names ...[]string) (files []sourceFile) {
	for _, name := range slices.Concat(names...) {
		file := sourceFile{path: filepath.Join(pkg.Dir, name)}
		var readErr, parseErr error
		file.text, readErr = os.ReadFile(file.path)
		file.File, parseErr = parser.ParseFile(token.NewFileSet(), file.path, append([]byte{}, file.text...), 0)
		file.broken = readErr != nil || parseErr != nil
		if file.broken {
			file.Decls = nil
		}
		files = append(files, file)
	}
	return files
}

func (f sourceFile) offset(pos token.Pos) int { return int(pos - f.FileStart) }

// blank overwrites a node with spaces, so that every other line and column stays where a report can point to it.
func (f sourceFile) blank(node ast.Node) {
	for i := f.offset(node.Pos()); i < f.offset(node.End()); i++ {
		if f.text[i] != '\n' {
			f.text[i] = ' '
		}
	}
}
