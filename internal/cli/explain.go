package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/samebits/samebits/internal/bundle"
	"github.com/samebits/samebits/internal/check"
	"github.com/samebits/samebits/internal/cli/command"
	"github.com/samebits/samebits/internal/explain"
	"github.com/samebits/samebits/internal/explain/revision"
	"github.com/samebits/samebits/internal/result"
)

type explainCmd struct {
	checkFlags
	Against string `placeholder:"REV" help:"Also show the values that changed since a git revision."`
	From    string `placeholder:"BUNDLE" help:"Explain a failure on another machine from its bundle. Given in place of PKG, a bundle names the package too."`
}

func (explainCmd) Help() string {
	return `Examples:

	samebits explain ./game
	samebits explain --run '^pile' --targets arm64
	samebits explain ./physics --test TestStep
	samebits explain ./cmd/headless --program -- match.replay
	samebits explain --against main
	samebits explain pile.arm64.golden.1.bundle.json`
}

func (c explainCmd) Run(ctx context.Context, streams command.Streams) error {
	if c.Command {
		return errors.New("explain builds its experiments from Go code, which a command has not: use check --command")
	}
	if c.Against != "" {
		if _, err := revision.Resolve(ctx, "", c.Against); err != nil {
			return fmt.Errorf("--against %s: %w", c.Against, err)
		}
	}
	if c.From == "" && strings.HasSuffix(c.Package, ".json") {
		c.From, c.Package = c.Package, ""
	}
	if c.From != "" {
		return c.explainBundle(ctx, streams)
	}
	return c.checkThen(ctx, streams, func(checker *check.Checker, r *result.Report) error {
		return explain.Report(ctx, checker, r, c.Against)
	})
}

func (c explainCmd) explainBundle(ctx context.Context, streams command.Streams) error {
	b, err := bundle.Load(c.From)
	switch {
	case err != nil:
		return err
	case c.Only != nil || c.Seed != nil || c.Seeds != 0 || c.Shard != shard{} || c.Bundles != "":
		return errors.New("a bundle is one scenario with one seed: leave out --run, --seed, --seeds, --shard and --bundles")
	case c.Pinned && !b.Pinned:
		return errors.New("the bundle is of a plain build: leave out --pinned")
	case c.Package == "":
		c.Package = b.Package
	}
	c.Pinned = b.Pinned
	return c.withChecker(ctx, streams, check.Options{Toolchain: string(c.Go)}, func(checker *check.Checker) error {
		r, err := explain.Bundle(ctx, checker, b, c.Against)
		if err != nil {
			return err
		}
		checker.Progress.Clear()
		verdict := c.print(streams, r)
		if err := c.writeFiles(streams, r); err != nil {
			return err
		}
		return verdict
	})
}
