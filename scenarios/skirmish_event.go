package scenarios

import (
	"github.com/samebits/samebits/sim/entity"
	"github.com/samebits/samebits/sim/rng"
)

const (
	// All events take this long, so the queue is in order of time with no sorting.
	eventDelay = 4
	bountyGold = 20
)

// Kinds of event.
const (
	shot = iota
	bounty
)

type event struct {
	Due            int64
	Kind           uint8
	Owner          uint8 // of the source
	Weapon         unitKind
	Source, Target entity.ID
}

func (s *skirmish) post(tick int, e event) {
	e.Due = int64(tick) + eventDelay
	s.events = append(s.events, e)
}

// deliver handles the events that are due, first in, first out.
func (s *skirmish) deliver(tick int) {
	for len(s.events) > 0 && s.events[0].Due <= int64(tick) {
		e := s.events[0]
		s.events = s.events[1:]
		switch e.Kind {
		case shot:
			s.land(tick, e)
		case bounty:
			p := &s.players[e.Owner]
			p.Gold = min(p.Gold+bountyGold, maxGold)
		}
	}
}

func (s *skirmish) land(tick int, e event) {
	target := s.units.Get(e.Target)
	if target == nil {
		return
	}
	roll := rng.ForEvent(s.seed, tick, rollDamage, uint64(e.Source), uint64(e.Target))
	target.Health -= int32(roll.Between(1, e.Weapon.traits().damage))
	if target.Health <= 0 && s.bury(e.Target, target) {
		e.Kind = bounty
		s.post(tick, e)
	}
}
