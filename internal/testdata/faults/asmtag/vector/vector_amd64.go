//go:build !purego

package vector

//go:noescape
func sum(x []float64) float64

// Larger returns the larger of two numbers.
func Larger(a, b float64) float64
