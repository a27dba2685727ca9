// Package wasmhost runs wasip1 programs in wazero.
//
// Each runs in a copy of the current executable. A process can be killed when a simulation hangs,
// where making wazero interruptible would slow every loop many times over.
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

const flag = "-samebits.wasmhost"

// This is an init so that any program that links the engine can be the host, test binaries too.
func init() {
	if len(os.Args) != 3 || os.Args[1] != flag {
		return
	}
	err := run(context.Background(), os.Args[2])
	if exit, ok := errors.AsType[*sys.ExitError](err); ok {
		os.Exit(int(exit.ExitCode()))
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "wazero:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

// Command returns the command line that runs a wasip1 binary.
func Command(binary string) ([]string, error) {
	self, err := os.Executable()
	return []string{self, flag, binary}, err
}

func run(ctx context.Context, binary string) error {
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
	config := wazero.NewModuleConfig().WithArgs("worker").
		WithStdin(os.Stdin).WithStdout(os.Stdout).WithStderr(os.Stderr).
		WithSysNanotime().WithSysNanosleep().WithRandSource(rand.Reader).
		WithFSConfig(wazero.NewFSConfig().WithReadOnlyDirMount(volume+string(filepath.Separator), "/"))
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
