//go:build samebits_never

package sim

// No build uses this file, but go mod vendor reads it. The import brings the worker's code into
// the vendor folder of a module that imports only sim.
import _ "github.com/samebits/samebits/sim/worker"
