module github.com/samebits/samebits/examples/browser

go 1.26.0

require (
	github.com/coder/websocket v1.8.15
	github.com/samebits/samebits v0.0.0
)

require (
	github.com/klauspost/cpuid/v2 v2.4.2 // indirect
	github.com/rogpeppe/go-internal v1.16.0 // indirect
	github.com/zeebo/xxh3 v1.1.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
)

replace github.com/samebits/samebits => ../..
