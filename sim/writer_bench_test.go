package sim

import (
	"encoding/binary"
	"math"
	"testing"
	"time"
)

type particle struct{ X, Y, VX, VY, Angle, Spin, Mass, Heat float64 }

type particles []particle

func newParticles(n int) particles {
	all := make(particles, n)
	for i := range all {
		f := float64(i)
		all[i] = particle{f, f + 1, f + 2, f + 3, f + 4, f + 5, f + 6, f + 7}
	}
	return all
}

func (particles) Step(int, []Input) {}

func (all particles) State(w *Writer) {
	for i := range w.Each("particle", len(all)) {
		p := &all[i]
		w.Float64("x", p.X)
		w.Float64("y", p.Y)
		w.Float64("vx", p.VX)
		w.Float64("vy", p.VY)
		w.Float64("angle", p.Angle)
		w.Float64("spin", p.Spin)
		w.Float64("mass", p.Mass)
		w.Float64("heat", p.Heat)
	}
}

func (all particles) appendByHand(buf []byte) []byte {
	for i := range all {
		p := &all[i]
		buf = binary.LittleEndian.AppendUint64(buf, math.Float64bits(p.X))
		buf = binary.LittleEndian.AppendUint64(buf, math.Float64bits(p.Y))
		buf = binary.LittleEndian.AppendUint64(buf, math.Float64bits(p.VX))
		buf = binary.LittleEndian.AppendUint64(buf, math.Float64bits(p.VY))
		buf = binary.LittleEndian.AppendUint64(buf, math.Float64bits(p.Angle))
		buf = binary.LittleEndian.AppendUint64(buf, math.Float64bits(p.Spin))
		buf = binary.LittleEndian.AppendUint64(buf, math.Float64bits(p.Mass))
		buf = binary.LittleEndian.AppendUint64(buf, math.Float64bits(p.Heat))
	}
	return buf
}

type reflected struct{ particles }

func (r *reflected) State(w *Writer) { w.Value("particle", &r.particles) }

// BenchmarkHashing times the three ways in turn and keeps each one's best, so that a busy machine
// does not bend the ratios.
func BenchmarkHashing(b *testing.B) {
	all := newParticles(10_000)
	typed, walked := Resume(all, 0, Hash{}), Resume(&reflected{all}, 0, Hash{})
	var buf []byte
	ways := []func(){
		func() { buf = all.appendByHand(buf[:0]); hashOf(buf) },
		func() { _ = typed.Step(nil) },
		func() { _ = walked.Step(nil) },
	}
	best := []time.Duration{time.Hour, time.Hour, time.Hour}
	for b.Loop() {
		for i, way := range ways {
			start := time.Now()
			way()
			best[i] = min(best[i], time.Since(start))
		}
	}
	b.ReportMetric(float64(best[0].Microseconds()), "µs/by-hand")
	b.ReportMetric(float64(best[1])/float64(best[0]), "Writer/by-hand")
	b.ReportMetric(float64(best[2])/float64(best[0]), "Value/by-hand")
}

// BenchmarkSharing hashes 100,000 units that point at a few tables, which share their weapons.
func BenchmarkSharing(b *testing.B) {
	type weapon struct{ Damage, Range int }
	type table struct{ Main, Spare *weapon }
	type unit struct {
		HP, X, Y int
		Stats    *table
	}
	sword, bow := new(weapon), new(weapon)
	tables := []*table{{sword, sword}, {sword, bow}, {bow, nil}}
	units := make([]*unit, 100_000)
	for i := range units {
		units[i] = &unit{Stats: tables[i%3]}
	}
	for name, s := range map[string]Simulation{"plain": valueOf(units), "watched": &watched{Simulation: valueOf(units)}} {
		b.Run(name, func(b *testing.B) {
			match, best := Resume(s, 0, Hash{}), time.Hour
			for b.Loop() {
				start := time.Now()
				_ = match.Step(nil)
				best = min(best, time.Since(start))
			}
			b.ReportMetric(float64(best.Microseconds()), "µs/best")
		})
	}
}
