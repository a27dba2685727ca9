package lanes

import "golang.org/x/sys/cpu"

func init() {
	if cpu.X86.HasAVX2 {
		sum = sumAVX2
	}
}

//go:noescape
func sumAVX2(x *[4]float64) float64
