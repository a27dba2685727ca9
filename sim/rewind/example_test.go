package rewind_test

import (
	"fmt"
	"os"

	"github.com/samebits/samebits/sim/rewind"
)

func Example() {
	type unit struct {
		health int
		target *unit
	}
	knight, troll := &unit{health: 10}, &unit{health: 30}
	knight.target, troll.target = troll, knight
	game := struct {
		units map[string]*unit
		log   *os.File
	}{map[string]*unit{"knight": knight, "troll": troll}, os.Stderr}

	saved, err := rewind.Save(&game, "(*os.File)")
	if err != nil {
		panic(err)
	}
	troll.target.health, troll.target = 0, nil
	delete(game.units, "knight")

	saved.Load()
	fmt.Println(len(game.units), knight.health, troll.target == knight)
	// Output: 2 10 true
}

// A game that saves at every tick keeps a ring of snapshots, and so makes no garbage.
func ExampleSnapshot_Save() {
	var (
		game struct{ score int }
		ring [8]rewind.Snapshot
	)
	for tick := range 100 {
		game.score += 10
		if err := ring[tick%len(ring)].Save(&game); err != nil {
			panic(err)
		}
	}
	ring[95%len(ring)].Load()
	fmt.Println(game.score)
	// Output: 960
}
