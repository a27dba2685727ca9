// Package orcs adds itself to the registry.
package orcs

import (
	"math"

	"flows/startup/kinds"
)

var _ = kinds.Register(&kinds.Kind{Speed: math.Sin(1)}) // flows

func init() {
	kinds.Register(&kinds.Kind{Speed: math.Sin(2)}) // flows
}

func init() {
	kinds.Hero().Speed = math.Sin(3) // flows
}
