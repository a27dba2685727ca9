// Package lanes stands for a numeric library that picks its assembly at run time.
package lanes

var sum = func(x *[4]float64) float64 { return x[0] + x[1] + x[2] + x[3] }

// Sum adds four numbers up.
func Sum(x *[4]float64) float64 { return sum(x) }
