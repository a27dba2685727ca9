package launch

import "context"

// WasmHost returns the command line of a program that calls wasmhost.Main with the arguments that follow.
//
// Wasm runs in a process of its own because that can be killed when a simulation hangs, where making
// wazero interruptible would slow every loop many times over.
type WasmHost func(ctx context.Context) ([]string, error)

// Ready finds nothing lacking.
func (WasmHost) Ready(string) error { return nil }

// Start runs a wasip1 program.
func (host WasmHost) Start(ctx context.Context, program Program) (Process, error) {
	command, err := host(ctx)
	if err != nil {
		return Process{}, err
	}
	return direct{}.Start(ctx, program.through(command...))
}
