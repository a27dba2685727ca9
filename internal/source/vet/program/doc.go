// Package program loads a user's packages as one program in SSA form, finds its simulations, and
// answers what they reach and where their values go.
//
// [List] and [Load] give a [Program], and [Program.Reaches] a [Reach] for each root. The rules
// put their questions to a Reach. These words have a fixed meaning here:
//
//   - A root is one way into a simulation: a scenario, or a simulation type that no scenario covers.
//     For another [Subject], it is a main function or a Test function.
//   - A body is a function, or the expression that initialises a package variable.
//   - A reach is the bodies that one root can run. Each root has its own, so that a finding can name
//     its scenarios, and no simulation is blamed for another's closures.
//   - Foreign code is the standard library, sim, and all that sim imports, such as fixed. It has types
//     but no bodies, and what it does is known from the names of its functions.
//   - A value matters if it can change what State writes, what a program prints or exits with, or a
//     test's verdict: see [Reach.Matters].
//
// # Which values matter
//
// Vet drops a finding, and fix a rewrite, only if a value has no [Influence], so that analysis errs towards keeping.
// Past [MaxFlowSteps] it gives up, and every value matters.
// It builds one graph of the whole program, the flow, and each root takes the slice of it that its outcome depends on.
//
//   - cells.go has the nodes, and says which memory is told apart. extents.go sums up all that hangs from one.
//   - flow.go adds the instructions, with control.go for branches, calls.go for calls and casts.go for unsafe.
//   - opaque.go says what functions without code may do, and outside.go what files that were not loaded may.
//   - influence.go takes the slice.
//
// [Reach.Follow] and its kin are for rules that look for one pattern. They tell memory apart by variable and by field
// alone, and may lose a value.
//
// # Why not go/packages
//
// Vet needs the user's code and its dependencies as source, foreign code as export data, and no
// compiling of the user's code. golang.org/x/tools/go/packages can't mix the two in that way. With
// NeedDeps it parses and type-checks all of the standard library that is imported. Without NeedDeps
// it gets export data by running go list -export on every package, which compiles the user's too,
// again after each edit. [Load] asks for the export data of the foreign packages alone.
//
// These are the CPU seconds to list, load and build SSA after an edit to one file, the least of four
// runs, with Go 1.26.8 and x/tools v0.53.0 on an AMD EPYC. The foreign functions' bodies were dropped
// before type-checking, to give NeedDeps its best case.
//
//	                  Load  NeedDeps  no NeedDeps
//	./scenarios       0.52      1.62         2.37
//	examples/box2d    0.57      1.97         0.89
//
// Its listing alone is as cheap as [List], but would replace only a few lines, and it always runs
// the go command that is on PATH, where a gotool.Go may name another.
package program
