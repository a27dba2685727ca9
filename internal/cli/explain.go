package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/samebits/samebits/internal/cli/command"
	"github.com/samebits/samebits/internal/engine/check"
	"github.com/samebits/samebits/internal/engine/explain"
	"github.com/samebits/samebits/internal/instrument/revision"
	"github.com/samebits/samebits/internal/record/evidence"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/run/subject"
	"github.com/samebits/samebits/internal/shipped/pinning"
)

type explainCmd struct {
	checkFlags
	File    string   `arg:"" optional:"" help:"The same as --from."`
	Against string   `placeholder:"REV" help:"Compare every match with a git revision (default: for a golden that fails, the commit that made it)."`
	Fields  []string `name:"ignore-field" sep:"none" placeholder:"PATH" help:"In a change of code, look past this field and all within it. Repeat it for more."`
	From    string   `placeholder:"FILE" help:"Explain what happened on another machine, from a bundle, a record, a desync report, a replay or a golden. A bundle names its package."`
}

func (explainCmd) Help() string {
	return `Examples:

	samebits explain ./game
	samebits explain --run '^pile' --targets arm64
	samebits explain ./physics --test TestStep
	samebits explain ./cmd/headless --program -- match.replay
	samebits explain --command --name duel --variant 'arm64=./game-arm64' -- ./game
	samebits explain --against main --ignore-field 'Ships[*].Score'
	samebits explain pile.arm64.golden.1.bundle.json
	samebits explain ./game player0.report.json`
}

func (c explainCmd) Run(ctx context.Context, streams command.Streams) error {
	c.require(c.Against != "", "--against", subject.Rebuild)
	c.require(c.Fields != nil, "--ignore-field", subject.Rebuild)
	if c.Against != "" {
		if _, err := revision.Resolve(ctx, "", c.Against); err != nil {
			return fmt.Errorf("--against %s: %w", c.Against, err)
		}
	}
	if isPlayedFile(c.Package) {
		c.Package, c.File = c.File, c.Package
	}
	if c.File != "" && c.From != "" || isPlayedFile(c.Package) {
		return errors.New("explain takes one file: samebits diff compares two")
	}
	c.From = cmp.Or(c.From, c.File)
	if c.From != "" {
		return c.explainFile(ctx, streams)
	}
	return c.checkThen(ctx, streams, func(checker *check.Checker, checked check.Checked, ready func(all, batch explain.Explained)) (explain.Explained, error) {
		return explain.Failures(ctx, checker, checked, c.options(), ready)
	})
}

func (c explainCmd) options() explain.Options {
	return explain.Options{Against: c.Against, Ignore: c.Fields}
}

// isPlayedFile tells a file from a package, also one that is missing, which then gets the better error.
func isPlayedFile(arg string) bool {
	if info, err := os.Stat(arg); err == nil {
		return !info.IsDir() && filepath.Ext(arg) != ".go"
	}
	return slices.Contains([]string{".json", ".replay"}, filepath.Ext(arg))
}

func (c explainCmd) explainFile(ctx context.Context, streams command.Streams) error {
	if c.Only != nil || c.Seed != nil || c.Seeds != 0 || c.Shard != (shard{}) || c.Bundles != "" || c.Cover || c.Profile != "" {
		return errors.New("a file is one scenario with one seed: leave out --run, --seed, --seeds, --shard, --cover and --bundles")
	}
	if c.Quick || c.Checks != nil || c.Record != "" {
		return errors.New("a file is not checked as scenarios are: leave out --quick, --only and --record")
	}
	file, err := evidence.Load(c.From)
	if errors.Is(err, evidence.ErrOtherFormat) {
		return fmt.Errorf("%s is not a samebits bundle", c.From)
	}
	if err == nil && !file.Playable() {
		err = file.RequireRecording()
	}
	if err != nil {
		return fmt.Errorf("%w\nexplain reads a bundle, a desync report or a replay", err)
	}
	notes, err := c.adoptModeOf(file)
	if err != nil {
		return err
	}
	return c.withChecker(ctx, streams, check.Options{Toolchain: string(c.Go), Strict: c.Strict}, func(checker *check.Checker) error {
		explained, err := explain.Evidence(ctx, checker, file, c.options())
		if err != nil {
			return err
		}
		checker.Progress.Clear()
		r := explained.Display()
		r.Warnings = append(notes, r.Warnings...)
		verdict := c.print(streams, r)
		if err := c.writeFiles(streams, r); err != nil {
			return err
		}
		return verdict
	})
}

// adoptModeOf takes the package and the pinning from a file that names them, and returns what the user should know of that.
func (c *explainCmd) adoptModeOf(file *evidence.Evidence) (notes []result.Warning, err error) {
	isBundle, wasPinned := file.Failure != nil, file.Pinning == pinning.Pinned
	c.require(isBundle, "a bundle", subject.Rebuild)
	c.require(!isBundle, "--from", subject.Drive)
	if c.Bridge || c.Command { // These take no package, and the file may be of the same game in Go.
		return nil, nil
	}
	c.Package = cmp.Or(c.Package, file.Package)
	switch {
	case isBundle && c.Pinned && !wasPinned:
		return nil, errors.New("the bundle is of a plain build: leave out --pinned")
	case isBundle:
	case c.Program || c.Test != nil || c.Against != "":
		return nil, errors.New("a player's file is played on the scenarios in the work tree: leave out --program, --test and --against, or use samebits replay verify --against")
	case wasPinned && !c.Pinned:
		notes = []result.Warning{{Message: "a pinned build recorded the file, so all of this is as with --pinned"}}
	case file.Pinning == pinning.Plain && c.Pinned:
		notes = []result.Warning{{Message: "a plain build recorded the file, and this one is pinned"}}
	}
	c.Pinned = c.Pinned || wasPinned
	return notes, nil
}
