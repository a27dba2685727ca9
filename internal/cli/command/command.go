// Package command holds what samebits and fingerprint share: flags in, exit code out.
package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/samebits/samebits/internal/sys/printable"
)

// ErrFailed ends a command with exit code 1. The command has already printed why.
// Any other error means that it could not run, which is exit code 2.
var ErrFailed error = Exit(1)

// Exit ends a command with an exit code, and prints nothing.
type Exit int

func (e Exit) Error() string { return fmt.Sprint("exit code ", int(e)) }

// Streams carries results on Out and progress on Err.
type Streams struct{ Out, Err io.Writer }

// Program describes a command line. Grammar is a kong struct whose Run methods may take a
// context.Context, which Ctrl-C cancels, and Streams. Embed Version in it.
type Program[Grammar any] struct {
	Name, Description string
	Options           []kong.Option
}

// Version adds the --version flag to a grammar.
type Version struct {
	Version kong.VersionFlag `help:"Print the version and exit."`
}

// Main runs the program and returns its exit code.
func (p Program[Grammar]) Main(args []string, stdout, stderr io.Writer) int {
	ctx, stop := untilInterrupted()
	defer stop()

	answered := false // by --help or --version
	parser := kong.Must(new(Grammar), append(p.Options,
		kong.Name(p.Name), kong.Description(p.Description),
		kong.Writers(stdout, stderr), kong.Exit(func(int) { answered = true }),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Vars{"version": p.Name + " " + version()},
		kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(Streams{stdout, stderr}))...)
	if len(args) > 0 && args[0] == "help" {
		args = slices.Concat(args[1:], []string{"--help"})
	}
	parsed, err := parser.Parse(args)
	switch {
	case answered:
		return 0
	case err != nil:
		name := p.Name
		if failed, ok := errors.AsType[*kong.ParseError](err); ok && failed.Context != nil {
			err = adviseTwoDashes(err, args, failed.Context.Flags())
			if command := failed.Context.Selected(); command != nil && slices.Contains(args, command.Name) { // and not only the default
				name = command.FullPath()
			}
		}
		err = fmt.Errorf("%w\nRun `%s --help` for usage", err, name)
	default:
		warnOfRepeats(stderr, p.Name, parsed)
		err = parsed.Run()
	}

	switch code, chosen := errors.AsType[Exit](err); {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		err = errors.New("interrupted")
	case chosen:
		return int(code)
	}
	fmt.Fprintf(stderr, "%s: %s\n", p.Name, printable.Lines(err.Error()))
	return 2
}

// adviseTwoDashes replaces the error for a flag that is written with one dash, as the go command's are.
func adviseTwoDashes(err error, args []string, flags []*kong.Flag) error {
	for _, arg := range args {
		written, _, _ := strings.Cut(arg, "=")
		if written == "--" {
			break
		}
		if slices.ContainsFunc(flags, func(flag *kong.Flag) bool { return written == "-"+flag.Name }) {
			return fmt.Errorf("%s needs two dashes: -%[1]s", written)
		}
	}
	return err
}

// untilInterrupted turns each usual way of ending a command into the end of a context, so that the
// command can remove its processes and temporary files.
func untilInterrupted() (context.Context, context.CancelFunc) {
	// Once this is asked for, writing to a closed pipe, as into head, is an error and no longer fatal.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(context.Background(), signals...)
}

// warnOfRepeats speaks up where a flag's last value replaces an earlier one, which would otherwise
// look as if it had been checked. It is no error, since scripts override flags that way.
func warnOfRepeats(stderr io.Writer, program string, parsed *kong.Context) {
	given := map[*kong.Flag]int{}
	for _, step := range parsed.Path {
		if flag := step.Flag; flag != nil && !flag.IsBool() && flag.Target.Kind() != reflect.Slice {
			given[flag]++
			if given[flag] == 2 {
				fmt.Fprintf(stderr, "%s: warning: --%s is given more than once, and only the last counts\n", program, flag.Name)
			}
		}
	}
}

func version() string {
	module := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		module = info.Main.Version
	}
	return fmt.Sprintf("%s %s %s/%s", module, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
