//go:build samebits_never

package conformance

// No build uses this file, but go mod tidy and go mod vendor read it. The import gives a user's
// module what it needs to build the program that runs wasm.
import _ "github.com/samebits/samebits/internal/launch/wasmhost/runwasm"
