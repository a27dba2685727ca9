package main

import (
	"math"

	"github.com/samebits/samebits/internal/toolchain/audit/testdata/program/engine"
	kernel "github.com/samebits/samebits/internal/toolchain/audit/testdata/program/kernel.v2"
)

var a, b, c = 0.1, 0.2, 0.3

func main() {
	println(engine.Advance(a, b, c), engine.Rounded(a, b, c), engine.Deliberate(a, b, c), engine.Mixed(a, b, c))
	println(math.Exp(a), math.Floor(b))
	kernel.Linked()
}
