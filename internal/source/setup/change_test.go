//go:build unix

package setup

import (
	"errors"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/samebits/samebits/internal/record/result"
)

const twoFiles = plainGame + `
-- game/a.go --
old a
-- game/b.go --
old b
`

func (t tree) transact(do func(*Change) error) error {
	return Transact(t.Context(), t.path("game"), do)
}

// edits plans to append a line to each of some files, as they are now.
func (t tree) edits(names ...string) (files []result.Rewritten) {
	for _, name := range names {
		files = append(files, result.Rewritten{Path: t.path(name), Before: []byte(t.read(name)), After: []byte(t.read(name) + "// new\n")})
	}
	return files
}

func (t tree) wantContent(name, want string) {
	t.Helper()
	if got := t.read(name); got != want {
		t.Errorf("%s holds %q, want %q", name, got, want)
	}
}

func TestASaveBeforeTheWriteIsKept(t *testing.T) {
	tr := newTree(t, twoFiles)
	planned := tr.edits("game/a.go", "game/b.go")
	tr.write("game/b.go", "saved")
	before := tr.contents()
	tr.wantError(tr.transact(func(c *Change) error { return c.Rewrite(planned) }), "b.go was saved while samebits ran")
	tr.wantUnchanged(before, "")
}

func TestTheUndoKeepsASave(t *testing.T) {
	tr := newTree(t, twoFiles)
	err := tr.transact(func(c *Change) error {
		tr.must(c.Rewrite(tr.edits("game/a.go", "game/b.go")))
		tr.write("game/b.go", "saved")
		return errors.New("no")
	})
	tr.wantError(err, "b.go was saved while samebits ran")
	tr.wantContent("game/a.go", "old a\n")
	tr.wantContent("game/b.go", "saved")
}

func TestAReadOnlyFileIsNotChanged(t *testing.T) {
	tr := newTree(t, twoFiles)
	before := tr.contents()
	tr.must(os.Chmod(tr.path("game/b.go"), 0o444))
	tr.wantError(tr.transact(func(c *Change) error { return c.Rewrite(tr.edits("game/a.go", "game/b.go")) }), "is read-only")
	tr.must(os.Chmod(tr.path("game/go.mod"), 0o444))
	_, err := Run(t.Context(), Options{Dir: tr.path("game"), Source: tr.path("clone")})
	tr.wantError(err, "go.mod needs a change, but is read-only")
	tr.wantUnchanged(before, "")
}

func TestLinksOwnersAndModesStay(t *testing.T) {
	tr := newTree(t, twoFiles)
	tr.must(errors.Join(os.Link(tr.path("game/a.go"), tr.path("hard")), os.Symlink("b.go", tr.path("game/soft.go")), os.Chmod(tr.path("hard"), 0o640)))
	owner := os.Getuid()
	if owner == 0 {
		owner = 1234
		tr.must(os.Chown(tr.path("hard"), owner, -1))
	}
	tr.must(tr.transact(func(c *Change) error { return c.Rewrite(tr.edits("game/a.go", "game/soft.go", "game/b.go")) }))
	tr.wantContent("hard", "old a\n// new\n")
	tr.wantContent("game/b.go", "old b\n// new\n")
	_, err := os.Readlink(tr.path("game/soft.go"))
	tr.must(err)
	info, err := os.Stat(tr.path("game/a.go"))
	tr.must(err)
	if uid := int(info.Sys().(*syscall.Stat_t).Uid); info.Mode() != 0o640 || uid != owner {
		t.Errorf("a.go has the mode %v and the owner %d", info.Mode(), uid)
	}
}

const gameWithLocalLib = `
-- game/go.mod --
module example.com/game
go 1.21
require example.com/lib v1.0.0
replace example.com/lib => ../lib
-- lib/.git/HEAD --
-- lib/shared.txt --
package lib
`

func (t tree) copyLib(c *Change) {
	t.Helper()
	_, err := c.Copy(t.Context(), "example.com/lib")
	t.must(err)
}

func TestTheOriginalBehindALocalReplaceStaysAsItIs(t *testing.T) {
	tr := newTree(t, gameWithLocalLib)
	tr.must(os.Symlink(tr.path("lib/shared.txt"), tr.path("lib/linked.go")))
	before := tr.contents()
	tr.must(tr.transact(func(c *Change) error {
		tr.copyLib(c)
		return c.Rewrite(tr.edits("game/third_party/lib/lib.go", "game/third_party/lib/linked.go"))
	}))
	tr.wantUnchanged(before, "game/")
	if mod := tr.read("game/go.mod"); !strings.Contains(mod, "=> ./third_party/lib") || exists(tr.path("game/third_party/lib/.git")) {
		t.Errorf("the game does not use a plain copy:\n%s", mod)
	}
	if stamp, err := readCopy(tr.path("game/third_party/lib")); err != nil || !stamp.isUnedited() {
		t.Errorf("the copy counts as edited: %v", err)
	}
}

func TestASaveInACopyCountsAsAnEditByHand(t *testing.T) {
	tr := newTree(t, gameWithLocalLib)
	tr.must(tr.transact(func(c *Change) error {
		tr.copyLib(c)
		tr.write("game/third_party/lib/lib.go", "saved")
		return nil
	}))
	if stamp, err := readCopy(tr.path("game/third_party/lib")); err != nil || stamp.isUnedited() {
		t.Errorf("a new version would replace the save: %v", err)
	}
}

func TestAVendoredCopyCanBeChangedAgainAndAgain(t *testing.T) {
	tr := newTree(t, gameWithLocalLib)
	tr.write("game/main.go", "package main\nimport _ \"example.com/lib\"\n")
	tr.goIn("game", "mod", "vendor")
	for range 3 {
		tr.must(tr.transact(func(c *Change) error {
			_, err := c.Copies()
			tr.copyLib(c)
			return errors.Join(err, c.WillImport(t.Context()), c.Rewrite(tr.edits("game/third_party/lib/lib.go")), c.Revendor(t.Context()))
		}))
	}
	tr.wantContent("game/vendor/example.com/lib/"+stampName, tr.read("game/third_party/lib/"+stampName))
}

func TestTheUndoKeepsASaveOfGoMod(t *testing.T) {
	tr := newTree(t, gameWithLocalLib)
	tr.wantError(tr.transact(func(c *Change) error {
		tr.copyLib(c)
		tr.write("game/go.mod", "saved")
		return errors.New("no")
	}), "go.mod was saved while samebits ran")
	tr.wantContent("game/go.mod", "saved")
}

func TestAReplacedFolderKeepsItsHiddenFiles(t *testing.T) {
	for _, failure := range []error{nil, errors.New("no")} {
		tr := newTree(t, "-- copy/.git/HEAD --\nmine\n-- copy/sub/.env --\nmine\n-- copy/.gitignore --\nmine\n-- copy/old.go --\n")
		before, j := tr.contents(), new(journal)
		fresh, err := j.beside(tr.path("copy"))
		tr.must(err)
		tr.write(relative(tr.root, fresh)+"/.gitignore", "theirs")
		tr.must(j.replaceFolder(tr.path("copy"), fresh))
		err = j.end(failure)
		if failure != nil {
			tr.wantUnchanged(before, "")
		} else if err != nil || exists(tr.path("copy/old.go")) {
			t.Errorf("the folder was not replaced: %v", err)
		}
		for _, name := range []string{".git/HEAD", "sub/.env", ".gitignore"} {
			tr.wantContent("copy/"+name, "mine\n")
		}
	}
}

func TestAGameWithSeparateScenariosIsEditedInPlaceButCannotCallTheLibrary(t *testing.T) {
	tr := newTree(t, plainGame)
	_, err := Run(t.Context(), Options{Dir: tr.path("game"), Source: tr.path("clone"), Separate: true})
	tr.must(err)
	before := tr.contents()
	tr.must(Transact(t.Context(), tr.path("game/"+separateFolder), func(c *Change) error {
		_, err := c.Copy(t.Context(), "example.com/game")
		return err
	}))
	tr.wantUnchanged(before, "")
	if err := RequireLibrary(tr.path("game/main.go")); !errors.Is(err, ErrKeptApart) {
		t.Errorf("got %v", err)
	}
}
