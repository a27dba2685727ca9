package setup

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/textfile"
)

// stampName is the file that marks a folder as a copy of ours. It also tells a reader that the code was changed, as
// most licences ask.
const stampName = "samebits.json"

// genericsGo is the first release whose code can call ieee.ToInt. Up to 1.21, a higher go line changes no behaviour.
const genericsGo = "go1.18"

// A Copy is a dependency under third_party, and the content of its stamp.
type Copy struct {
	Notice  string `json:"notice"`
	Module  string `json:"module"`
	Version string `json:"version"`        // that go.mod required
	Fork    string `json:"fork,omitempty"` // what replaced it then
	Digest  string `json:"digest"`         // of the files as fix left them

	dir string
}

// Copies returns the paths of the modules that the game has copies of.
func (c *Change) Copies() (modules []string, err error) {
	for _, r := range c.game.replacements(c.game.dir) {
		dir := resolve(c.game.dir, r.New.Path)
		if r.New.Version != "" || !exists(filepath.Join(dir, stampName)) {
			continue
		}
		stamp, err := readCopy(dir)
		if err != nil {
			return nil, err
		}
		if modules = append(modules, r.Old.Path); stamp.isUnedited() {
			c.sealed = append(c.sealed, stamp)
		}
	}
	return modules, nil
}

// Require fails unless a module is one of the game's dependencies, and returns its version.
func (c *Change) Require(modulePath string) (string, error) {
	for _, m := range c.game.members() {
		if version := requiredVersion(m.mod.Require, modulePath); version != "" && modulePath != libraryPath {
			return version, nil
		}
	}
	return "", fmt.Errorf("--module %s: name a module that go.mod requires, by its path alone, and not samebits itself", modulePath)
}

// Copy puts a dependency under third_party, and makes the game use that. It returns nil if there is nothing to do:
// the copy is of the version that go.mod requires, or the module is in a folder of the user's already.
func (c *Change) Copy(ctx context.Context, modulePath string) (*result.ModuleCopy, error) {
	g := c.game
	version, err := c.Require(modulePath)
	if err != nil {
		return nil, err
	}
	replaced, isReplaced := replacementOf(g.replacements(g.dir), modulePath, version)
	stamp := Copy{Module: modulePath, Version: version, dir: c.freeFolder(modulePath)}
	if isReplaced && replaced.New.Version != "" {
		stamp.Fork = spell(replaced.New)
	} else if isReplaced {
		stamp.dir = resolve(g.dir, replaced.New.Path)
		if stale, err := stamp.supersedes(); !stale || err != nil {
			return nil, err
		}
	}

	modPath := filepath.Join(g.dir, "go.mod")
	if err := errors.Join(c.WillImport(ctx), c.journal.watch(modPath, filepath.Join(g.dir, "go.sum"))); err != nil {
		return nil, err
	}
	unreplace := func(f *modfile.File) error {
		return errors.Join(f.DropReplace(modulePath, ""), f.DropReplace(modulePath, version))
	}
	if stamp.Fork == "" {
		if err := editMod(modPath, unreplace); err != nil {
			return nil, err
		}
	}
	licensed, err := c.download(ctx, stamp)
	if err != nil {
		return nil, err
	}
	c.sealed = append(slices.DeleteFunc(c.sealed, func(old Copy) bool { return old.dir == stamp.dir }), stamp)
	err = editMod(modPath, func(f *modfile.File) error {
		return errors.Join(unreplace(f), f.AddReplace(modulePath, "", dotted(g.dir, stamp.dir), ""))
	})
	return &result.ModuleCopy{Module: modulePath, Version: version, Dir: stamp.dir, Licensed: licensed}, err
}

func (c *Change) freeFolder(modulePath string) string {
	unversioned, _, _ := module.SplitPathVersion(modulePath)
	dir := filepath.Join(c.game.dir, "third_party", path.Base(unversioned))
	for n, stem := 2, dir; exists(dir); n++ {
		dir = fmt.Sprint(stem, "-", n)
	}
	return dir
}

// supersedes reports whether the folder holds a copy of another version, and fails if replacing that would lose anything.
func (stamp Copy) supersedes() (bool, error) {
	if !exists(filepath.Join(stamp.dir, stampName)) {
		return false, nil
	}
	old, err := readCopy(stamp.dir)
	const byHand = "delete the folder and its replace line in go.mod, and run this again"
	switch {
	case err != nil || old.Version == stamp.Version:
		return false, err
	case old.Fork != "":
		return false, fmt.Errorf("%s is a copy of the fork %s: choose the fork's version with a replace line of your own, %s", stamp.dir, old.Fork, byHand)
	case !old.isUnedited():
		return false, fmt.Errorf("%s was edited by hand, and a copy of %s would lose that: save your changes, %s", stamp.dir, stamp.Version, byHand)
	}
	return true, nil
}

// download fills the copy's folder from the module cache, and reports whether it holds a licence.
func (c *Change) download(ctx context.Context, stamp Copy) (licensed bool, err error) {
	out, _, err := c.Unvendored(c.game.dir).Run(ctx, "mod", "download", "-json", "--", stamp.Module)
	var cached struct{ Dir, GoMod, Error string }
	if decoding := json.Unmarshal(out, &cached); cached.Error != "" {
		return false, errors.New(cached.Error)
	} else if err != nil || decoding != nil {
		return false, fmt.Errorf("can't download %s: %w", stamp.Module, errors.Join(err, decoding))
	}
	if err := c.journal.makeFolder(stamp.dir); err != nil {
		return false, err
	}
	fresh, err := c.journal.beside(stamp.dir)
	if err != nil {
		return false, err
	}
	if err := os.CopyFS(fresh, os.DirFS(cached.Dir)); err != nil {
		return false, err
	}
	// The cache has a go.mod even for a module that was published without one.
	mod, err := readMod(cached.GoMod)
	if err != nil {
		return false, err
	}
	if older(modHeader(mod).goLine, genericsGo) {
		err = mod.AddGoStmt(strings.TrimPrefix(genericsGo, "go"))
	}
	if version := requiredVersion(c.game.mod.Require, libraryPath); version != "" {
		err = errors.Join(err, mod.AddRequire(libraryPath, version))
	}
	if err := errors.Join(err, mod.AddModuleStmt(stamp.Module), os.WriteFile(filepath.Join(fresh, "go.mod"), format(mod.Syntax), 0o666)); err != nil {
		return false, err
	}
	entries, err := os.ReadDir(fresh)
	licensed = slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		name := strings.ToUpper(e.Name())
		return strings.Contains(name, "LICEN") || strings.HasPrefix(name, "COPYING")
	})
	return licensed, errors.Join(err, c.journal.replaceFolder(stamp.dir, fresh))
}

func readCopy(dir string) (Copy, error) {
	stamp, name := Copy{dir: dir}, filepath.Join(dir, stampName)
	text, err := textfile.Read(name, 1<<16)
	if err == nil {
		err = json.Unmarshal(text, &stamp)
	}
	if err != nil {
		return stamp, fmt.Errorf("can't read %s: %w", name, err)
	}
	return stamp, nil
}

func (stamp Copy) isUnedited() bool {
	digest, err := stamp.digest()
	return err == nil && digest == stamp.Digest
}

// digest covers the copy's files, whatever line ends git gave them. Git may also have left out the hidden ones.
func (stamp Copy) digest() (string, error) {
	sum := sha256.New()
	err := fs.WalkDir(os.DirFS(stamp.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == stampName || strings.Contains("/"+name, "/.") {
			return err
		}
		content, err := os.ReadFile(filepath.Join(stamp.dir, name))
		fmt.Fprintf(sum, "%q %x\n", name, sha256.Sum256(withLF(content)))
		return err
	})
	return fmt.Sprintf("%x", sum.Sum(nil)[:16]), err
}

// seal stamps each copy that only fix has written to.
func (c *Change) seal() error {
	for _, stamp := range c.sealed {
		digest, err := stamp.digest()
		if err != nil {
			return err
		} else if digest == stamp.Digest {
			continue
		}
		stamp.Digest = digest
		stamp.Notice = fmt.Sprintf("Changed by samebits fix, so that its floats give the same bits on every platform. "+
			"For another version, run go get %s@VERSION and then samebits fix --module %[1]s", stamp.Module)
		text, err := json.MarshalIndent(stamp, "", "\t")
		if err = errors.Join(err, c.Write(filepath.Join(stamp.dir, stampName), append(text, '\n'))); err != nil {
			return err
		}
	}
	return nil
}
