package vet

import (
	"cmp"
	"go/scanner"
	"go/token"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/source/vet/program"
	"github.com/samebits/samebits/internal/source/vet/rule"
)

// A collector turns the hazards of all roots into hits, each at a line of the user's code.
type collector struct {
	*program.Program
	silenced map[line]bool
	hits     []hit
	index    map[hitPlace]int
	edits    map[hitPlace][]analysis.TextEdit // of all the hazards that a hit stands for
	texts    map[string][]string              // the lines of each file that was read
}

type hitPlace struct {
	rule, member string
	at, source   line
}

func newCollector(p *program.Program) *collector {
	silenced, faulty := silencedLines(p)
	c := &collector{Program: p, silenced: silenced, index: map[hitPlace]int{}, edits: map[hitPlace][]analysis.TextEdit{}, texts: map[string][]string{}}
	if p.Subject == program.Simulations { // these comments concern no program or test
		for _, hazard := range faulty {
			c.hits = append(c.hits, c.newHit(&rule.Rule{Name: ignoreRule}, hazard.Pos, hazard, nil))
		}
	}
	return c
}

func (c *collector) position(pos token.Pos) result.Position { return positionOf(c.Fset.Position(pos)) }

func (c *collector) line(pos token.Pos) line { return lineOf(c.position(pos)) }

// own reports whether pos is in code that the user can edit.
func (c *collector) own(pos token.Pos) bool {
	pkg := c.PackageAt(pos)
	return pkg != nil && pkg.Own()
}

// add records the hazards that one rule found in one root's code.
func (c *collector) add(reach *program.Reach, broken *rule.Rule, hazards []rule.Hazard) {
	if len(hazards) == 0 {
		return
	}
	tree := reach.Walk(reach.Entries(), func(program.Edge) bool { return true })
	var distant []rule.Hazard
	for _, hazard := range hazards {
		// The compiler's wrappers, such as that of a method value, have no source.
		for path := pathTo(tree, hazard.Body); c.PackageAt(hazard.Pos) == nil && len(path) > 1; path = path[:len(path)-1] {
			last := path[len(path)-1]
			hazard.Body, hazard.Pos = last.From, rule.Start(c.Program, last.Site)
		}
		switch pkg := c.PackageAt(hazard.Pos); {
		case pkg != nil && pkg.Trusted(), c.silenced[c.line(hazard.Pos)]:
		case c.own(hazard.Pos):
			c.record(reach, broken, hazard.Pos, hazard, pathTo(tree, hazard.Body))
		default:
			distant = append(distant, hazard)
		}
	}
	c.sumUp(reach, broken, distant, tree)
}

// pathTo returns the edges of a tree from its start to a body.
func pathTo(tree []program.Edge, body *program.Body) (path []program.Edge) {
	for _, edge := range slices.Backward(tree) {
		if edge.To == body {
			path, body = append(path, edge), edge.From
		}
	}
	slices.Reverse(path)
	return path
}

// record notes that a root reaches a hazard by a path, through the user's line at pos.
func (c *collector) record(reach *program.Reach, broken *rule.Rule, pos token.Pos, hazard rule.Hazard, path []program.Edge) {
	place := hitPlace{broken.Name, hazard.Member, c.line(pos), c.line(hazard.Pos)}
	if _, known := c.index[place]; !known {
		c.index[place], c.hits = len(c.hits), append(c.hits, c.newHit(broken, pos, hazard, path))
	}
	h := &c.hits[c.index[place]]
	if reach.Scenario {
		h.Scenarios = appendNew(h.Scenarios, reach.Name)
	}
	if !h.inDependency() {
		c.edits[place] = rule.Join(c.edits[place], hazard.Edits)
		h.Edits = c.inFile(h.File, c.edits[place])
	}
}

// inFile returns edits by their offsets. It has none for a file that cgo rewrote, whose offsets are not the user's.
func (c *collector) inFile(name string, edits []analysis.TextEdit) (placed []result.SourceEdit) {
	for _, edit := range edits {
		if start := c.Fset.PositionFor(edit.Pos, false); start.Filename == name {
			placed = append(placed, result.SourceEdit{Start: start.Offset, End: start.Offset + int(edit.End-edit.Pos), Text: string(edit.NewText)})
		}
	}
	slices.SortStableFunc(placed, func(a, b result.SourceEdit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	return placed
}

func (c *collector) newHit(broken *rule.Rule, pos token.Pos, hazard rule.Hazard, path []program.Edge) hit {
	h := hit{
		Finding: Finding{Rule: broken.Name, Cause: broken.Cause, Position: c.position(pos), Member: hazard.Member, Root: hazard.Root},
		Source:  c.position(hazard.Pos),
	}
	if pkg := c.PackageAt(hazard.Pos); pkg != nil {
		h.Package = pkg.ImportPath
	}
	h.Key = baselineKey{broken.Name, cmp.Or(hazard.Group, c.Declaration(hazard.Pos), "-"), cmp.Or(hazard.Member, c.code(h.Source))}
	if broken.Summed && (!h.inDependency() || hazard.Group != "") {
		h.Group = h.Key.Within
	}

	h.Rank = rule.Rank(broken, hazard, h.inDependency())

	advice := cmp.Or(hazard.Advice, broken.Advice)
	if h.inDependency() && hazard.Callee == nil {
		advice = cmp.Or(broken.Around, "avoid this call, or in a copy of the dependency, "+advice)
	}
	h.Message = hazard.What + ": " + advice

	for i, edge := range path {
		onward := hazard.Pos
		if i+1 < len(path) {
			onward = rule.Start(c.Program, path[i+1].Site)
		}
		if name := edge.To.Name(); name != "" {
			h.Chain = append(h.Chain, result.ChainLink{Func: name, Position: c.position(onward)})
		}
	}
	if hazard.Callee != nil {
		h.Callee = program.NameOf(hazard.Callee).String()
		h.Chain = append(h.Chain, result.ChainLink{Func: h.Callee, Position: c.position(hazard.Callee.Pos())})
	}
	return h
}

// code returns a line without its comment and with single spaces. It is "" if a //line directive names no file.
func (c *collector) code(at result.Position) string {
	if c.texts[at.File] == nil {
		content, _ := os.ReadFile(at.File)
		c.texts[at.File] = strings.Split(string(content), "\n")
	}
	if at.Line < 1 || at.Line > len(c.texts[at.File]) {
		return ""
	}
	text := c.texts[at.File][at.Line-1]
	file := token.NewFileSet().AddFile("", -1, len(text))
	var tokens scanner.Scanner
	tokens.Init(file, []byte(text), nil, scanner.ScanComments)
	for {
		if pos, kind, literal := tokens.Scan(); kind == token.EOF || kind == token.COMMENT && strings.HasPrefix(literal, "//") {
			return strings.Join(strings.Fields(text[:file.Offset(pos)]), " ")
		}
	}
}
