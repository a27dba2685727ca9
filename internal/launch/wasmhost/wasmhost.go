// Package wasmhost runs a wasip1 program in wazero, as if it were this process.
//
// The samebits command does so when it is called with a hidden argument. A user's test binary must
// not, so the suite builds the small program in the folder below.
package wasmhost

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
	"github.com/tetratelabs/wazero/sys"

	"github.com/samebits/samebits/internal/cachedir"
)

// Main runs the binary that the first argument names, with the others, and returns its exit code.
func Main(args []string) int {
	err := errors.New("name a wasip1 binary")
	if len(args) > 0 {
		err = run(context.Background(), args[0], args[1:])
	}
	if exit, ok := errors.AsType[*sys.ExitError](err); ok {
		return int(exit.ExitCode())
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "wazero:", err)
		return 1
	}
	return 0
}

func run(ctx context.Context, binary string, args []string) error {
	code, err := os.ReadFile(binary)
	if err != nil {
		return err
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	cache, err := openCache()
	if err != nil {
		return err
	}
	ctx = experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0))
	engine := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithCompilationCache(cache).WithDebugInfoEnabled(false))
	wasi_snapshot_preview1.MustInstantiate(ctx, engine)

	// The date stays wazero's fixed one, which shows up a simulation that reads it: reruns come
	// too close together to.
	volume := filepath.VolumeName(dir)
	config := wazero.NewModuleConfig().WithArgs(slices.Concat([]string{filepath.Base(binary)}, args)...).
		WithStdin(os.Stdin).WithStdout(os.Stdout).WithStderr(os.Stderr).
		WithSysNanotime().WithSysNanosleep().WithRandSource(rand.Reader).
		WithFSConfig(wazero.NewFSConfig().WithDirMount(volume+string(filepath.Separator), "/"))
	for _, entry := range os.Environ() {
		// Go's wasm runtime has one thread, and crashes if told to use more.
		if key, value, _ := strings.Cut(entry, "="); key != "" && key != "GOMAXPROCS" {
			config = config.WithEnv(key, value)
		}
	}
	_, err = engine.InstantiateWithConfig(ctx, code, config.WithEnv("PWD", filepath.ToSlash(dir[len(volume):])))
	return err
}

// openCache keeps only the newest programs: each edit of a simulation adds tens of megabytes.
func openCache() (wazero.CompilationCache, error) {
	const keep = 24
	dir, err := cachedir.Path("wazero")
	if err != nil {
		return nil, err
	}
	paths, _ := filepath.Glob(filepath.Join(dir, "*", "*"))
	written := map[string]int64{}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			written[path] = info.ModTime().Unix()
		}
	}
	slices.SortFunc(paths, func(a, b string) int { return int(written[b] - written[a]) })
	for _, path := range paths[min(keep, len(paths)):] {
		_ = os.Remove(path) // another host may have been quicker
	}
	return wazero.NewCompilationCacheWithDir(dir)
}
