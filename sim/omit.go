package sim

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// ValueExcept is [Writer.Value] for types whose source you can't tag. It leaves out the struct fields
// that omit names, exactly as if they were tagged `samebits:"-"`:
//
//	w.ValueExcept("world", g.world,
//		"world.Units[*].sprite", // a path, with [*] for every element of a slice, an array or a map
//		"(*ebiten.Image)",       // every field of that type
//		"(ecs.Entity).parent",   // that field of every struct of that type
//	)
//
// A path is written as samebits prints it, from name on: without the scopes that are open around the
// call. A type is written as %T prints it, or with its package's import path.
//
// The run fails if the type of v shows that something in omit can never match. What lies behind an
// interface within v is not checked.
func (w *Writer) ValueExcept(name string, v any, omit ...string) {
	o, err := omissionOf(name, reflect.TypeOf(v), omit)
	if err != nil {
		w.refuse(name, err.Error())
		return
	}
	w.walk(name, v, o)
}

// An omission says which fields to leave out of the value at one path, and of all that it holds.
// It is built into the shapes, so that the walk pays nothing for it. Omissions form a tree, with a
// branch for each step that some path takes next.
type omission struct {
	next   map[string]*omission // by step, such as ".x", "[3]" or "[*]"
	ends   bool                 // a path ends here, so this field is left out
	types  []typeRule
	other  *omission // for any other step: it has the same types and no paths, and is its own other
	shapes sync.Map  // from reflect.Type to a finished *shape
}

// A typeRule leaves out every field of a type or, if field is set, that field of every struct of the type.
type typeRule struct{ typ, field string }

const everyElement = "[*]"

var omitNothing = newOmission(nil, nil)

func newOmission(paths [][]string, types []typeRule) *omission {
	other := &omission{types: types}
	other.other = other
	return other.withPaths(paths)
}

// withPaths adds paths, each a list of steps, to an omission that has none.
func (o *omission) withPaths(paths [][]string) *omission {
	if len(paths) == 0 {
		return o
	}
	with := &omission{next: map[string]*omission{}, types: o.types, other: o}
	for _, path := range paths {
		if len(path) == 0 {
			with.ends = true
		} else if step := path[0]; with.next[step] == nil {
			var rests [][]string
			for _, p := range paths {
				if len(p) > 0 && (p[0] == step || p[0] == everyElement && step[0] == '[') {
					rests = append(rests, p[1:])
				}
			}
			with.next[step] = o.withPaths(rests)
		}
	}
	return with
}

func (o *omission) after(step string) *omission {
	if next := o.next[step]; next != nil {
		return next
	}
	return o.other
}

// leavesOut reports whether a field of the struct at this path is not written.
func (o *omission) leavesOut(owner reflect.Type, f reflect.StructField) bool {
	return f.Name == "_" || f.Tag.Get("samebits") == "-" || o.after("."+f.Name).ends ||
		slices.ContainsFunc(o.types, func(r typeRule) bool { return r.matches(owner, f) })
}

func (r typeRule) matches(owner reflect.Type, f reflect.StructField) bool {
	if r.field == "" {
		return r.names(f.Type)
	}
	return r.field == f.Name && r.names(owner)
}

func (r typeRule) names(t reflect.Type) bool { return r.typ == t.String() || r.typ == fullName(t) }

type omissionKey struct {
	typ  reflect.Type
	omit string
}

var omissions sync.Map // from omissionKey to an *omission that suits the type

// omissionOf reads the arguments of ValueExcept, and checks them the first time. The type is nil for a nil value.
func omissionOf(name string, t reflect.Type, omit []string) (*omission, error) {
	// The key lacks the name, which may differ for each of many values.
	var key strings.Builder
	for _, text := range omit {
		rest, err := withoutName(name, text)
		if err != nil {
			return nil, omissionError(text, err)
		}
		key.WriteString(rest)
		key.WriteByte(0)
	}
	if known, ok := omissions.Load(omissionKey{t, key.String()}); ok {
		return known.(*omission), nil
	}
	var (
		paths [][]string
		types []typeRule
	)
	for _, text := range omit {
		var err error
		if rest, _ := withoutName(name, text); strings.HasPrefix(rest, "(") {
			var rule typeRule
			if rule, err = parseTypeRule(rest); err == nil {
				err = rule.check(t)
			}
			types = append(types, rule)
		} else {
			steps := splitPath(rest)
			paths, err = append(paths, steps), checkPath(t, steps)
		}
		if err != nil {
			return nil, omissionError(text, err)
		}
	}
	known, _ := omissions.LoadOrStore(omissionKey{t, key.String()}, newOmission(paths, types))
	return known.(*omission), nil
}

func omissionError(text string, err error) error {
	return fmt.Errorf("ValueExcept can't leave out %s: %w", text, err)
}

// withoutName returns a path's steps after the value's name, and a type as it is.
func withoutName(name, text string) (string, error) {
	if strings.HasPrefix(text, "(") {
		return text, nil
	}
	rest, ok := strings.CutPrefix(text, name)
	switch {
	case ok && (rest == "" || rest[0] == '.' || rest[0] == '['):
		return rest, nil
	case name == "":
		return "." + rest, nil
	}
	return "", fmt.Errorf("a path must begin with %q, and a type must be in parentheses", name)
}

func splitPath(path string) (steps []string) {
	for path != "" {
		step := firstStep(path)
		steps, path = append(steps, step), path[len(step):]
	}
	return steps
}

func parseTypeRule(text string) (typeRule, error) {
	if end := strings.LastIndexByte(text, ')'); end > 1 {
		switch typ, steps := text[1:end], splitPath(text[end+1:]); {
		case len(steps) == 0:
			return typeRule{typ: typ}, nil
		case len(steps) == 1 && isFieldStep(steps[0]):
			return typeRule{strings.TrimPrefix(typ, "*"), steps[0][1:]}, nil
		}
	}
	return typeRule{}, errors.New("write a type as in (pkg.Type), or one of its fields as in (pkg.Type).field")
}

func isFieldStep(step string) bool { return len(step) > 1 && step[0] == '.' }
