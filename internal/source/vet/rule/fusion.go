package rule

import (
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"

	"github.com/samebits/samebits/internal/source/vet/program"
	"github.com/samebits/samebits/internal/source/vet/rewrite"
	"github.com/samebits/samebits/internal/toolchain/bisect"
	"github.com/samebits/samebits/internal/toolchain/gotool"
)

// A Site is a sum that the compiler fuses with a product: the calls that it was inlined through,
// outermost first, and then the operator itself.
type Site []token.Pos

// Fusions is what the compiler said of a program.
type Fusions struct {
	sites    []Site
	compiled map[string]bool // the files that it was able to compile
}

// ListFused asks the compiler where it fuses for arm64, which fuses the most. Code that multiplies
// no floats needs no compiler. C can't be compiled for arm64 on every machine, so cgo is off.
func ListFused(ctx context.Context, g gotool.Go, reaches []*program.Reach) (Fusions, error) {
	var plain, tested []string
	for _, r := range reaches {
		if !multiplies(r) {
			continue
		}
		// A package with no floats of its own may inline or instantiate those of another.
		for _, body := range r.Bodies {
			switch pkg := r.PackageAt(program.Pos(body.Instrs[0])); {
			case pkg == nil || pkg.Trusted():
			case pkg.Tested != "":
				tested = append(tested, pkg.Tested)
			default:
				plain = append(plain, pkg.ImportPath)
			}
		}
	}
	found := Fusions{compiled: map[string]bool{}}
	for test, paths := range [][]string{plain, tested} {
		if paths == nil {
			continue
		}
		if err := found.compile(ctx, g, reaches[0].Program, slices.Compact(slices.Sorted(slices.Values(paths))), test == 1); err != nil {
			return found, fmt.Errorf("the fusion rule could not run the compiler for arm64 (--disable fusion goes on without it):\n%w", err)
		}
	}
	return found, nil
}

// compile compiles those of the packages that it can, perhaps with their test files, and links nothing.
func (f *Fusions) compile(ctx context.Context, g gotool.Go, p *program.Program, paths []string, test bool) error {
	args := []string{"list", "-e", "-export", "-buildvcs=false", fmt.Sprint("-test=", test),
		`-f={{if .Export}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`}
	for _, path := range paths {
		// The second v changes nothing but the cache key: explain must not be replayed our folder's paths.
		args = append(args, "-gcflags="+path+"=-d=fmahash=vvy")
	}
	out, log, err := g.With("GOARCH=arm64", "CGO_ENABLED=0").Run(ctx, append(args, paths...)...)
	for name := range strings.SplitSeq(string(out), "\n") {
		f.compiled[filepath.Clean(name)] = true
	}
	f.sites = append(f.sites, sitesOf(p, bisect.Parse(log))...)
	return err
}

func multiplies(r *program.Reach) bool {
	for _, op := range program.Code[*ssa.BinOp](r.Bodies) {
		if (op.Op == token.MUL || op.Op == token.QUO) && is(op.Type(), types.IsFloat|types.IsComplex) {
			return true
		}
	}
	return false
}

// floatWork returns the instructions in which a fused operation may lie.
func floatWork(instrs []ssa.Instruction) []ssa.Instruction {
	return slices.DeleteFunc(slices.Clone(instrs), func(instr ssa.Instruction) bool {
		op, ok := instr.(*ssa.BinOp)
		_, calls := instr.(*ssa.Call)
		return !calls && (!ok || !is(op.Type(), types.IsFloat|types.IsComplex))
	})
}

// sitesOf finds the compiler's matches in the program's files.
func sitesOf(p *program.Program, matches []bisect.Match) (sites []Site) {
	for _, match := range matches {
		var site Site
		for _, frame := range match.Stack {
			site = append(site, position(p, match.Package, frame))
		}
		// Positions in foreign code are left to the rule on package math.
		if site[len(site)-1].IsValid() {
			sites = append(sites, site)
		}
	}
	return sites
}

// position finds a file by the longest common tail of its path. The go command shortens paths for
// the folder that it runs in, and replays them unchanged from its cache in any other.
func position(p *program.Program, compiled string, frame bisect.Frame) token.Pos {
	name, line, column := filepath.ToSlash(frame.File), frame.Line, frame.Column
	best, bestScore := token.NoPos, 0
	for _, pkg := range p.Packages {
		for _, syntax := range pkg.Files {
			file := p.Fset.File(syntax.FileStart)
			score := 0
			for a, b := name, filepath.ToSlash(file.Name()); path.Base(a) == path.Base(b) && a != path.Dir(a); a, b = path.Dir(a), path.Dir(b) {
				score += 2
			}
			if score > 0 && pkg.ImportPath == compiled {
				score++
			}
			// Only the files of the package being compiled can have lost their folder.
			plausible := filepath.ToSlash(file.Name()) == name || !filepath.IsAbs(name) && score > 2
			if plausible && score > bestScore && line >= 1 && line <= file.LineCount() {
				best, bestScore = file.Pos(min(file.Offset(file.LineStart(line))+column-1, file.Size())), score
			}
		}
	}
	return best
}

// Fused returns a hazard for each line of a root's code that fuses, or that may and was not compiled.
func Fused(r *program.Reach, fusions Fusions) []Hazard {
	if !multiplies(r) {
		return nil
	}
	return append(fusedAt(r, fusions.sites), mayFuse(r, fusions.compiled)...)
}

// fusedAt returns a hazard for each line of a root's code that holds one of the sites.
func fusedAt(r *program.Reach, sites []Site) (hazards []Hazard) {
	type line struct {
		file   *token.File
		number int
	}
	lineOf := func(pos token.Pos) line { return line{r.Fset.File(pos), r.Fset.PositionFor(pos, false).Line} }
	type work struct {
		body   *program.Body
		instrs []ssa.Instruction
	}
	reached := map[line]work{}
	for _, body := range r.Bodies {
		for _, instr := range floatWork(body.Instrs) {
			at := lineOf(instr.Pos())
			reached[at] = work{body, append(reached[at].instrs, instr)}
		}
	}
	alone := map[string]bool{}
	for _, site := range sites {
		alone[fmt.Sprint(site)] = true
	}
	index, cured := map[line]int{}, map[token.Pos]bool{}
	for _, site := range sites {
		// A function that fuses by itself does so wherever it is inlined, and is reported once.
		inherited := false
		for i := 1; i < len(site); i++ {
			inherited = inherited || alone[fmt.Sprint(site[i:])]
		}
		at := lineOf(site[0])
		sums := reached[lineOf(site[len(site)-1])].instrs
		if inherited || !slices.ContainsFunc(reached[at].instrs, r.MayMatter) || sums != nil && !slices.ContainsFunc(sums, r.MayMatter) {
			continue
		}
		if _, known := index[at]; !known {
			what := "arm64 fuses a product with this sum and rounds once, where amd64 rounds twice"
			if len(site) > 1 {
				inner := r.Fset.Position(site[len(site)-1])
				what = fmt.Sprintf("once this call is inlined, arm64 fuses a product with the sum at %s:%d and rounds once, where amd64 rounds twice",
					filepath.Base(inner.Filename), inner.Line)
			}
			found := Hazard{Body: reached[at].body, Pos: site[0], What: what, Advice: fusionAdvice(r.Program, site), Distance: distance(r, reached[at].instrs...)}
			index[at], hazards = len(hazards), append(hazards, found)
		}
		if found := &hazards[index[at]]; len(site) == 1 && !cured[site[0]] {
			cured[site[0]], found.Edits = true, Join(found.Edits, fusionEdits(r.Program, site[0]))
		}
	}
	return hazards
}

const complexAdvice = "no conversion reaches inside a complex product, so spell it out with ieee.ComplexMul, or " + pin

// fusionAdvice has advice for a site at which there is no product to put a conversion around.
func fusionAdvice(p *program.Program, site Site) string {
	at := site[len(site)-1]
	sum, x, y := p.Operands(at)
	switch {
	case sum != nil && is(p.PackageAt(at).Info.TypeOf(x), types.IsComplex):
		return complexAdvice
	case sum == nil, showsProduct(x) || showsProduct(y):
		return ""
	case len(site) > 1:
		return "round the product where it is made, as in f(float64(a*b)), or " + pin
	}
	return "round the operand that a product gave, as in float64(x) + c, or " + pin
}

func showsProduct(operand ast.Expr) bool {
	product, ok := ast.Unparen(operand).(*ast.BinaryExpr)
	return ok && (product.Op == token.MUL || product.Op == token.QUO)
}

// fusionEdits cures the sum at pos, if its products are there to see.
func fusionEdits(p *program.Program, pos token.Pos) (edits []analysis.TextEdit) {
	sum, x, y := p.Operands(pos)
	if sum == nil {
		return nil
	}
	if is(p.PackageAt(pos).Info.TypeOf(x), types.IsComplex) {
		return complexEdits(p, pos)
	}
	for _, operand := range []ast.Expr{x, y} {
		if showsProduct(operand) {
			edits = append(edits, editsOf(rewrite.Round(p, ast.Unparen(operand)))...)
		}
	}
	return edits
}
