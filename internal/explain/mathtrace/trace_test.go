package mathtrace

import (
	"math"
	"testing"
)

func TestMismatchesAreOtherAnswersToTheSameQuestion(t *testing.T) {
	call := func(function string, line int, x, result float64) Call {
		return Call{Function: function, Arguments: [2]float64{x, 2}, Results: [2]float64{0, result}, Line: line}
	}
	want := []Call{call("Sin", 1, 1, 10), call("Log", 2, -1, math.NaN()), call("Pow", 3, 1, 30), call("Pow", 3, 2, 40)}
	got := []Call{
		call("Sin", 1, 1, 10),
		call("Sin", 1, 1.5, 11), // its argument had already diverged
		call("Log", 2, -1, -math.NaN()),
		call("Pow", 3, 1, 31), call("Pow", 3, 2, 41),
	}
	found := Mismatches(want, got)
	if len(found) != 1 || found[0].String() != "math.Pow(1, 2)" || found[0].Want != 30 || found[0].Got != 31 {
		t.Errorf("got %#v", found)
	}
}
