package explain

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"

	"github.com/samebits/samebits/internal/instrument/mathtrace"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/run/client"
	"github.com/samebits/samebits/internal/sys/parallel"
	"github.com/samebits/samebits/internal/toolchain/bisect"
	"github.com/samebits/samebits/internal/toolchain/pin"
)

// With fusion, one side rounds a product and a sum once, and the other twice.
var fusion = cause{
	name:    result.CauseFusion,
	finding: "a fused multiply-add",
	// C comes before everywhere, which turns it off too, and would then look for a line of Go.
	experiments: []experiment{{ownCodeBuild, unfuseOwnCode}, {wholeBuild, unfuseC}, {wholeBuild, unfuseEverywhere}},
	fits:        (*comparison).looksRounded,
}

var noFusion = pin.Switches{NoFusion: true}

func (c *comparison) eitherFuses() bool { return c.fuses[0] || c.fuses[1] }

// whereFused builds each side that fuses with some switches, and the other as it was.
func (c *comparison) whereFused(switches pin.Switches) builds {
	b := both(c.asChecked())
	for i, fuses := range c.fuses {
		if fuses {
			b[i] = switches
		}
	}
	return b
}

func unfuseOwnCode(ctx context.Context, c *comparison) error {
	if !c.eitherFuses() {
		return nil
	}
	if likely := c.likelyPackages(ctx); likely != nil {
		err := c.unfusePackages(ctx, likely, "fusion off in the packages whose sums it would change")
		if err != nil || c.Cause != "" {
			return err
		}
	}
	return c.unfusePackages(ctx, c.pkg.OwnImports(), "fusion off outside the standard library")
}

func (c *comparison) unfusePackages(ctx context.Context, packages []string, change string) error {
	fused, err := c.listFused(ctx, pin.Switches{}, packages)
	if err != nil || len(fused.Lines()) == 0 {
		return err
	}
	mended, err := c.mends(ctx, c.whereFused(fused.onlyAt(nil)), change)
	if !mended {
		return err
	}
	c.blame(result.CauseFusion)
	defer c.startPinnedRuns(ctx)()
	if err := c.findFusedLine(ctx, fused); err != nil {
		return err
	}
	return c.proposePinning(ctx)
}

func unfuseC(ctx context.Context, c *comparison) error {
	if c.About.Cgo == "" || !c.eitherFuses() {
		return nil
	}
	mended, err := c.mends(ctx, c.whereFused(pin.Switches{NoFusionInC: true}), "fusion off in C alone")
	if !mended {
		return err
	}
	c.conclude(result.CauseFusion, "a fused multiply-add in C code, such as that of %s", c.About.Cgo)
	if err := c.addFusedLinesOfC(ctx); err != nil {
		return err
	}
	return c.checkFix(ctx, advisePinning, "", pinned)
}

func unfuseEverywhere(ctx context.Context, c *comparison) error {
	if !c.eitherFuses() {
		return nil
	}
	mended, err := c.mends(ctx, c.whereFused(noFusion), "fusion off everywhere")
	if !mended {
		return err
	}
	c.blame(result.CauseFusion)
	defer c.startPinnedRuns(ctx)()
	// The user's own lines may be guilty as well as math's, and are more use to know.
	err = c.searchPackages(ctx, c.pkg.OwnImports())
	if err == nil && c.Source == "" {
		err = c.findFusedCall(ctx)
	}
	if err == nil && c.Source == "" {
		err = c.searchPackages(ctx, []string{"math/cmplx", "math/rand", "math/rand/v2"})
	}
	if err != nil {
		return err
	}
	return c.proposePinning(ctx)
}

// fusedLines is the lines that the compiler fuses in some packages.
type fusedLines struct {
	*bisect.Listing
	elsewhere pin.Switches // how the other packages are built
}

// onlyAt returns the switches that fuse some of the lines, and not the rest.
func (f fusedLines) onlyAt(lines []bisect.Line) pin.Switches {
	switches := f.elsewhere
	switches.GCFlags = f.Flags(lines)
	return switches
}

func (f fusedLines) except(some []bisect.Line) []bisect.Line {
	return slices.DeleteFunc(f.Lines(), func(l bisect.Line) bool { return slices.ContainsFunc(some, l.Is) })
}

func (c *comparison) listFused(ctx context.Context, elsewhere pin.Switches, packages []string) (fusedLines, error) {
	fused := fusedLines{bisect.NewListing(c.pkg.Go.Dir, packages), elsewhere}
	printed, err := parallel.Both(func(i int) ([]byte, error) {
		if !c.fuses[i] {
			return nil, nil
		}
		c.Progress.Detail("listing the fused lines on %v", c.sides[i])
		return c.runner.listing(ctx, c.sides[i].Target, c.sides[i].variant(fused.onlyAt(nil)))
	})
	fused.Add(slices.Concat(printed[0], printed[1]))
	return fused, err
}

// soonAfter is the tick by which other guilty lines mostly show, which spares an emulator the rest of the match.
func (c *comparison) soonAfter() int { return min(c.tick+c.match.Ticks/10, c.match.Ticks) }

// searchPackages looks for a guilty line in some packages, while no other package is fused.
func (c *comparison) searchPackages(ctx context.Context, packages []string) error {
	fused, err := c.listFused(ctx, noFusion, packages)
	if err != nil || len(fused.Lines()) == 0 {
		return err
	}
	withAll, err := c.compare(ctx, c.whereFused(fused.onlyAt(fused.Lines())), c.tick)
	if err != nil || !withAll.differ {
		return err
	}
	return c.findFusedLine(ctx, fused)
}

// findFusedLine looks for the fewest lines whose fusion makes the sides differ, and then tries whether the others are harmless.
func (c *comparison) findFusedLine(ctx context.Context, fused fusedLines) error {
	guilty, err := c.searchLines(ctx, fused, func(lines []bisect.Line) (bool, error) {
		now, err := c.compare(ctx, c.whereFused(fused.onlyAt(lines)), c.tick)
		return now.differ, err
	})
	if err != nil {
		return err
	}
	if guilty == nil {
		c.tried("fusion at fewer lines: no few of them are enough")
		return nil
	}
	for _, line := range guilty {
		c.addStack(line.Stack, multiplies(line.Stack[len(line.Stack)-1]))
	}
	these := theseLines(len(guilty))
	c.tried("fusion at %s alone: they differ by %s", these, c.at(c.tick))
	c.Detail, c.Proven = "fusion", true
	c.conclude(result.CauseFusion, "a fused multiply-add at %s%s", c.sourceName(), amongOthers(guilty, fused.Lines()))

	// Where fusion changes the sums of many lines, rounding one of them is no advice worth a build.
	if len(linesOf(c.sums, fused.Lines())) > fewLines {
		return nil
	}
	othersFused := c.whereFused(fused.onlyAt(fused.except(guilty)))
	now, err := c.compare(ctx, othersFused, c.soonAfter())
	if err == nil && !now.differ {
		now, err = c.compare(ctx, othersFused, c.match.Ticks)
	}
	if err != nil {
		return err
	}
	c.tried("fusion off at %s and on at the others: %v", these, c.describe(now))
	c.oneLineSuffices = !now.differ && !fused.elsewhere.NoFusion
	return nil
}

// multiplies reports whether a line holds a product.
func multiplies(p bisect.Position) bool {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, p.File, nil, parser.SkipObjectResolution)
	if err != nil {
		return false
	}
	for node := range ast.Preorder(file) {
		if e, ok := node.(*ast.BinaryExpr); ok && e.Op == token.MUL && files.Position(e.OpPos).Line == p.Line {
			return true
		}
	}
	return false
}

// findFusedCall shows the user's call, for a fused line inside package math.
func (c *comparison) findFusedCall(ctx context.Context) error {
	calls, err := c.compareMathCalls(ctx, both(c.asChecked()), c.tick)
	if err != nil {
		return err
	}
	// With fusion off the sides agree, so a function that would still differ was not the one.
	unfused := c.whereFused(noFusion)
	workers, err := parallel.Both(func(i int) (*client.Worker, error) { return c.worker(ctx, c.sides[i], unfused[i]) })
	if err != nil {
		return err
	}
	still := mathCalls{functions: differingFunctions(workers)}
	if workers[0].Class() == "" { // With no fingerprints to say so, the calls must.
		if still, err = c.compareMathCalls(ctx, unfused, c.tick); err != nil {
			return err
		}
	}
	calls.mismatches = slices.DeleteFunc(calls.mismatches, func(m mathtrace.Mismatch) bool { return slices.Contains(still.functions, m.Function) })
	if len(calls.mismatches) > 0 {
		c.addMathCalls(calls)
		c.conclude(result.CauseFusion, "a fused multiply-add inside math.%s, called at %s", calls.mismatches[0].Function, c.sourceName())
	}
	return nil
}
