package sim

import (
	"math/big"
	"runtime"
	"strings"
	"testing"
	"time"
)

// refusalOf returns the error of a state, which must be the same with names and without.
func refusalOf(t *testing.T, f writes) string {
	t.Helper()
	_, named := Capture(f)
	unnamed := Resume(f, 0, Hash{}).Step(nil)
	if named == nil || unnamed == nil || named.Error() != unnamed.Error() {
		t.Fatalf("with names: %v\nwithout: %v", named, unnamed)
	}
	return named.Error()
}

func TestNamedTypesOverRefusedOnesAreRefused(t *testing.T) {
	type (
		stamp time.Time
		gold  big.Int
		ratio big.Rat
		exact big.Float
		again stamp
	)
	for want, values := range map[string][]any{
		"a time.Time":  {stamp{}, new(again), struct{ time.Time }{}},
		"a big number": {gold{}, new(ratio), exact{}},
	} {
		for _, v := range values {
			if got := refusalOf(t, each(v)); !strings.Contains(got, want) {
				t.Errorf("%T: %s", v, got)
			}
		}
	}
	capture(t, each(time.Second, time.March, big.ToZero))
}

type fork[Load any] struct {
	Load        Load
	Left, Right *fork[Load]
}

func chain[Load any](n int) (head *fork[Load]) {
	for range n {
		head = &fork[Load]{Left: head, Right: head}
	}
	return head
}

func TestEndlessStatesAreRefusedAtOnce(t *testing.T) {
	type pair struct{ A, B any }
	var boxes, slices any
	ladder, wide := []*fork[int]{nil, nil}, []any{}
	for i := range 60 {
		boxes, slices = pair{boxes, boxes}, []any{slices, slices}
		ladder = append(ladder, &fork[int]{Left: ladder[i+1], Right: ladder[i]})
		inner := wide
		for wide = nil; len(wide) < 30; {
			wide = append(wide, inner)
		}
	}
	ring := &fork[[20_000]int]{Left: new(fork[[20_000]int])}
	ring.Left.Left = ring
	dense := make([]any, 300)
	for i := range dense {
		dense[i] = &dense[(i+1)%len(dense)]
		if i%2 == 0 {
			dense[i] = dense[:i+1]
		}
	}
	const repeated, cycle = "would be written", "refers back"
	for name, c := range map[string]struct {
		v         any
		want      string
		megabytes uint64 // allocated in all, by a match whose buffer has yet to grow
	}{
		"18 nodes":    {chain[struct{}](18), repeated, 30},
		"60 nodes":    {chain[int](60), repeated, 30},
		"large nodes": {chain[[30]int](60), repeated, 30},
		"ladder":      {ladder[61], repeated, 30},
		"boxes":       {boxes, repeated, 30},
		"slices":      {slices, repeated, 30},
		"wide":        {wide, repeated, 200},
		"large ring":  {ring, cycle, 30},
		"dense":       {dense, cycle, 30},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := Resume(each(c.v), 0, Hash{}).Step(nil)
		runtime.ReadMemStats(&after)
		used := (after.TotalAlloc - before.TotalAlloc) >> 20
		if err == nil || !strings.Contains(err.Error(), c.want) || len(err.Error()) > 2000 || used > c.megabytes {
			t.Errorf("%s: %.2000v, after %d MB", name, err, used)
		}
	}
	refusalOf(t, each(chain[int](18)))
}

type (
	weapon struct{ Damage [90]int8 }
	table  struct{ Main, Spare *weapon }
	troop  struct {
		HP    int
		Stats *table
	}
)

func newTroops(n int) []troop {
	sword, bow := new(weapon), new(weapon)
	tables := []*table{{sword, sword}, {sword, bow}, {bow, nil}}
	troops := make([]troop, n)
	for i := range troops {
		troops[i] = troop{i, tables[i%3]}
	}
	return troops
}

// The first release computed these hashes.
func TestOrdinarySharingKeepsItsHash(t *testing.T) {
	var list, tree *fork[int]
	for i := range 20_000 {
		list = &fork[int]{Load: i, Left: list}
	}
	var grow func(depth int) *fork[int]
	grow = func(depth int) *fork[int] {
		if depth == 0 {
			return chain[int](1)
		}
		return &fork[int]{depth, grow(depth - 1), grow(depth - 1)}
	}
	tree = grow(15)
	large := &struct {
		Tree  *fork[int]
		Small *fork[int]
	}{tree, chain[int](14)}
	for want, v := range map[string]any{
		"d3c8a1d58b1b02431c56e41a5d742366": newTroops(3000),
		"26a9a745c64909a7890d7d7f347d7893": list,
		"b59bb506f0733d56d11862e54d6362e2": []any{large, large},
	} {
		match := Resume(each(v), 0, Hash{})
		if err := match.Step(nil); err != nil || match.Hash().String() != want {
			t.Errorf("got %v, %v, want %s", match.Hash(), err, want)
		}
	}
}

func TestEveryUnhashablePathIsListed(t *testing.T) {
	type world struct {
		Units []struct {
			Draw  func()
			World *world
		}
		Born time.Time
	}
	type item struct{ Next, Previous *item }
	g, head := new(world), new(item)
	g.Units = make([]struct {
		Draw  func()
		World *world
	}, 500)
	for i, last := 0, head; i < len(g.Units); i, last = i+1, last.Next {
		g.Units[i].World, last.Next = g, &item{Previous: last}
	}
	got := refusalOf(t, func(w *Writer) {
		w.Value("", g)
		for range w.Each("pipe", 3) {
			w.Int("id", 1)
			w.Value("ends", map[string]chan int{"a]": nil})
		}
		w.Value("keys", map[*int]int{new(1): 1})
		w.Value("list", head)
		w.Value("tech", chain[int](18))
	})
	lines := strings.Split(got, "\n")
	for i, want := range []string{
		"can't hash Units[*].Draw: a func has no value to hash (500 places)",
		"can't hash Units[*].World: it refers back",
		"can't hash Born: a time.Time",
		"can't hash pipe[*].ends[*]: a chan",
		"can't hash keys: its keys",
		"can't hash list.Next.Next.Next.",
		"can't hash tech.Left.",
		"(to leave a field out",
	} {
		if len(lines) != 8 || !strings.HasPrefix(lines[i], want) || len(lines[i]) > 400 {
			t.Fatalf("line %d is not %q in\n%.3000s", i+1, want, got)
		}
	}
}

func TestTheListOfRefusalsIsBounded(t *testing.T) {
	got := refusalOf(t, func(w *Writer) {
		for i := range 1000 {
			w.Value(strings.Repeat("é", i+1), func() {})
		}
	})
	if strings.Count(got, "\n") > 45 || !strings.Contains(got, "there may be more") {
		t.Errorf("got %.3000s", got)
	}
}
