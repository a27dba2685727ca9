package cli

import (
	"context"
	"fmt"

	"github.com/samebits/samebits/internal/cli/command"
	"github.com/samebits/samebits/internal/engine/check"
	"github.com/samebits/samebits/internal/engine/explain"
	"github.com/samebits/samebits/internal/engine/replaydiff"
	"github.com/samebits/samebits/internal/instrument/revision"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/report"
	"github.com/samebits/samebits/internal/run/fleet"
	"github.com/samebits/samebits/internal/run/subject"
	"github.com/samebits/samebits/sim/replay"
)

type verifyCmd struct {
	replayArgs
	Targets targetList     `placeholder:"LIST" help:"Targets, parted by commas, or core, all or web. Each must be able to run. By default, the host."`
	Claim   *replay.Digest `placeholder:"SHA256" help:"Fail unless the match has this digest."`
	Against string         `placeholder:"REV" xor:"code" help:"Play it with the code of the git revision that recorded it, and say where today's code departs."`
	Build   string         `placeholder:"ID" xor:"code" help:"This code's build id, to compare with the replay's. Git is asked if the replay's is a commit or a tag."`
	JSON    bool           `name:"json" help:"Print the results as JSON."`
	playFlags
	bridgeFlags
}

func (verifyCmd) Help() string {
	return "Examples:\n\n\tsamebits replay verify ./scenarios match.replay --targets amd64,arm64\n\tsamebits replay verify old.replay --against v1.4.2"
}

func (c verifyCmd) Run(ctx context.Context, streams command.Streams) error {
	pkg, file, err := c.load()
	if err != nil {
		return err
	}
	what := subjectFlags{Package: pkg, bridgeFlags: c.bridgeFlags}
	what.require(c.Against != "", "--against", subject.Rebuild)
	var v *result.Verification
	if c.Against == "" {
		err = c.withFleet(ctx, streams, what, c.Targets, func(f fleet.Fleet) (err error) {
			v, err = replaydiff.Verify(ctx, file, f, c.expectation(ctx, file.Build))
			return err
		})
	} else {
		flags := selection{subjectFlags: what, Targets: c.Targets, playFlags: c.playFlags}
		err = flags.withChecker(ctx, streams, check.Options{}, func(checker *check.Checker) (err error) {
			v, err = explain.OldReplay(ctx, checker, file, c.Against, c.Claim)
			return err
		})
	}
	if err != nil {
		return err
	}
	if c.JSON {
		err = report.JSON(streams.Out, v)
	} else {
		report.Verification(streams.Out, v)
	}
	if err == nil && v.Failed() {
		return command.ErrFailed
	}
	return err
}

// expectation finds out whether this code is the build that a replay names.
func (c verifyCmd) expectation(ctx context.Context, recorded string) replaydiff.Expectation {
	e := replaydiff.Expectation{Claim: c.Claim}
	if recorded == "" {
		return e
	}
	commit, unknown := revision.Resolve(ctx, "", recorded)
	switch {
	case c.Build != "" && c.Build != recorded:
		e.OtherBuild = fmt.Sprintf("the build %q recorded it, and this is %q: name that one's commit with --against", recorded, c.Build)
	case c.Build != "":
		e.SameBuild = true
	case unknown != nil:
	case revision.IsCheckedOut(ctx, "", commit):
		e.SameBuild = true
	default:
		e.OtherBuild = fmt.Sprintf("another build recorded it: to play it with that one's code, add --against %s", commit)
	}
	return e
}
