package scenario

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samebits/samebits/internal/build"
)

// findScenarios speaks of the user's code where the compiler would speak of the generated main package.
func findScenarios(pkg *build.Package) error {
	switch sim, imported := pkg.Dependency(simPath); {
	case pkg.Name == "main":
		return fmt.Errorf("%s is package main, which can't be imported: move Scenarios and the simulation to a package of their own", pkg.Pattern)
	case !imported:
		return fmt.Errorf("%s does not import %s: it must export %s", pkg.Pattern, simPath, signature)
	case sim.Error != nil:
		cause, _, _ := strings.Cut(sim.Error.Err, "\n")
		return fmt.Errorf("the samebits library is not set up in this module: add it to go.mod as its README says, and run go mod tidy\n%s",
			strings.TrimSuffix(cause, "; to add it:"))
	}
	for _, name := range slices.Concat(pkg.GoFiles, pkg.CgoFiles) {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(pkg.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil // the compiler says it better
		}
		if declared, misfit := declaresScenarios(file); misfit != "" {
			return fmt.Errorf("in %s, Scenarios is %s: declare it as %s", pkg.Pattern, misfit, signature)
		} else if declared {
			return nil
		}
	}
	return fmt.Errorf("%s has no Scenarios: add %s to a file that is not a test", pkg.Pattern, signature)
}

// declaresScenarios also says what Scenarios is, if the syntax alone shows that it does not fit.
func declaresScenarios(file *ast.File) (declared bool, misfit string) {
	const name = "Scenarios"
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv != nil || decl.Name.Name != name {
				continue
			}
			if decl.Type.Params.NumFields() != 0 || decl.Type.Results.NumFields() != 1 || isScenario(decl.Type.Results.List[0].Type) {
				return true, "a " + types.ExprString(decl.Type)
			}
			return true, ""
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				value, ok := spec.(*ast.ValueSpec)
				if !ok || !slices.ContainsFunc(value.Names, func(id *ast.Ident) bool { return id.Name == name }) {
					continue
				}
				if len(value.Values) == 1 && isLiteral(value.Values[0]) {
					return true, "a variable"
				}
				return true, ""
			}
		}
	}
	return false, ""
}

func isScenario(e ast.Expr) bool {
	selector, ok := e.(*ast.SelectorExpr)
	return ok && selector.Sel.Name == "Scenario"
}

func isLiteral(e ast.Expr) bool {
	_, ok := e.(*ast.CompositeLit)
	return ok
}
