package lockstep

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

func TestAnomaliesAreFound(t *testing.T) {
	var log Log
	add := func(player, seq int, rtt time.Duration, kind string) {
		log = append(log, Event{Time: time.Duration(len(log)), Player: player, Seq: seq, RTT: rtt * time.Millisecond, Type: kind})
	}
	for _, seq := range []int{10, 7, 11, 13, 12, 13, 17} {
		add(1, seq, 30, typeInputs)
		add(2, len(log)/2+1, 200, typeInputs) // slow but steady
	}
	add(1, 18, 81, typeInputs)
	add(1, 0, 0, typeRefused)
	log = append(log, Event{Player: 1, Sent: true, Seq: 99})

	var got []string
	for _, a := range log.Anomalies() {
		got = append(got, fmt.Sprint(a.Kind, " ", a.Event.Player, a.Event.Seq, a.Missing))
	}
	want := []string{"reordered 1 7 0", "reordered 1 12 0", "duplicate 1 13 0", "gap 1 17 3", "spike 1 18 0", "refused 1 0 0"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestStatsFollowTheNetwork(t *testing.T) {
	n := newNetwork(t, 1, tallyConfig(2, 0))
	n.latency = 2 * frame // and a frame more, until the receiver looks
	n.runFor(5 * time.Second)
	s := n.sessions[0]
	stats := s.Stats()
	if p := stats.Players[1]; p.RTT != 6*frame || p.Jitter != 0 || p.Loss != 0 || stats.Agreed < stats.Tick-15 || stats.Desynced {
		t.Errorf("on a steady line: %+v", stats)
	}
	if found := s.Log().Anomalies(); found != nil {
		t.Errorf("on a steady line: %+v", found)
	}

	n.loss, n.jitter = 0.25, 4*frame
	n.runFor(100 * time.Second)
	if p := s.Stats().Players[1]; p.RTT < 7*frame || p.RTT > 13*frame || p.Jitter < frame/2 || p.Loss < 0.1 || p.Loss > 0.45 {
		t.Errorf("on a bad line: %+v", p)
	}
	if log := s.Log(); len(log) != logSize || log[logSize-1].Time < log[0].Time || log[0].Time == 0 {
		t.Errorf("the log has %d events, from %v", len(log), log[0].Time)
	}

	n.halted = only(1)
	n.runFor(20 * frame)
	if !s.Stats().Players[1].Awaited {
		t.Error("a silent player is not shown as awaited")
	}
}
