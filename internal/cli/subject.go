package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/samebits/samebits/internal/build"
	"github.com/samebits/samebits/internal/subject"
	"github.com/samebits/samebits/internal/subject/program"
	"github.com/samebits/samebits/internal/subject/scenario"
)

// subjectFlags say what is under test.
type subjectFlags struct {
	Package string `arg:"" optional:"" name:"pkg" help:"The package that exports Scenarios (default ./scenarios), or with --program or --test, any package (default .)."`

	Program bool     `xor:"subject" group:"Without scenarios" help:"Compare a main package's standard output and exit code. Its arguments follow --."`
	Test    *string  `xor:"subject" group:"Without scenarios" placeholder:"REGEXP" help:"Compare the verdicts of the package's tests that match."`
	Command bool     `xor:"subject" group:"Without scenarios" help:"Compare the standard output of the command after -- with its reruns and its golden."`
	Name    string   `group:"Without scenarios" help:"The name of a program's or a command's golden (default: the program's)."`
	Stdin   string   `group:"Without scenarios" placeholder:"FILE" help:"Give a program or a command this file as its standard input."`
	Ignore  patterns `group:"Without scenarios" placeholder:"REGEXP" help:"Leave out the lines that match, such as timings. Repeat it for more."`

	args programArgs
}

// programArgs is what follows -- on a command line that runs a program or a command.
type programArgs []string

// cutProgramArgs takes them off before the flags are parsed, which would take the first for the package.
func cutProgramArgs(args []string) ([]string, programArgs) {
	at := slices.Index(args, "--")
	if at < 0 || slices.Contains([]string{"run", "test", "exec"}, args[0]) || !slices.Contains(args[:at], "--program") && !slices.Contains(args[:at], "--command") {
		return args, nil
	}
	return args[:at], args[at+1:]
}

func (f *subjectFlags) AfterApply(args programArgs) error {
	f.args = args
	switch {
	case f.Command && f.Package != "":
		return errors.New("--command takes no package: put the command after --")
	case !f.Program && !f.Command && (f.Name != "" || f.Stdin != "" || f.Ignore != nil):
		return errors.New("--name, --stdin and --ignore go with --program or --command")
	}
	return nil
}

func (f subjectFlags) open(ctx context.Context) (subject.Subject, error) {
	call := program.Call{Name: f.Name, Args: f.args, Stdin: f.Stdin, Ignore: f.Ignore}
	switch {
	case f.Command:
		return program.Command(call)
	case f.Program:
		return program.Open(ctx, cmp.Or(f.Package, "."), call)
	case f.Test != nil:
		return program.Tests(ctx, cmp.Or(f.Package, "."), *f.Test)
	}
	return scenario.Open(ctx, build.Place{}, cmp.Or(f.Package, "./scenarios"))
}
