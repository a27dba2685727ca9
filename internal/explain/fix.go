package explain

import (
	"context"
	"fmt"
	"slices"

	"github.com/samebits/samebits/internal/parallel"
	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/toolchain/pin"
	"github.com/samebits/samebits/internal/trace"
)

const advisePinning = "build with `samebits build` and check with --pinned"

func (q *inquiry) proposePinning(ctx context.Context) error {
	alternative := ""
	if q.oneLineIsAll {
		alternative = "\nor round this product with a conversion, as in float64(a*b) + c"
	}
	return q.checkFix(ctx, advisePinning, alternative, pinned)
}

// checkFix gives advice, and plays the whole scenario as it says on every target that was checked.
func (q *inquiry) checkFix(ctx context.Context, advice, alternative string, switches pin.Switches, settings ...result.Setting) error {
	q.r.Fix = advice + alternative
	sides := slices.Compact(slices.Clone(q.sides[:]))
	for _, s := range q.runnable(ctx) {
		if !slices.Contains(sides, s) {
			sides = append(slices.Clip(sides), s)
		}
	}
	traces, err := parallel.Map(ctx, sides, func(ctx context.Context, s side) (trace.Trace, error) {
		return q.play(ctx, s, switches, q.sc, q.sc.Ticks, settings...)
	})
	if err != nil {
		return err
	}
	for i, played := range traces {
		if o := compare([2]trace.Trace{traces[0], played}); o.differ {
			q.r.Fix = fmt.Sprintf("%s. That alone is not enough: %v then differs from %v at tick %d, which `explain --pinned` looks into%s",
				advice, sides[i], sides[0], o.tick, alternative)
			return nil
		}
	}
	who := fmt.Sprintf("all %d targets", len(sides))
	if len(sides) == 2 {
		who = "both"
	} else if len(sides) == 1 {
		q.r.Fix += "\nto check that, add another target to --targets"
		return nil
	}
	q.r.Fix, q.r.FixChecked = fmt.Sprintf("%s: checked, %s then agree for all %d ticks%s", advice, who, q.sc.Ticks, alternative), true
	return nil
}
