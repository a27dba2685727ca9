// Cost prints the least time that float operations took, to compare a pinned build with a plain one.
package main

import (
	"fmt"
	"math"
	"time"
)

var sink float64

func main() {
	inputs := make([]float64, 4096)
	for i := range inputs {
		inputs[i] = 0.1 + float64(i)/500
	}
	for _, op := range []struct {
		name string
		run  func(float64) float64
	}{
		{"Exp", math.Exp},
		{"Log", math.Log},
		{"Pow", func(x float64) float64 { return math.Pow(x, 1.7) }},
		{"Hypot", func(x float64) float64 { return math.Hypot(x, 1.7) }},
		{"Max", func(x float64) float64 { return math.Max(x, 1.7) }},
		{"Sin", math.Sin},
		{"polynomial", func(x float64) float64 {
			return ((((((x*0.1+0.2)*x+0.3)*x+0.4)*x+0.5)*x+0.6)*x+0.7)*x + 0.8
		}},
	} {
		least := time.Hour
		for range 2000 {
			start := time.Now()
			for _, x := range inputs {
				sink = op.run(x)
			}
			least = min(least, time.Since(start))
		}
		fmt.Printf("%s %.1f ns\n", op.name, float64(least)/float64(len(inputs)))
	}
}
