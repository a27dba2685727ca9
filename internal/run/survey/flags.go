package survey

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samebits/samebits/internal/run/build"
	"github.com/samebits/samebits/internal/shipped/environ"
	"github.com/samebits/samebits/internal/shipped/provenance"
	"github.com/samebits/samebits/internal/toolchain/gotool"
)

const (
	usualCFlags = "-O2 -g"
	concealed   = "=#" // comes between a flag and the digest that stands for its value
)

// spelledOut reports whether a flag changes code, and is recorded as it is.
func spelledOut(name string) bool {
	return slices.Contains([]string{"asmflags", "gcflags", "pgo", "race", "tags"}, name)
}

// digested reports whether a flag changes code, but may hold a secret or name a program. Only a digest of it is
// recorded, so a golden can neither give it away nor bring it into a build.
func digested(name string) bool {
	return slices.Contains([]string{"ldflags", "modfile", "overlay", "toolexec"}, name)
}

func buildSettings(p *build.Package) []environ.Setting {
	var flags []string
	profile := p.Profile
	for _, word := range split(p.Settings.GOFLAGS) {
		switch name, value := parseFlag(word); {
		case name == "pgo" && value != "auto" && value != "off":
			profile = value
		case name == "pgo":
		case spelledOut(name):
			flags = append(flags, word)
		case digested(name):
			flags = append(flags, conceal(word))
		}
	}
	if profile != "" {
		flags = append(flags, "-pgo="+fromModule(p, profile))
	}
	settings := []environ.Setting{{Variable: provenance.GoFlags, Value: join(flags)}, {Variable: provenance.Experiments, Value: p.Settings.GOEXPERIMENT}}
	if p.Cgo != "" {
		for _, name := range []environ.Variable{provenance.CFlags, provenance.CXXFlags} {
			settings = append(settings, environ.Setting{Variable: name, Value: os.Getenv(string(name))})
		}
	}
	settings = slices.DeleteFunc(settings, func(s environ.Setting) bool { return s.Value == "" || s.Value == usualCFlags })
	if len(settings) == 0 {
		return nil
	}
	return settings
}

// BuildEnv returns the go command's settings that build a package as the record's was built. It
// returns false if that takes a flag of which the record has only a digest.
func BuildEnv(r provenance.Record, p *build.Package) ([]string, bool) {
	present, flags := split(p.Settings.GOFLAGS), []string{"-pgo=off"}
	for _, word := range present {
		if name, _ := parseFlag(word); !spelledOut(name) && !digested(name) { // such as -mod, which finds the code
			flags = append(flags, word)
		}
	}
	for _, word := range split(r.BuildValue(provenance.GoFlags)) {
		name, value := parseFlag(word)
		switch at := slices.IndexFunc(present, func(own string) bool { return conceal(own) == word }); {
		case name == "pgo":
			flags = append(flags, "-pgo="+filepath.Join(p.ModuleDir, filepath.FromSlash(value)))
		case spelledOut(name):
			flags = append(flags, word)
		case at >= 0:
			flags = append(flags, present[at])
		default:
			return nil, false
		}
	}
	env := []string{string(provenance.GoFlags) + "=" + join(flags), string(provenance.Experiments) + "=" + r.BuildValue(provenance.Experiments)}
	for _, name := range []environ.Variable{provenance.CFlags, provenance.CXXFlags} {
		env = append(env, string(name)+"="+cmp.Or(r.BuildValue(name), usualCFlags))
	}
	return env, true
}

// fromModule spells a path alike on every machine.
func fromModule(p *build.Package, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(p.Go.Dir, path)
	}
	if relative, err := filepath.Rel(p.ModuleDir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

func conceal(word string) string {
	name, value := parseFlag(word)
	return "-" + name + concealed + digest([]byte(value))[:8]
}

func parseFlag(word string) (name, value string) {
	name, value, _ = strings.Cut(strings.TrimLeft(word, "-"), "=")
	return name, value
}

func split(flags string) []string {
	words, _ := gotool.SplitQuoted(flags) // the go command refuses what this does, and so builds nothing with it
	return words
}

func join(words []string) string {
	flags, _ := gotool.JoinQuoted(words) // what it can't quote, the go command refuses too
	return flags
}
