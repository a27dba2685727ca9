// Package datafiles knows which of a game's files have other line ends in another checkout, and what they then hold.
package datafiles

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/samebits/samebits/internal/launch/proc"
)

// No larger file is taken for text.
const mostBytes = 64 << 20

// Varying returns those of some files beneath a folder that git checks out with CRLF on Windows, and with LF elsewhere.
// That is all text, unless an attribute says otherwise or it was committed with CRLF.
func Varying(ctx context.Context, root string, paths []string) (varying []string) {
	const atOnce = 100 // within any limit on a command's length
	for some := range slices.Chunk(paths, atOnce) {
		known := askGit(ctx, root, some)
		for _, path := range some {
			about, tracked := known[path]
			fixed := slices.ContainsFunc(about, func(word string) bool { return word == "attr/-text" || strings.HasPrefix(word, "eol=") })
			if info, err := os.Stat(path); fixed || err != nil || !info.Mode().IsRegular() || info.Size() > mostBytes {
				continue
			}
			text, _ := os.ReadFile(path) // what can't be read has no lines
			if bytes.IndexByte(text, 0) >= 0 || bytes.IndexByte(text, '\n') < 0 {
				continue
			}
			// Where git has no copy, CRLF is this checkout's doing on Windows, and the author's elsewhere.
			committed := tracked && about[0] != "i/"
			if committed && about[0] == "i/lf" || !committed && (runtime.GOOS == "windows" || !bytes.Contains(text, []byte("\r"))) {
				varying = append(varying, path)
			}
		}
	}
	return varying
}

// askGit returns git's words on each file's line ends: in the index, in the work tree, and by its attributes.
func askGit(ctx context.Context, root string, paths []string) map[string][]string {
	cmd := proc.Command(ctx, "git", slices.Concat([]string{"--literal-pathspecs", "ls-files", "--eol", "--cached", "--others", "-z", "--"}, paths)...)
	cmd.Dir = root
	listed, _ := cmd.Output() // outside a repository, the contents decide
	known := map[string][]string{}
	for entry := range strings.SplitSeq(string(listed), "\x00") {
		if about, name, ok := strings.Cut(entry, "\t"); ok {
			known[filepath.Join(root, name)] = strings.Fields(about)
		}
	}
	return known
}

// Flipped returns a file with LF if it has CRLF, and otherwise with CRLF.
func Flipped(path string) (string, error) {
	text, err := os.ReadFile(path)
	if bytes.Contains(text, []byte("\r\n")) {
		return strings.ReplaceAll(string(text), "\r\n", "\n"), err
	}
	return strings.ReplaceAll(string(text), "\n", "\r\n"), err
}
