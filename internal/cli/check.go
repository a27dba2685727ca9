package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/version"
	"strconv"
	"strings"

	"github.com/samebits/samebits/internal/cli/command"
	"github.com/samebits/samebits/internal/engine/check"
	"github.com/samebits/samebits/internal/engine/cover"
	"github.com/samebits/samebits/internal/engine/explain"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/report"
	"github.com/samebits/samebits/internal/run/subject"
)

type checkCmd struct{ checkFlags }

// checkFlags is the flags that check and explain share.
type checkFlags struct {
	selection
	Go      toolchain `placeholder:"VERSION" help:"Also compare with another Go release, such as 1.27.3, on the host and on any named targets."`
	Seed    *uint64   `placeholder:"N" help:"Use this seed in place of each scenario's own."`
	Seeds   uint16    `placeholder:"N" help:"Also compare the targets, reruns and restores on the next N seeds."`
	Shard   shard     `placeholder:"I/N" help:"Do part I of N of the work."`
	Strict  bool      `help:"Fail on a warning too."`
	Cover   bool      `help:"Also say how much of the simulation's code was run, and what matters of the rest."`
	Profile string    `name:"coverprofile" placeholder:"FILE" help:"As --cover, and write a profile for go tool cover."`
	Bundles string    `placeholder:"DIR" help:"Write a bundle for each divergence, which explain can read on another machine."`
	Record  string    `placeholder:"DIR" help:"Keep this machine's evidence there, for merge."`
	reportFlags

	Quick  bool     `xor:"checks" help:"Only play the host against the goldens."`
	Checks []string `xor:"checks" name:"only" placeholder:"CHECK" help:"Only these checks, parted by commas, such as rollback,golden."`
}

// reportFlags is the flags for the files that a report is also written to.
type reportFlags struct {
	HTML  string `name:"html" placeholder:"FILE" help:"Write a self-contained page."`
	JUnit string `name:"junit" placeholder:"FILE" help:"Write JUnit XML."`
}

func (checkCmd) Help() string {
	return `Examples:

	samebits check
	samebits check --quick
	samebits check ./game --targets all
	samebits check --run '^pile' --seeds 100 --shard 1/4
	samebits check --cover
	samebits check --pinned --html report.html
	samebits check ./physics --test .
	samebits check ./cmd/headless --program --ignore '^took' -- match.replay
	samebits check --command --name duel -- godot --headless
	samebits check --bridge --variant 'mono=mono Game.exe' -- dotnet Game.dll`
}

func (c checkCmd) Run(ctx context.Context, streams command.Streams) error {
	return c.checkThen(ctx, streams, func(_ *check.Checker, checked check.Checked, _ func(all, batch explain.Explained)) (explain.Explained, error) {
		return explain.Explained{Checked: checked}, nil
	})
}

// A diagnoser adds diagnoses to what the checks have found. It may hand over those that are ready, which text shows at once.
type diagnoser func(_ *check.Checker, _ check.Checked, ready func(all, batch explain.Explained)) (explain.Explained, error)

// checkThen runs the checks, has them diagnosed, and puts the report out in every form asked for.
// An interrupt costs only the diagnoses that were still to come.
func (f checkFlags) checkThen(ctx context.Context, streams command.Streams, diagnose diagnoser) error {
	covers := f.Cover || f.Profile != ""
	f.require(covers, "--cover", subject.Rebuild)
	options := check.Options{Toolchain: string(f.Go), Seed: f.Seed, Seeds: int(f.Seeds), Shard: check.Shard(f.Shard), Growth: f.HTML != "",
		Strict: f.Strict, Quick: f.Quick, Record: f.Record}
	for _, name := range f.Checks {
		options.Only = append(options.Only, result.Check(strings.ToLower(strings.TrimSpace(name))))
	}
	return f.withChecker(ctx, streams, options, func(checker *check.Checker) error {
		checked, err := checker.Check(ctx)
		if err != nil {
			return err
		}
		// An error here, or a file that can't be written, must not cost the results.
		var uncovered error
		if covers {
			checked.Report.Coverage, uncovered = cover.Measure(ctx, checker, f.Profile)
		}
		text := report.NewStream(streams.Out)
		explained, err := diagnose(checker, checked, func(all, batch explain.Explained) {
			if !f.JSON {
				checker.Progress.Clear()
				text.Tell(all.Display(), batch.Display().Results)
			}
		})
		checker.Progress.Clear()
		if err != nil && (ctx.Err() == nil || explained.Report == nil) {
			return err
		}
		r := explained.Display()
		if err != nil {
			r.Warnings = append(r.Warnings, result.Warning{Message: "interrupted: the checks had ended, but the experiments had not"})
			return errors.Join(err, f.finish(streams, text, r), f.writeFiles(streams, r))
		}
		verdict := f.finish(streams, text, r)
		unwritten := errors.Join(f.writeFiles(streams, r), f.writeBundles(ctx, checker, r), checker.SaveRecord(ctx, checked, r, ""))
		return cmp.Or(errors.Join(uncovered, unwritten), verdict)
	})
}

func (f reportFlags) writeFiles(streams command.Streams, r *result.Report) error {
	// Annotations go to standard error, which the runner reads too, so that JSON stays whole.
	return errors.Join(report.WriteHTML(f.HTML, r), report.WriteJUnit(f.JUnit, r), report.GitHub(streams.Err, r))
}

func (f checkFlags) writeBundles(ctx context.Context, checker *check.Checker, r *result.Report) error {
	if f.Bundles == "" {
		return nil
	}
	_, err := checker.SaveBundles(ctx, f.Bundles, r)
	return err
}

type toolchain string

func (t *toolchain) UnmarshalText(text []byte) error {
	*t = toolchain("go" + strings.TrimPrefix(string(text), "go"))
	if name := string(*t); !version.IsValid(name) || version.Lang(name) == name {
		return fmt.Errorf("%q is not a whole Go version, such as 1.27.3", text)
	}
	return nil
}

type shard check.Shard

func (s *shard) UnmarshalText(text []byte) error {
	index, count, _ := strings.Cut(string(text), "/")
	s.Index, _ = strconv.Atoi(index) // 0 is refused below
	s.Count, _ = strconv.Atoi(count)
	if s.Index < 1 || s.Index > s.Count {
		return fmt.Errorf("%q is not I/N with I from 1 to N, such as 2/4", text)
	}
	return nil
}
