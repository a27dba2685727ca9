package sim

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Difference is a path at which two states disagree. Where only one side has an entity, the
// other side's Value is absent and one Difference stands for all the entity's values.
type Difference struct {
	Path      string
	Want, Got Value
}

// ULPs returns how many representable values apart two floats or fixed-point numbers are.
// It returns false for other types, for two different types and for NaN.
func (d Difference) ULPs() (uint64, bool) {
	want, _ := d.Want.Number()
	got, _ := d.Got.Number()
	if d.Want.tag != d.Got.tag || d.Want.Bits() == "" || math.IsNaN(want) || math.IsNaN(got) {
		return 0, false
	}
	a, b := d.Want.rank(), d.Got.rank()
	return max(a, b) - min(a, b), true
}

// Diff returns where two states' fields disagree, in the order of want. It matches values by path;
// in a list that is longer on one side, it matches elements by what they hold.
//
// States can hash differently and have no differences: their values are then in another order,
// or the empty scopes outside their maps are not the same.
func Diff(want, got []Field) []Difference {
	want, wantNotes := splitNotes(want)
	got, gotNotes := splitNotes(got)
	if out := diffNodes(nil, node{fields: want}, node{fields: got}, 0); out != nil {
		return out // notes would only repeat these, or shift with them
	}
	// Notes are matched by their whole paths. Grouped, one that a side lacks would read as a missing entity.
	var out []Difference
	for _, pair := range matchByPath(node{fields: wantNotes}.children(maxNesting), node{fields: gotNotes}.children(maxNesting)) {
		out = diffNodes(out, pair[0], pair[1], maxNesting)
	}
	return out
}

// splitNotes cuts off the notes that end the fields of a watched simulation.
func splitNotes(fields []Field) (values, notes []Field) {
	n := len(fields)
	for n > 0 && fields[n-1].Value.tag.isNote() {
		n--
	}
	return fields[:n], fields[n:]
}

// A node is a run of fields whose paths share their first prefix bytes.
type node struct {
	fields []Field
	prefix int
	step   string // the last part of the shared path: ".x" or "[17]"
}

// maxNesting bounds the work that a path from a file can cause. Deeper paths are matched whole.
const maxNesting = 32

func diffNodes(out []Difference, want, got node, nesting int) []Difference {
	// An empty set has no fields, but is not a missing entity: the other side's members are named.
	missing := want.fields == nil && !got.isSet() || got.fields == nil && !want.isSet()
	if nesting > 0 && (want.isLeaf() || got.isLeaf() || missing) {
		if d := (Difference{want.path(got), want.value(), got.value()}); d.Want != d.Got {
			out = append(out, d)
		}
		return out
	}
	if len(want.fields) == len(got.fields) && sameness(want, got) == len(want.fields) {
		return out
	}
	wants, gots := want.children(nesting), got.children(nesting)
	match := matchByPath
	if len(wants) != len(gots) && isList(wants) && isList(gots) {
		match = matchByContent
	}
	for _, pair := range match(wants, gots) {
		out = diffNodes(out, pair[0], pair[1], nesting+1)
	}
	return out
}

func (n node) isLeaf() bool { return len(n.fields) == 1 && len(n.fields[0].Path) == n.prefix }

// isSet reports whether the node holds only members, each one step further on.
func (n node) isSet() bool {
	return n.fields != nil && !slices.ContainsFunc(n.fields, func(f Field) bool {
		rest := f.Path[n.prefix:]
		return f.Value.tag != tagMember || rest == "" || firstStep(rest) != rest
	})
}

func (n node) path(other node) string {
	if n.fields == nil {
		n = other
	}
	return n.fields[0].Path[:n.prefix]
}

func (n node) value() Value {
	switch {
	case n.fields == nil:
		return Value{}
	case n.isLeaf():
		return n.fields[0].Value
	}
	return Value{tag: tagGroup, bits: uint64(len(n.fields))}
}

func (n node) children(nesting int) []node {
	var children []node
	for i, field := range n.fields {
		step := field.Path[n.prefix:]
		if nesting < maxNesting {
			step = firstStep(step)
		}
		// Values that share a whole path stay apart.
		if last := len(children) - 1; step != "" && !field.Value.tag.isNote() && last >= 0 && children[last].step == step {
			children[last].fields = n.fields[i-len(children[last].fields) : i+1]
			continue
		}
		children = append(children, node{n.fields[i : i+1], n.prefix + len(step), step})
	}
	return children
}

func firstStep(path string) string {
	start := min(1, len(path))
	if quoted, err := strconv.QuotedPrefix(path[start:]); err == nil && path[0] == '[' {
		start += len(quoted) // a map's key may hold dots and brackets
	}
	if strings.HasPrefix(path, "[") {
		start += strings.IndexByte(path[start:], ']') + 1
	}
	if end := strings.IndexAny(path[start:], ".["); end >= 0 {
		return path[:start+end]
	}
	return path
}

func isList(children []node) bool {
	for i, child := range children {
		if child.step != "["+strconv.Itoa(i)+"]" {
			return false
		}
	}
	return true
}

func matchByPath(wants, gots []node) [][2]node {
	waiting := make(map[string][]int, len(gots))
	for i, got := range gots {
		waiting[got.step] = append(waiting[got.step], i)
	}
	gots = slices.Clone(gots)
	pairs := make([][2]node, len(wants))
	for i, want := range wants {
		pairs[i][0] = want
		if queue := waiting[want.step]; len(queue) > 0 {
			pairs[i][1], gots[queue[0]], waiting[want.step] = gots[queue[0]], node{}, queue[1:]
		}
	}
	for _, got := range gots {
		if got.fields != nil {
			pairs = append(pairs, [2]node{1: got})
		}
	}
	return pairs
}

// matchByContent decides which elements of the longer list the shorter one lacks: it skips ahead
// wherever a later element is more like the shorter list's next.
func matchByContent(wants, gots []node) [][2]node {
	const lookahead = 64
	long, short, longSide := wants, gots, 0
	if len(gots) > len(wants) {
		long, short, longSide = gots, wants, 1
	}
	pairs := make([][2]node, len(long))
	for i, element := range long {
		pairs[i][longSide] = element
	}
	at := 0
	for i, element := range short {
		spare := len(long) - at - (len(short) - i)
		best, bestScore := at, sameness(long[at], element)
		for j := at + 1; j <= at+min(spare, lookahead) && bestScore < len(element.fields); j++ {
			if score := sameness(long[j], element); score > bestScore {
				best, bestScore = j, score
			}
		}
		pairs[best][1-longSide], at = element, best+1
	}
	return pairs
}

// sameness counts the positions at which two nodes hold the same field.
func sameness(a, b node) int {
	same := 0
	for i := range min(len(a.fields), len(b.fields)) {
		if x, y := a.fields[i], b.fields[i]; x.Value == y.Value && x.Path[a.prefix:] == y.Path[b.prefix:] {
			same++
		}
	}
	return same
}
