// Package fleettest gives tests a builder: a real one, or one whose workers need no build.
package fleettest

import (
	"context"
	"testing"

	"github.com/samebits/samebits/internal/build"
	"github.com/samebits/samebits/internal/fleet"
	"github.com/samebits/samebits/internal/subject/scenario"
	"github.com/samebits/samebits/internal/toolchain/gotool"
)

// Real returns a builder for the scenarios of a package, which a pattern names from a folder.
func Real(t testing.TB, dir, pattern string) *fleet.Builder {
	t.Helper()
	source, err := scenario.Open(context.Background(), build.Place{Go: gotool.Go{Dir: dir}, Scratch: t.TempDir()}, pattern)
	if err != nil {
		t.Fatal(err)
	}
	return &fleet.Builder{Subject: source, Machine: fleet.MachineFor(source.Package())}
}
