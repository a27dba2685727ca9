package setup

import (
	_ "embed" // for firstScenario
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed first.go.txt
var firstScenario []byte

// writeScenario starts the package that commands check by default, unless the folder has one.
func (j *job) writeScenario() error {
	dir := filepath.Join(j.done.WorkDir, "scenarios")
	entries, _ := os.ReadDir(dir) // if it can't be read, creating the file says why
	var files []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".go") {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	if len(files) == 0 {
		return j.journal.create(filepath.Join(dir, "scenarios.go"), firstScenario)
	}
	if !slices.ContainsFunc(files, declaresScenarios) {
		j.warn("No first scenario was written, because %s already holds a package. "+
			"Add func Scenarios() []sim.Scenario to it, or to another package that you name in each command.", relative(j.game.dir, dir))
	}
	return nil
}

func declaresScenarios(path string) bool {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
	return err == nil && slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool {
		f, ok := decl.(*ast.FuncDecl)
		return ok && f.Recv == nil && f.Name.Name == "Scenarios"
	})
}
