package reach

import (
	"slices"
	"testing"
)

func TestALeafNamesTheLastReferenceThatLeadsToIt(t *testing.T) {
	type gun struct{ Heat int }
	type tank struct {
		X    int
		Gun  *gun
		Ammo map[int]int
	}
	type game struct {
		Round int
		Tanks []tank
	}
	leaves := Leaves(&game{Tanks: []tank{{Gun: &gun{}, Ammo: map[int]int{1: 1}}}})
	for path, want := range map[string]string{
		"Round": "", "Tanks[0].X": "(reach.game).Tanks", "Tanks[0].Gun.Heat": "(reach.tank).Gun",
		"Tanks[0].Ammo": "(reach.tank).Ammo", "Tanks[0].Ammo[1]": "(reach.tank).Ammo",
	} {
		if got := leaves[slices.IndexFunc(leaves, func(l Leaf) bool { return l.Path == path })].Reference; got != want {
			t.Errorf("%s is reached through %q, want %q", path, got, want)
		}
	}
}
