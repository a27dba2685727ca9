package cli

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/samebits/samebits/internal/check"
	"github.com/samebits/samebits/internal/cli/command"
	"github.com/samebits/samebits/internal/progress"
	"github.com/samebits/samebits/internal/report"
	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/target"
	"github.com/samebits/samebits/internal/workers"
)

// targetList is the value of --targets: nil if the flag is not given.
type targetList []target.Target

func (l *targetList) UnmarshalText(text []byte) error {
	list := string(text)
	for _, earlier := range *l { // the flag may be repeated
		list += "," + earlier.Name
	}
	var err error
	*l, err = target.Parse(list)
	return err
}

// playFlags is the flags of every command that builds and plays a package.
type playFlags struct {
	Pinned  bool          `help:"Build as samebits build does."`
	Timeout time.Duration `default:"30s" help:"How long one tick may take before it counts as hung; ten times that under qemu and wasm."`
}

// selection is the flags that check, update and explain share.
type selection struct {
	Package string         `arg:"" optional:"" name:"pkg" default:"./scenarios" help:"The package that exports Scenarios (default ./scenarios)."`
	Targets targetList     `placeholder:"LIST" help:"Targets, parted by commas, or core or all. Each must be able to run. By default, the core ones that can."`
	Only    *regexp.Regexp `name:"run" placeholder:"REGEXP" help:"Only the scenarios whose names match."`
	Goldens string         `placeholder:"DIR" help:"The folder of goldens (default: goldens at the module's root)."`
	playFlags
	JSON bool `name:"json" help:"Print the results as JSON."`
}

// withChecker builds the host's worker, calls do, and cleans up. The options add to the flags.
func (s selection) withChecker(ctx context.Context, streams command.Streams, options check.Options, do func(*check.Checker) error) error {
	if s.Timeout <= 0 {
		return fmt.Errorf("--timeout must be above 0, not %v", s.Timeout)
	}
	pkg, err := workers.Open(ctx, "", s.Package)
	if err != nil {
		return err
	}
	pkg.Timeout = s.Timeout
	options.Targets, options.Run, options.Goldens, options.Pinned = s.Targets, s.Only, s.Goldens, s.Pinned
	options.Progress = progress.New(streams.Err)
	defer options.Progress.Clear()
	checker, err := check.New(ctx, pkg, options)
	if err == nil {
		err = do(checker)
	}
	return errors.Join(err, pkg.Close())
}

// print shows a report and turns it into the exit code.
func (s selection) print(streams command.Streams, r *result.Report) error {
	if !s.JSON {
		report.Text(streams.Out, r)
	} else if err := report.JSON(streams.Out, r); err != nil {
		return err
	}
	if r.Failed() {
		return command.ErrFailed
	}
	return nil
}
