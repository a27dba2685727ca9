package serve

import (
	"encoding/binary"
	"math"
	"reflect"
	"sync/atomic"
	"time"
	_ "unsafe" // for go:linkname

	"github.com/samebits/samebits/internal/reach"
	"github.com/samebits/samebits/internal/worker/protocol"
)

// A listener notes what the statements of one phase do.
type listener struct {
	*run
	until time.Time
	field func() uint32 // a digest of the field that is watched, if one is
	last  uint32
}

// listening is taken while a statement is noted, since that calls State, which has statements too.
var listening atomic.Pointer[listener]

// afterStatement is called by a build from package statements, with the variables that a statement has assigned.
//
//go:linkname afterStatement
func afterStatement(statement int, values []any) {
	const mostEvents = 100_000
	l := listening.Swap(nil)
	if l == nil || len(l.probe.seen.Events) == mostEvents || time.Now().After(l.until) {
		return
	}
	defer listening.Store(l)
	event := protocol.Event{Statement: statement}
	if l.field != nil {
		if event.State = l.field(); event.State == l.last {
			return
		}
		l.last = event.State
	} else if l.Probe.Statements.During == protocol.Stepping {
		event.Values, event.State = digestNumbers(values), l.digestState()
	}
	l.probe.seen.Events = append(l.probe.seen.Events, event)
}

// digestState gives 0 for a state that is too far from whole to be written.
func (l *listener) digestState() uint32 {
	defer func() { _ = recover() }()
	now, _ := l.hashNow()
	return binary.LittleEndian.Uint32(now.Hash[:])
}

// digestNumbers leaves out all else, since addresses and capacities differ between sound runs.
func digestNumbers(values []any) (digest uint32) {
	for _, value := range values {
		var number uint64
		switch v := reflect.ValueOf(value); {
		case v.CanInt():
			number = uint64(v.Int())
		case v.CanUint() && v.Kind() != reflect.Uintptr:
			number = v.Uint()
		case v.CanFloat():
			number = math.Float64bits(v.Float())
		}
		digest = chain(chain(digest, uint32(number)), uint32(number>>32))
	}
	return digest
}

// noting returns the function that starts to note statements, or nil if this phase of this tick is not the probe's.
func (r *run) noting(phase protocol.Phase) func() (done func()) {
	const mostTime = 5 * time.Second
	wanted := r.Probe.Statements
	if wanted.During != phase || wanted.Tick != r.tick {
		return nil
	}
	return func() func() {
		l := &listener{run: r, until: time.Now().Add(mostTime)}
		if wanted.Field != "" {
			l.field = reach.Watch(r.game.Simulation, wanted.Field)
			l.last = l.field()
		}
		listening.Store(l)
		return func() { listening.Store(nil) }
	}
}

// note is noting for a phase that begins now.
func (r *run) note(phase protocol.Phase) (done func()) {
	if begin := r.noting(phase); begin != nil {
		return begin()
	}
	return func() {}
}
