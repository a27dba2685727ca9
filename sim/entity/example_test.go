package entity_test

import (
	"fmt"

	"github.com/samebits/samebits/sim/entity"
)

func ExampleTable() {
	type slime struct{ size int }
	var slimes entity.Table[slime]
	slimes.Spawn(slime{size: 1})
	slimes.Spawn(slime{size: 4})
	slimes.Commit()

	// One tick: big slimes split.
	for id, s := range slimes.All() {
		if s.size > 1 {
			slimes.Remove(id)
			slimes.Spawn(slime{s.size / 2})
			slimes.Spawn(slime{s.size / 2})
		}
	}
	slimes.Commit()

	for id, s := range slimes.All() {
		fmt.Println(id, s.size)
	}
	// Output:
	// 1 1
	// 3 2
	// 4 2
}

func ExampleMap() {
	var heat entity.Table[int]
	for _, degrees := range []int{0, 80, 0, 40} {
		heat.Spawn(degrees)
	}
	heat.Commit()

	// Read in parallel,
	next := entity.Map(nil, &heat, 0, func(id entity.ID, own int) int {
		if before := heat.Get(id - 1); before != nil {
			return (own + *before) / 2
		}
		return own
	})
	// then write in order.
	for position, degrees := range next {
		_, own := heat.At(position)
		*own = degrees
	}
	fmt.Println(heat.Snapshot().Values)
	// Output: [0 40 40 20]
}
