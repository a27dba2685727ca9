package pin

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
)

// CNotPinned is what a user must know of a pinned build with C code.
const CNotPinned = "C is built with -ffp-contract=off, but its own math library (sin, exp, pow and the like) is not pinned"

// unfuseC adds the switch against fusion to the flags that the user's C and C++ are built with.
// GCC and Clang fuse by default wherever the processor can.
func (c *call) unfuseC(ctx context.Context) error {
	if !c.settings.CgoEnabled() {
		return nil
	}
	out, _, err := c.Run(ctx, "env", "-json", "CGO_CFLAGS", "CGO_CXXFLAGS")
	if err != nil {
		return err
	}
	var flags struct {
		C   string `json:"CGO_CFLAGS"`
		CXX string `json:"CGO_CXXFLAGS"`
	}
	err = json.Unmarshal(out, &flags)
	c.Go = c.With("CGO_CFLAGS="+flags.C+" -ffp-contract=off", "CGO_CXXFLAGS="+flags.CXX+" -ffp-contract=off")
	return err
}

// cgoPackage returns a package of the build that has C code, outside the standard library, or "".
func (c *call) cgoPackage(ctx context.Context) string {
	if !c.settings.CgoEnabled() {
		return ""
	}
	// The build has just listed them, or said why it can't.
	out, _, _ := c.Run(ctx, slices.Concat([]string{"list", "-deps", "-json=false", "-f={{if and .CgoFiles (not .Standard)}}{{.ImportPath}}{{end}}"},
		c.only("mod", "modfile", "overlay", "tags"), c.packages)...)
	first, _, _ := strings.Cut(string(out), "\n")
	return first
}
