package vet

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// An exclusion is the packages, folders and files that the user leaves out.
type exclusion struct {
	dir      string // where relative patterns start
	patterns []*regexp.Regexp
}

func (o Options) exclusion() (e exclusion, err error) {
	dir, err := filepath.Abs(o.Go.Dir)
	if err != nil {
		return e, err
	}
	e.dir = filepath.ToSlash(dir)
	// As for the go command, x/... matches x too.
	wildcards := strings.NewReplacer(`/\.\.\.`, `(/.*)?`, `\.\.\.`, `.*`, `\*`, `[^/]*`)
	for _, pattern := range o.Exclude {
		clean := path.Clean(filepath.ToSlash(pattern))
		if strings.HasPrefix(filepath.ToSlash(pattern), "./") || strings.HasPrefix(clean, "../") {
			clean = path.Join(e.dir, clean)
		}
		expression, err := regexp.Compile("^" + wildcards.Replace(regexp.QuoteMeta(clean)) + "$")
		if err != nil || pattern == "" {
			return e, fmt.Errorf("%q is no pattern: name a package or a file, as in ./tools/... or *_gen.go", pattern)
		}
		e.patterns = append(e.patterns, expression)
	}
	return e, nil
}

// hasFile reports whether a pattern names a file, its folder or its package.
func (e exclusion) hasFile(importPath, filename string) bool {
	file := filepath.ToSlash(filename)
	relative := strings.TrimPrefix(file, e.dir+"/")
	names := []string{importPath, path.Join(importPath, path.Base(file)), path.Base(file), file, path.Dir(file), relative, path.Dir(relative)}
	return slices.ContainsFunc(e.patterns, func(pattern *regexp.Regexp) bool { return slices.ContainsFunc(names, pattern.MatchString) })
}

// apply returns the hits that are not excluded, and the number of the others.
func (e exclusion) apply(hits []hit) (kept []hit, excluded int) {
	all := len(hits)
	kept = slices.DeleteFunc(hits, func(h hit) bool { return e.hasFile(h.Package, h.Source.File) })
	return kept, all - len(kept)
}
