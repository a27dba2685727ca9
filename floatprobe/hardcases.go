package floatprobe

// hardCases are float64 inputs on which fusion changes a function that it very seldom changes: Exp
// on 1 input in 2,500, for one. They came from comparing 250,000 inputs on twelve targets. With them,
// each family tells apart the same targets as one that is 64 times as large.
var hardCases = []uint64{
	0x3ff5c300b475d326,                                                             // Erf
	0xbfe95b42b4de21cf, 0x3feda46ff91202a6, 0x3feb33e82858341f, 0xbfed26c36bd5e151, // Erfcinv, Erfinv
	0x402835e156e40118, 0xc087465b48125210, // Exp
	0x4064ac9c93d52f65, 0x4042fa2b7be056a9, // Gamma
	0xc03b0ad9ea32964b, 0xbfcab5df163b74bf, // Lgamma
	0x40046ad6d4a55441, // Pow(x, x)
	0x3fdef3c5cefe843d, // Sin
	0xbffbbbcb5f1c0740, // Sinh
	0xbff9a0ac2554c4ae, // Tanh
}
