package handshake

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/samebits/samebits/floatprobe"
)

// ErrRejected is wrapped by every verdict against a peer, and by no failure to reach a verdict.
// Beside it the error wraps the cause: a [*floatprobe.MismatchError], [floatprobe.ErrNotComparable],
// [ErrProtocolVersion], [ErrBuild] or [ErrScenario].
var ErrRejected = errors.New("rejected")

// Causes of a rejection.
var (
	ErrProtocolVersion = errors.New("the peers speak different versions of the handshake")
	ErrBuild           = errors.New("the peers run different builds of the game")
	ErrScenario        = errors.New("the peers got different results from the game's own scenario")
)

// reject makes every rejection. It wraps exactly two errors, so that a caller can show the cause,
// with all its details, apart from the verdict.
func reject(cause error) error { return fmt.Errorf("%w: %w", ErrRejected, cause) }

// Judge returns nil if the two peers can play together, and otherwise an error that wraps
// [ErrRejected]. Swapping the arguments changes neither the verdict nor its text, which is safe to print.
func Judge(local, remote Hello) error {
	if err := errors.Join(local.validate(), remote.validate()); err != nil {
		return err
	}
	if local.Build != remote.Build {
		return reject(fmt.Errorf("%w, %q and %q", ErrBuild, min(local.Build, remote.Build), max(local.Build, remote.Build)))
	}
	err := floatprobe.Compare(local.Fingerprint, remote.Fingerprint, min(local.Profile, remote.Profile))
	if _, mismatch := errors.AsType[*floatprobe.MismatchError](err); mismatch || errors.Is(err, floatprobe.ErrNotComparable) {
		return reject(err)
	}
	if err != nil {
		return err
	}
	if len(local.Scenario) > 0 && len(remote.Scenario) > 0 && !bytes.Equal(local.Scenario, remote.Scenario) {
		return reject(fmt.Errorf("%w; `samebits explain` finds the cause", ErrScenario))
	}
	return nil
}
