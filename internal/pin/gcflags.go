package pin

import (
	"slices"
	"strings"
)

// noFusion answers "no" at every place where the compiler asks whether to fuse, and quietly.
const noFusion = "-d=fmahash=qn"

// A rule is one -gcflags value. Without a pattern it is for the packages on the command line.
type rule struct{ pattern, flags string }

func parseRule(value string) rule {
	value = strings.TrimSpace(value)
	pattern, flags, ok := strings.Cut(value, "=")
	if !ok || strings.HasPrefix(value, "-") {
		return rule{flags: value}
	}
	return rule{strings.TrimSpace(pattern), flags}
}

func (r rule) with(flags string) rule {
	r.flags = strings.TrimSpace(r.flags + " " + flags)
	return r
}

func (r rule) String() string {
	if r.pattern == "" {
		return "-gcflags=" + r.flags
	}
	return "-gcflags=" + r.pattern + "=" + r.flags
}

// covers reports whether the rule is sure to apply to all that another pattern matches.
func (r rule) covers(pattern string) bool {
	tree, isTree := strings.CutSuffix(r.pattern, "/...")
	return r.pattern == "all" || r.pattern == pattern || isTree && strings.HasPrefix(pattern+"/", tree+"/")
}

// mergeGCFlags returns the flags that add the switches to the user's values. The go command gives
// a package the last matching value alone, so each of the user's is restated with the switch in it.
func (s Switches) mergeGCFlags(own []string) []string {
	var rules []rule
	if s.NoFusion {
		rules = append(rules, rule{"all", noFusion})
	}
	for _, value := range own {
		r := parseRule(value)
		if s.NoFusion {
			r = r.with(noFusion)
		}
		rules = append(rules, r)
	}
	for _, value := range s.GCFlags {
		added, merged := parseRule(value), rule{}
		for _, r := range slices.Backward(rules) {
			if r.covers(added.pattern) {
				merged = r
				break
			}
		}
		merged.pattern = added.pattern
		rules = append(rules, merged.with(added.flags))
	}
	flags := make([]string, len(rules))
	for i, r := range rules {
		flags[i] = r.String()
	}
	return flags
}
