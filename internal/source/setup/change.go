package setup

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/toolchain/gotool"
)

// A Change is a series of writes to a game's module, all of which are kept or none.
type Change struct {
	game    *game
	journal journal
	vendors []vendorFolder // that must be made again
	sealed  []Copy         // the copies that nobody had edited by hand
}

// Transact calls do with a change to the module that holds dir, and undoes that change if do fails.
func Transact(ctx context.Context, dir string, do func(*Change) error) error {
	g, err := findGame(ctx, dir)
	if err != nil {
		return err
	}
	c := &Change{game: g}
	if err = do(c); err == nil {
		err = c.seal()
	}
	if err == nil {
		_, err = c.journal.finish(g.dir)
	}
	return c.journal.end(err)
}

// Rewrite changes source files. It fails if one is read-only, or is no longer as it was read.
func (c *Change) Rewrite(files []result.Rewritten) error {
	var refusals error
	for _, file := range files {
		refusals = errors.Join(refusals, requireWritable(file.Path))
	}
	if refusals != nil {
		return refusals
	}
	for _, file := range files {
		if err := c.journal.overwrite(file.Path, file.Before, file.After); err != nil {
			return err
		}
		c.noteWritten(file.Path, file.After)
	}
	return nil
}

// WillImport must come before a change to what the module imports. It fails if a vendor folder could not follow.
func (c *Change) WillImport(ctx context.Context) error {
	if c.vendors != nil {
		return nil
	}
	c.vendors = c.game.vendorFolders()
	for _, v := range c.vendors {
		if err := v.requireUnedited(ctx, &c.journal); err != nil {
			return err
		}
	}
	return nil
}

// Revendor brings the vendor folders up to date, if WillImport was called.
func (c *Change) Revendor(ctx context.Context) error {
	// A copy's stamp is vendored too, where an old one would later pass for an edit by hand.
	if err := c.seal(); err != nil {
		return err
	}
	for _, v := range c.vendors {
		if err := v.refresh(ctx, &c.journal); err != nil {
			return err
		}
	}
	return nil
}

// Unvendored is the go command as it sees the game's modules where they come from, which is where edits belong.
func (c *Change) Unvendored(dir string) gotool.Go {
	tool := c.game.tool()
	tool.Dir = dir
	if len(c.game.vendorFolders()) > 0 {
		tool = tool.With("GOFLAGS=" + c.game.goFlags + " -mod=readonly")
	}
	return tool
}

// ErrKeptApart means that a game can't import samebits, because init --module keeps it out of the game's go.mod.
var ErrKeptApart = errors.New("the game's scenarios have a module of their own")

// RequireLibrary fails unless the module that holds a file can import what samebits ships.
func RequireLibrary(file string) error {
	for dir := filepath.Dir(file); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if !exists(filepath.Join(dir, "go.mod")) {
			continue
		}
		m, err := readMember(dir)
		if err != nil || m.path() == libraryPath || requiredVersion(m.mod.Require, libraryPath) != "" {
			return err
		}
		if exists(filepath.Join(dir, separateFolder, "go.mod")) {
			return fmt.Errorf("the changes call package ieee, but %w, and %s does not require samebits: "+
				"move the scenarios and goldens into it, delete %s, and run `samebits init` in %s", ErrKeptApart, m.path(), separateFolder, dir)
		}
		return fmt.Errorf("the changes call package ieee, but the module %s does not require samebits: run `samebits init` in %s first", m.path(), dir)
	}
	return errors.New(file + " is in no module")
}
