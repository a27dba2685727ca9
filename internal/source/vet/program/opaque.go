package program

import (
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// A function without code may do anything with all that it is handed: read it, change it, keep it, call it and hand
// it back. The tables here name those that are known to do less.

// rewindPath has code, but it only puts each value back where it was. So only whether it is called matters, and for which snapshot.
const rewindPath = SimPath + "/rewind"

// staysOutOfRewind is the test for [Reach.Walk] that leaves out package rewind, whose reflection would join all memory.
func (p *Program) staysOutOfRewind(edge Edge) bool {
	pkg := p.PackageAt(edge.To.Func.Pos())
	return pkg == nil || pkg.ImportPath != rewindPath
}

// readers change nothing that they are handed, and return nothing that points into it. A method with a pointer
// receiver is one only if it is named.
var readers = map[string]string{
	"bytes": "Equal* Compare Contains* Index* LastIndex* Has* Count", "cmp": "Compare Less", "errors": "New Is",
	"encoding/hex": "EncodeToString Dump", "encoding/json": "Marshal*", "encoding/xml": "Marshal*",
	"fmt": "Sprint* Print* Errorf", "maps": "Equal", "math": "*", "math/bits": "*", "math/cmplx": "*", "reflect": "DeepEqual TypeOf",
	"slices": "Contains* Index* Equal* Compare* BinarySearch* IsSorted* Max Min", "strconv": "*", "strings": "*", "time": "*", "unicode": "*",
	"testing": "common.Log* common.Error* common.Fatal* common.Skip* common.Helper",
	FixedPath: "*", IEEEPath: "*", SimPath: "Writer.*",
}

// writers change their first argument, and only read the others.
var writers = map[string]string{
	"bufio": "Writer.Write Writer.WriteString", "bytes": "Buffer.Write", "encoding/binary": "Write", "fmt": "Fprint* Append*", "os": "File.Write",
	"encoding/gob": "Encoder.Encode", "encoding/json": "Encoder.Encode", "strings": "Builder.Write",
	"log": "Logger.Print* Logger.Fatal* Logger.Panic*", "log/slog": "Logger.Debug* Logger.Info* Logger.Warn* Logger.Error*",
}

// loggers change what their package keeps, and only read their arguments.
var loggers = map[string]string{"log": "Print* Fatal* Panic*", "log/slog": "Debug* Info* Warn* Error*"}

// holders are the packages that take values of any type, and only keep, move and compare them.
var holders = strings.Fields("container/heap container/list container/ring context maps runtime slices sort sync sync/atomic testing unique weak")

const nativeState = "the system"

// keeps returns the name of the memory that a function shares with others without being handed it, or "".
func (f *flow) keeps(fn *ssa.Function, name Name) string {
	switch top, _, _ := strings.Cut(name.Pkg, "/"); {
	case name.Is("os", "Exit File.*"): // a file's cell is joined to the call that opened it
	case callsC(fn), slices.Contains([]string{"os", "net", "syscall", "database", "plugin"}, top), name.Pkg == "io/ioutil":
		return nativeState
	case name.Recv == "" && slices.Contains([]string{"expvar", "flag", "log", "log/slog"}, name.Pkg),
		name.Pkg == "runtime/cgo", f.PackageAt(fn.Pos()) != nil && f.hidden[name.Pkg] != nil,
		name.Is("math/rand", "Seed Int* Uint* Float* Norm* Exp* Perm Shuffle Read"):
		return name.Pkg
	}
	return ""
}

// shareNativeVariables lets C and assembly read and change the package variables that they can name.
func (f *flow) shareNativeVariables() {
	for _, pkg := range f.Packages {
		if len(pkg.SFiles)+len(pkg.CgoFiles) == 0 {
			continue
		}
		assembly, unreadable := "", false
		for _, name := range pkg.SFiles {
			text, err := os.ReadFile(filepath.Join(pkg.Dir, name))
			assembly, unreadable = assembly+string(text), unreadable || err != nil
		}
		for _, member := range members(pkg) {
			switch global, ok := member.(*ssa.Global); {
			case !ok:
			case strings.HasPrefix(global.Name(), "_Cvar_"):
				f.lend(f.state(nativeState), anything, f.value(global))
			case unreadable || strings.Contains(assembly, "·"+global.Name()):
				f.lend(f.state(pkg.ssa.Pkg.Path()), anything, f.value(global))
			}
		}
	}
}

func (f *flow) state(name string) *cell {
	if f.hidden[name] == nil {
		f.hidden[name] = f.cell(nil, false)
	}
	return f.hidden[name]
}

func isReader(fn *ssa.Function, name Name) bool {
	receiver := fn.Signature.Recv()
	mayChange := receiver != nil && Refers(receiver.Type()) && readers[name.Pkg] == "*" ||
		strings.HasPrefix(name.Func, "Append") || strings.HasSuffix(name.Func, "Func")
	return name.Is(name.Pkg, readers[name.Pkg]) && !mayChange || name.Is(name.Pkg, loggers[name.Pkg]) || name.Pkg == rewindPath
}

// foreign adds a call of a function whose code is not read. The instruction is nil for a dynamic call.
func (f *flow) foreign(at site, fn *ssa.Function, name Name, instr ssa.CallInstruction) {
	// A dynamic call's own cell stands for those of other functions too.
	effect := at.effect
	if instr == nil {
		effect = f.cell(nil, false)
		effect.dependOn(at.effect)
	}
	if name.Pkg == rewindPath {
		f.rewinds = append(f.rewinds, effect)
	}
	onlyReads := isReader(fn, name) || instr != nil && name.Pkg == "fmt" && name.Logs(instr)
	for i, arg := range at.args {
		_, isFunc := arg.t.Underlying().(*types.Signature)
		e := f.extentFor(fn, name, arg.t)
		seen := e
		if e == anything {
			seen = reflected
		}
		switch {
		case name.Is(SimPath, "Writer.*"), // what these read is up to each root
			name.Pkg == rewindPath && !isFunc:
			effect.dependOn(arg)
		case !isFunc && (onlyReads || i > 0 && name.Is(name.Pkg, writers[name.Pkg])):
			f.reads(effect, seen, arg)
		// A decoder's targets are handed over in interfaces. Package binary also looks at their lengths.
		case i > 0 && name.decodes() && e == anything && name.Pkg != "encoding/binary":
			f.writes(effect, reflected, arg)
			effect.dependOn(arg)
		default:
			f.lend(effect, e, arg)
			if iface, ok := arg.t.Underlying().(*types.Interface); !ok || iface.Empty() {
				f.noteLent(arg, e)
			}
		}
		if name.Is("fmt", "Errorf") || name.Pkg == "encoding/gob" { // what their interfaces hold comes back with its methods
			f.noteLent(arg, e)
		}
		if e == held {
			f.hold(effect, name, arg)
		}
	}
	for i, result := range slices.Collect(fn.Signature.Results().Variables()) {
		c := f.part(at.results, i, result.Type())
		e := f.extentFor(fn, name, c.t)
		f.noteLent(c, e)
		f.writes(effect, compared, c)
		if e == held && f.isOwnStruct(c.t) {
			f.copy(c, f.memory(c.t))
		}
		if _, isMap := c.t.Underlying().(*types.Map); isMap { // which entries it has depends on which keys are equal
			f.reads(effect, compared, f.key(c))
		}
		// Errors meet in many variables, and nothing changes one.
		if _, isFunc := c.t.Underlying().(*types.Signature); !isFunc && onlyReads || c.t == types.Universe.Lookup("error").Type() {
			f.writes(effect, e, c)
		} else {
			f.lend(effect, e, c)
		}
	}
	if kept := f.keeps(fn, name); kept != "" {
		if !name.Is(name.Pkg, loggers[name.Pkg]) {
			effect.dependOn(f.state(kept))
		}
		if !name.Is("os", "Get* Lookup* Environ Expand* Hostname Executable TempDir User* Is* Open Read* Stat Lstat") {
			f.state(kept).dependOn(effect)
		}
	}
	for _, callback := range f.callbacks[instr] {
		if callback.Signature.Recv() != nil && slices.ContainsFunc(hooks, func(h hook) bool { return name.Is(h.pkg, h.funcs) && h.names(callback.Name()) }) ||
			name.Pkg == "reflect" {
			f.handOver(effect, callback)
			if callback.Signature.Recv() != nil {
				receiver := f.value(callback.Params[0])
				t := f.typeKey(Pointee(receiver.t))
				f.searched, f.found[t] = append(f.searched, at.args...), append(f.found[t], receiver)
			}
		}
	}
}

// passReceivers gives the methods that foreign code finds by itself the values in which it finds them.
func (f *flow) passReceivers() {
	Traverse(f.searched, func(c *cell) []*cell {
		if c = c.current(); c.t != nil {
			for _, receiver := range f.found[f.typeKey(c.t)] {
				from, passed := c, [2]*cell{c, receiver}
				if f.received[passed] {
					continue
				}
				if Pointee(receiver.t) != receiver.t {
					from = f.cell(receiver.t, false)
					from.target = c
				}
				f.received[passed] = true
				f.copy(receiver, from)
			}
		}
		return slices.Collect(maps.Values(f.within(c, reflected)))
	})
}

func (f *flow) noteLent(c *cell, e extent) {
	f.lent = append(f.lent, c)
	if e == held {
		f.holdings = append(f.holdings, c)
	}
}

// extentFor returns what a function can get at through a parameter or a result. The standard library can look into
// a struct of the user's only by reflection, for which it asks for an empty interface.
func (f *flow) extentFor(fn *ssa.Function, name Name, t types.Type) extent {
	if list, ok := t.Underlying().(*types.Slice); ok {
		t = list.Elem()
	}
	iface, _ := t.Underlying().(*types.Interface)
	isStandard := f.PackageAt(fn.Pos()) == nil && name.Pkg != SimPath && name.Pkg != "reflect"
	if isStandard && (iface == nil || !iface.Empty() || slices.Contains(holders, name.Pkg)) {
		return held
	}
	return anything
}

// lend lets a call read and change all that a value leads to, and call its methods.
func (f *flow) lend(effect *cell, e extent, c *cell) {
	switch t := c.t.Underlying().(type) {
	case *types.Struct:
		for i := range t.NumFields() {
			f.lend(effect, e, f.part(c, i, t.Field(i).Type()))
		}
		return
	case *types.Array:
		f.lend(effect, e, f.part(c, elements, t.Elem()))
		return
	case *types.Interface:
		for fn := range t.Methods() {
			f.siteIn(f.invoke(c, fn), fn.Signature())
		}
	}
	effect.dependOn(c)
	if points(c.t) {
		f.shares(effect, e, f.targets(c, e)...)
	}
}

// hold adds what the extent held leaves out: a struct that is handed over, or whose address is, joins the shared ones,
// and those may be compared.
func (f *flow) hold(effect *cell, name Name, arg *cell) {
	if f.isOwnStruct(arg.t) {
		f.copy(f.memory(arg.t), arg, effect)
	}
	switch t := arg.t.Underlying().(type) {
	case *types.Pointer:
		if f.isOwnStruct(t.Elem()) {
			f.alias(f.memory(t.Elem()), arg)
		}
		return
	case *types.Map:
		f.reads(effect, compared, f.key(arg))
	case *types.Interface:
		f.reads(effect, compared, arg)
		return
	case *types.Slice:
	default:
		return
	}
	if name.Is("slices", "Contains Index Equal Compact") || name.Is("maps", "Equal") {
		f.reads(effect, compared, f.element(arg))
	}
}

// handOver adds a function that foreign code finds by itself, such as a method that it gets at by reflection.
func (f *flow) handOver(effect *cell, fn *ssa.Function) {
	to, caller := f.callee(fn), f.cell(nil, false)
	caller.dependOn(effect)
	to.runs.dependOn(caller)
	// The summary of a callee's cells belongs to no run of the caller.
	seen := f.cell(nil, false)
	effect.dependOn(seen)
	f.reads(seen, reflected, to.results)
	for i, param := range fn.Params {
		c := f.value(param)
		c.dependOn(caller)
		if i > 0 || fn.Signature.Recv() == nil {
			f.lend(seen, anything, c)
			seen.dependOn(caller)
		} else if points(c.t) {
			f.reads(seen, reflected, f.pointee(c))
		}
	}
}
