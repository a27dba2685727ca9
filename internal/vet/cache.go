package vet

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"

	"github.com/samebits/samebits/internal/cachedir"
	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/vet/program"
	"github.com/samebits/samebits/internal/vet/rule"
)

// A cacheEntry is the last result for a set of packages and rules.
type cacheEntry struct {
	Inputs  []byte // a digest of all that the hits depend on
	Hits    []hit
	Skipped []result.VetSkip
}

// cached is analyse, made as quick as go vet where nothing has changed. A cache that can't be read
// or written only costs time.
func cached(ctx context.Context, listing program.Listing, rules []*rule.Rule) ([]hit, []result.VetSkip, error) {
	path, inputs, err := cacheKey(listing, rules)
	if err != nil {
		return analyse(ctx, listing, rules)
	}
	var last cacheEntry
	if content, err := os.ReadFile(path); err == nil && gob.NewDecoder(bytes.NewReader(content)).Decode(&last) == nil && bytes.Equal(last.Inputs, inputs) {
		return last.Hits, last.Skipped, nil
	}
	hits, skipped, err := analyse(ctx, listing, rules)
	if content := new(bytes.Buffer); err == nil && gob.NewEncoder(content).Encode(cacheEntry{inputs, hits, skipped}) == nil {
		_ = atomic.WriteFile(path, content)
	}
	return hits, skipped, err
}

// cacheKey names an entry's file for the question, which is the subject, packages and rules, so that an
// edit replaces the entry and the cache does not grow. The inputs include this executable, since
// another build of vet may have other rules.
func cacheKey(listing program.Listing, rules []*rule.Rule) (path string, inputs []byte, err error) {
	self, err := os.Executable()
	if err != nil {
		return "", nil, err
	}
	built, err := os.Stat(self)
	if err != nil {
		return "", nil, err
	}
	question, digest := sha256.New(), sha256.New()
	fmt.Fprintln(digest, self, built.Size(), built.ModTime().UnixNano())
	fmt.Fprintln(question, listing.Subject)
	for _, r := range rules {
		fmt.Fprintln(question, r.Name)
	}
	fmt.Fprintln(digest, os.Getenv("GOFLAGS"), listing.Go.Env)
	for _, listed := range listing.Packages {
		fmt.Fprintln(digest, listed.Dir, listed.Module, listed.GoFiles, listed.CgoFiles, listed.SFiles, listed.TestGoFiles)
		if !listed.DepOnly {
			fmt.Fprintln(question, listed.Dir)
		}
		if err := hashSources(digest, listed); err != nil {
			return "", nil, err
		}
	}
	dir, err := cachedir.Path("vet")
	return filepath.Join(dir, fmt.Sprintf("%x.gob", question.Sum(nil)[:16])), digest.Sum(nil), err
}

func hashSources(digest io.Writer, listed *program.Listed) error {
	if listed.Standard {
		if listed.ImportPath != "runtime" {
			return nil
		}
		// The standard library and the compiler change together, with the release.
		version, err := os.ReadFile(filepath.Join(listed.Dir, "..", "..", "VERSION"))
		fmt.Fprintf(digest, "%q", version)
		return err
	}
	// The fusion rule also compiles the files that are for arm64 alone.
	for _, name := range slices.Concat(listed.GoFiles, listed.CgoFiles, listed.TestGoFiles, listed.IgnoredGoFiles) {
		content, err := os.ReadFile(filepath.Join(listed.Dir, name))
		if err != nil {
			return err
		}
		fmt.Fprintf(digest, "%x", sha256.Sum256(content))
	}
	return nil
}
