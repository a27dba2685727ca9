//go:build !amd64 || purego

package vector

func sum(x []float64) (total float64) {
	for _, v := range x {
		total += v
	}
	return total
}

// Larger returns the larger of two numbers.
func Larger(a, b float64) float64 { return max(a, b) }
