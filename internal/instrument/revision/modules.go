package revision

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"
)

// redirectModules points the copy's go.mod and go.work back at the work tree for each module that the
// revision does not hold: one outside the repository, a submodule, or an untracked clone.
func (c *Copy) redirectModules(top, tree, prefix string) error {
	// redirect takes a line that ends in a path, from a file of the repository's folder dir. It changes that word in
	// place, since modfile's AddReplace would drop a module's other lines, and its SetUse would repeat lines.
	redirect := func(dir, path string, line *modfile.Line) {
		inRepo := filepath.Join(dir, path)
		_, err := os.Stat(filepath.Join(tree, inRepo, "go.mod"))
		if !filepath.IsAbs(path) && (!filepath.IsLocal(inRepo) || err != nil) {
			line.Token[len(line.Token)-1] = modfile.AutoQuote(filepath.Join(top, inRepo))
		}
	}
	redirectReplaced := func(dir string, lines []*modfile.Replace) {
		for _, r := range lines {
			if r.New.Version == "" {
				redirect(dir, r.New.Path, r.Syntax)
			}
		}
	}

	err := rewrite(filepath.Join(c.Dir, "go.mod"), func(text []byte) (*modfile.FileSyntax, error) {
		mod, err := modfile.Parse("go.mod", text, nil)
		if err != nil {
			return nil, err
		}
		redirectReplaced(prefix, mod.Replace)
		return mod.Syntax, nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("commit %s has no %sgo.mod", c.Commit, prefix)
	}

	for dir := filepath.Clean(prefix); err == nil; dir = filepath.Dir(dir) {
		err = rewrite(filepath.Join(tree, dir, "go.work"), func(text []byte) (*modfile.FileSyntax, error) {
			work, err := modfile.ParseWork("go.work", text, nil)
			if err != nil {
				return nil, err
			}
			for _, use := range work.Use {
				redirect(dir, use.Path, use.Syntax)
			}
			redirectReplaced(dir, work.Replace)
			return work.Syntax, nil
		})
		if errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
		if dir == "." {
			break
		}
	}
	return err
}

func rewrite(path string, edit func([]byte) (*modfile.FileSyntax, error)) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	edited, err := edit(text)
	if err != nil {
		return err
	}
	// Removed first, since it may be a link that leads out of the copy.
	if err := os.Remove(path); err != nil {
		return err
	}
	return os.WriteFile(path, modfile.Format(edited), 0o666)
}
