package replay

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/samebits/samebits/scenarios"
	"github.com/samebits/samebits/sim"
)

// BenchmarkVerify reports the time of Verify over that of stepping and hashing inputs that are already in
// memory. The two take turns, and the fastest run of each counts.
func BenchmarkVerify(b *testing.B) {
	all := slices.DeleteFunc(scenarios.Scenarios(), func(s sim.Scenario) bool {
		return !strings.HasPrefix(s.Name, "skirmish") && s.Name != "pile-float64"
	})
	for _, s := range append(all, driftScenario(10_000)) {
		b.Run(s.Name, func(b *testing.B) {
			file, _ := record(b, s, Header{})
			ticks, err := readAll(file)
			check(b, err)
			alone, verifying := time.Hour, time.Hour
			for b.Loop() {
				start := time.Now()
				m, err := sim.Start(s)
				check(b, err)
				for _, tick := range ticks {
					check(b, m.Step(tick.Inputs))
				}
				middle := time.Now()
				_, err = Verify(bytes.NewReader(file), s)
				check(b, err)
				alone, verifying = min(alone, middle.Sub(start)), min(verifying, time.Since(middle))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(verifying)/float64(alone), "ratio")
			b.ReportMetric(float64(alone)/float64(s.Ticks), "ns/tick-alone")
			b.ReportMetric(float64(verifying-alone)/float64(s.Ticks), "ns/tick-added")
		})
	}
}
