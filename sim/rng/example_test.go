package rng_test

import (
	"fmt"

	"github.com/samebits/samebits/sim/rng"
)

func ExampleRand() {
	dice := rng.New(rng.SeedFrom([]byte("lobby 42")))
	saved := dice
	fmt.Println(dice.Between(1, 6), dice.Between(1, 6), dice.Between(1, 6))

	dice = saved
	fmt.Println(dice.Between(1, 6), dice.Between(1, 6), dice.Between(1, 6))
	// Output:
	// 2 6 5
	// 2 6 5
}

func ExampleForEvent() {
	const seed, tick, rollDamage = 1, 300, 7
	damage := func(attacker, target uint64) int {
		roll := rng.ForEvent(seed, tick, rollDamage, attacker, target)
		return roll.Between(1, 20)
	}
	fmt.Println(damage(3, 8), damage(5, 8))
	fmt.Println(damage(5, 8), damage(3, 8))
	// Output:
	// 12 18
	// 18 12
}

func ExampleNewDotNet() {
	random := rng.NewDotNet(0)
	fmt.Println(random.Next(), random.Next())
	// Output: 1559595546 1755192844
}
