package explain

import (
	"context"
	"fmt"
	"slices"

	"github.com/samebits/samebits/internal/parallel"
	"github.com/samebits/samebits/internal/trace"
)

// proposePinning plays the whole scenario pinned on every target that was checked.
func (q *inquiry) proposePinning(ctx context.Context) error {
	const advice = "build with `samebits build` and check with --pinned"
	alternative := ""
	if q.oneLineIsAll {
		alternative = "\nor round this product with a conversion, as in float64(a*b) + c"
	}
	q.r.Fix = advice + alternative
	sides := q.sides[:]
	for _, s := range q.runnable(ctx) {
		if !slices.Contains(sides, s) {
			sides = append(slices.Clip(sides), s)
		}
	}
	traces, err := parallel.Map(ctx, sides, func(ctx context.Context, s side) (trace.Trace, error) {
		return q.play(ctx, s, pinned, q.sc, q.sc.Ticks)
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
	}
	q.r.Fix, q.r.FixChecked = fmt.Sprintf("%s: checked, %s then agree for all %d ticks%s", advice, who, q.sc.Ticks, alternative), true
	return nil
}
