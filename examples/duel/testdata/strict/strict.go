// Package strict holds the canonical scenarios to the same bits on every target, floats or not, so that
// samebits check says where the float ones part.
package strict

import (
	"github.com/samebits/samebits/scenarios"
	"github.com/samebits/samebits/sim"
)

// Scenarios returns the canonical scenarios with PerFloatClass off.
func Scenarios() []sim.Scenario {
	all := scenarios.Scenarios()
	for i := range all {
		all[i].PerFloatClass = false
	}
	return all
}
