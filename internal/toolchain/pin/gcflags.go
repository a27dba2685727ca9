package pin

import (
	"slices"
	"strings"

	"github.com/samebits/samebits/internal/toolchain/audit"
)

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
		rules = append(rules, rule{"all", audit.NoFusion})
	}
	for _, value := range own {
		r := parseRule(value)
		if s.NoFusion {
			r = r.with(audit.NoFusion)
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
	if s.fusionAllOff() && len(rules) > 1 {
		rules = append(rules, parseRule(audit.EveryRule))
	}
	flags := make([]string, len(rules))
	for i, r := range rules {
		flags[i] = r.String()
	}
	return flags
}

// fusionAllOff reports whether fusion is off, and no experiment turns some of it on again.
func (s Switches) fusionAllOff() bool {
	return s.NoFusion && !slices.ContainsFunc(s.GCFlags, func(value string) bool { return strings.Contains(value, "fmahash") })
}
