// Command echo is unrepeatable if its arguments have come through a shell unharmed.
package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
)

func main() {
	fmt.Printf("%q\n", os.Args[1:])
	if slices.Equal(os.Args[1:], []string{"a b", "^c$", "d&e|f", "it's", "g,h", `.\i`, ""}) {
		fmt.Println(rand.Uint64())
	}
}
