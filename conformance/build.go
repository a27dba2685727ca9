package conformance

import (
	"context"
	"os"
	"runtime/debug"

	"github.com/samebits/samebits/internal/check"
	"github.com/samebits/samebits/internal/toolchain/gotool"
	"github.com/samebits/samebits/internal/workers"
)

func (s *suite) build(ctx context.Context) (*check.Checker, error) {
	scratch, err := s.scratch()
	if err != nil {
		return nil, err
	}
	g, err := goWithOwnTags(ctx)
	if err != nil {
		return nil, err
	}
	pkg, err := workers.OpenUnder(ctx, g, s.pattern, scratch)
	if err != nil {
		return nil, err
	}
	pkg.Timeout = s.timeout

	// go test reuses a result until something that the test read changes. These reach the workers
	// without being in the test binary.
	os.Getenv("GOFLAGS")
	for _, dir := range pkg.ImportDirs {
		_, _ = os.ReadDir(dir)
	}
	return check.New(ctx, pkg, s.Options)
}

// goWithOwnTags builds workers from the same files as go test -tags built this program from.
func goWithOwnTags(ctx context.Context) (gotool.Go, error) {
	var g gotool.Go
	if ownTags() == "" {
		return g, nil
	}
	settings, err := g.Settings(ctx)
	return g.With("GOFLAGS=" + settings.GOFLAGS + " -tags=" + ownTags()), err
}

func ownTags() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "-tags" {
				return setting.Value
			}
		}
	}
	return ""
}
