// Package vector stands for a numeric library whose assembly a build tag turns off.
package vector

// Total adds numbers up.
func Total(x []float64) float64 { return sum(x) }
