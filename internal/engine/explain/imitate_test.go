package explain

import (
	"context"
	"math"
	"runtime"
	"testing"

	"github.com/samebits/samebits/floatprobe"
	"github.com/samebits/samebits/internal/record/evidence"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/toolchain/chance"
	"github.com/samebits/samebits/internal/worker/floatmode"
)

// imitated returns the cause that is found for wasm's run, taken as that of another machine.
func imitated(t *testing.T, f fault, machine floatprobe.Fingerprint, fields ...result.Field) result.Cause {
	t.Helper()
	e, given := fakeExplainer(t, f), failure(result.Reference, "elsewhere")
	given.Failure.Fields = fields
	got, err := e.explain(t.Context(), given, func(ctx context.Context, q *inquiry) error {
		wasm, _ := e.named("wasm")
		played, _ := q.play(ctx, wasm, e.asChecked(), q.match.Ticks)
		theirs := evidence.OfRun(q.match, played)
		theirs.Fingerprint = machine
		return q.imitate(ctx, theirs)
	})
	if err != nil {
		t.Fatal(err)
	}
	return got.Cause
}

var three = 3.0 // a variable, so that the processor divides by it

func TestAFloatModeMustGiveAllTheOtherSidesBits(t *testing.T) {
	if floatmode.Of(runtime.GOARCH) == nil {
		t.Skip("no float mode can be set here")
	}
	roundsUpThrough := func(last int) fault {
		return func(w world) float64 {
			if w.target == "wasm" && w.tick <= last {
				return math.Nextafter(1.0/3, 1)
			}
			return 1 / three
		}
	}
	for _, c := range []struct {
		name    string
		fault   fault
		machine floatprobe.Fingerprint
		want    result.Cause
	}{
		{"to the end", roundsUpThrough(20), floatprobe.Fingerprint{}, result.CauseFloatMode},
		{"for a while", roundsUpThrough(19), floatprobe.Fingerprint{}, ""},
		{"on a machine that fuses", roundsUpThrough(20), floatprobe.Fingerprint{Version: 1, Arch: "amd64", Fuses: true}, ""},
	} {
		if got := imitated(t, c.fault, c.machine); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestASortIsBlamedForOtherBitsOnlyIfAllSignsAgree(t *testing.T) {
	tiesMatterAt := func(first int) fault {
		return func(w world) float64 {
			if w.target == "wasm" {
				return 2
			}
			return when(func(w world) bool { return w.tick >= first && w.has("SAMEBITS_TURN", string(chance.SortTies)) })(w)
		}
	}
	swapped := []result.Field{{Path: "Queue[0]", Want: "1", Got: "2"}, {Path: "Queue[1]", Want: "2", Got: "1"}}
	for _, c := range []struct {
		name, release string
		fault         fault
		fields        []result.Field
		want          result.Cause
	}{
		{"all agree", "go1.1", tiesMatterAt(7), swapped, result.CauseUnstableSort},
		{"this release", runtime.Version(), tiesMatterAt(7), swapped, ""},
		{"ties matter only later", "go1.1", tiesMatterAt(8), swapped, ""},
		{"other values", "go1.1", tiesMatterAt(7), swapped[:1], ""},
	} {
		if got := imitated(t, c.fault, floatprobe.Fingerprint{Go: c.release}, c.fields...); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
