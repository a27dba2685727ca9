package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/samebits/samebits/internal/run/build"
	"github.com/samebits/samebits/internal/run/subject"
	"github.com/samebits/samebits/internal/run/subject/bridge"
	"github.com/samebits/samebits/internal/run/subject/program"
	"github.com/samebits/samebits/internal/run/subject/scenario"
)

// subjectFlags say what is under test.
type subjectFlags struct {
	Package string `arg:"" optional:"" name:"pkg" help:"The package that exports Scenarios (default ./scenarios), or with --program or --test, any package (default .)."`
	bridgeFlags

	Program bool     `xor:"subject" group:"Without scenarios" help:"Compare a main package's standard output and exit code. Its arguments follow --."`
	Test    *string  `xor:"subject" group:"Without scenarios" placeholder:"REGEXP" help:"Compare the verdicts of the package's tests that match."`
	Command bool     `xor:"subject" group:"Without scenarios" help:"Compare the standard output of the command after -- with its reruns, its variants and its golden."`
	Name    string   `group:"Without scenarios" help:"The name of a program's or a command's golden (default: the program's)."`
	Stdin   string   `group:"Without scenarios" placeholder:"FILE" help:"Give a program or a command this file as its standard input (default: what is piped in). With -, wait for that however long it takes."`
	Ignore  patterns `group:"Without scenarios" placeholder:"REGEXP" help:"Leave out the lines that match, such as timings. Repeat it for more."`
	Stderr  bool     `group:"Without scenarios" help:"Compare standard error too."`
	Output  string   `group:"Without scenarios" placeholder:"FILE" help:"Compare this file too, which each run writes. One that is there already is kept."`
	Exit    uint8    `name:"expect-exit" group:"Without scenarios" placeholder:"N" help:"The exit code that a program or a command should give on the host (default 0)."`

	needs []need
}

// A need is what a flag that was given asks of the subject.
type need struct {
	flag    string
	ability subject.Ability
}

// require has the subject refused, before anything is built or run, if a flag was given and the subject lacks an ability.
func (f *subjectFlags) require(given bool, flag string, ability subject.Ability) {
	if given {
		f.needs = append(f.needs, need{flag, ability})
	}
}

func (f subjectFlags) checkNeeds(about subject.About) error {
	for _, need := range f.needs {
		if why, lacks := about.Lacks[need.ability]; lacks {
			return fmt.Errorf("%s does not apply: %s", need.flag, why)
		}
	}
	return nil
}

// bridgeFlags name a game in another language, for the commands that otherwise take only scenarios.
type bridgeFlags struct {
	Bridge  bool     `xor:"subject" group:"Other languages" help:"Drive the game after --, which has one of the bridges."`
	Variant []string `sep:"none" group:"Other languages" placeholder:"LABEL=COMMAND" help:"Compare the command with another build or runtime of the game. Repeat it for more."`

	args programArgs
}

func (f *bridgeFlags) AfterApply(args programArgs) error {
	f.args = args
	return nil
}

// programArgs is what follows -- on a command line that runs a program or a command.
type programArgs []string

// cutProgramArgs takes them off before the flags are parsed, which would take the first for the package.
func cutProgramArgs(args []string) ([]string, programArgs) {
	runsProgram := func(arg string) bool { return arg == "--program" || arg == "--command" || arg == "--bridge" }
	at := slices.Index(args, "--")
	if at < 0 || slices.Contains([]string{"run", "test", "exec"}, args[0]) || !slices.ContainsFunc(args[:at], runsProgram) {
		return args, nil
	}
	return args[:at], args[at+1:]
}

func (f subjectFlags) validate() error {
	switch {
	case (f.Command || f.Bridge) && f.Package != "":
		return errors.New("--command and --bridge take no package: put the command after --")
	case f.Variant != nil && !f.Command && !f.Bridge:
		return errors.New("--variant goes with --command or --bridge: Go code is built for each of --targets")
	case !f.Program && !f.Command && (f.Name != "" || f.Stdin != "" || f.Ignore != nil || f.Stderr || f.Output != "" || f.Exit != 0):
		return errors.New("--name, --stdin, --ignore, --stderr, --output and --expect-exit go with --program or --command")
	}
	return nil
}

func (f subjectFlags) open(ctx context.Context) (subject.Subject, error) {
	if err := f.validate(); err != nil {
		return nil, err
	}
	call := program.Call{Name: f.Name, Args: f.args, Stdin: f.Stdin, Piped: pipedStdin(), Ignore: f.Ignore, Stderr: f.Stderr, Output: f.Output, ExpectExit: f.Exit}
	switch {
	case f.Bridge:
		return bridge.Open(f.args, f.Variant)
	case f.Command:
		return program.Command(call, f.Variant)
	case f.Program:
		return program.Open(ctx, cmp.Or(f.Package, "."), call)
	case f.Test != nil:
		return program.Tests(ctx, cmp.Or(f.Package, "."), *f.Test)
	}
	return scenario.Open(ctx, build.Place{}, cmp.Or(f.Package, "./scenarios"))
}

// pipedStdin returns standard input, unless that is a terminal or another device.
func pipedStdin() io.Reader {
	if info, err := os.Stdin.Stat(); err != nil || info.Mode()&os.ModeDevice != 0 {
		return nil
	}
	return os.Stdin
}
