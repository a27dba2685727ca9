module github.com/samebits/samebits/examples/box2d

go 1.26.0

require (
	github.com/ByteArena/box2d v1.0.2
	github.com/samebits/samebits v0.0.0
)

require (
	github.com/klauspost/cpuid/v2 v2.4.2 // indirect
	github.com/pmezard/go-difflib v1.0.0 // indirect
	github.com/zeebo/xxh3 v1.1.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
)

replace github.com/samebits/samebits => ../..
