package scenarios

import (
	"github.com/samebits/samebits/fixed"
	"github.com/samebits/samebits/sim/entity"
	"github.com/samebits/samebits/sim/rng"
)

const (
	unitRadius  = fixed.OneQ16 / 4
	stride      = fixed.OneQ16 / 3
	reloadTicks = 12
)

type unitKind uint8

const (
	soldier = iota
	archer
	knight
	unitKinds
)

type traits struct {
	price, health int32
	damage        int       // at most
	pace          uint8     // ticks from one stride to the next
	reach         fixed.Q16 // of its weapon
}

func (k unitKind) traits() traits {
	return [unitKinds]traits{
		soldier: {price: 30, health: 40, damage: 9, pace: 3, reach: 3 * fixed.HalfQ16},
		archer:  {price: 45, health: 25, damage: 7, pace: 4, reach: 4 * fixed.OneQ16},
		knight:  {price: 70, health: 70, damage: 15, pace: 2, reach: fixed.OneQ16},
	}[k]
}

type unit struct {
	Owner    uint8
	Kind     unitKind
	Wait     uint8 // ticks until it acts
	Health   int32
	Position vec16
	Next     cell     // where Route[0] leads
	Route    [6]uint8 // the first headings of its path; it plans again when they run out
}

// act has a unit shoot if it can, and walk otherwise. Lower ids go first.
func (s *skirmish) act(tick int, id entity.ID, u *unit) {
	if u.Wait > 0 {
		u.Wait--
		return
	}
	if !s.players[u.Owner].Present {
		s.bury(id, u)
	} else if target := s.nearestEnemy(u); target != 0 {
		s.post(tick, event{Kind: shot, Owner: u.Owner, Weapon: u.Kind, Source: id, Target: target})
		u.Wait = reloadTicks - 1
	} else {
		s.walk(u, rng.ForEvent(s.seed, tick, rollSidestep, uint64(id)))
		u.Wait = u.Kind.traits().pace - 1
	}
}

// nearestEnemy returns 0 if none is in reach, and the lowest id of several equally near.
func (s *skirmish) nearestEnemy(u *unit) entity.ID {
	var nearest entity.ID
	best := u.Kind.traits().reach
	for id, other := range s.units.All() {
		if other.Owner == u.Owner {
			continue
		}
		if distance := u.Position.Distance(other.Position); distance < best {
			nearest, best = id, distance
		}
	}
	return nearest
}

func (s *skirmish) walk(u *unit, roll rng.Rand) {
	here := cellAt(u.Position)
	if here == u.Next {
		copy(u.Route[:], u.Route[1:])
		u.Route[len(u.Route)-1] = nowhere
		u.Next = here.toward(u.Route[0])
	}
	if u.Route[0] == nowhere || here.stepsTo(u.Next) > 1 {
		clear(u.Route[:])
		copy(u.Route[:], s.grid.route(here, s.players[u.Owner].Rally))
		u.Next = here.toward(u.Route[0])
	}
	if u.Next != here && s.move(u, u.Next.center().Sub(u.Position)) {
		return
	}
	// Blocked, or there already: milling about is what clears a jam.
	s.move(u, vec16{X: roll.Q16() - fixed.HalfQ16, Y: roll.Q16() - fixed.HalfQ16})
}

// move takes a stride unless that runs into something. Units that overlap, as they do when they
// appear together, may pass through each other.
func (s *skirmish) move(u *unit, direction vec16) bool {
	from, to := bodyAt(u.Position), bodyAt(u.Position.Add(direction.Normalize().Scale(stride)))
	if s.grid.blocks(to) {
		return false
	}
	for _, other := range s.units.All() {
		if body := bodyAt(other.Position); to.Overlaps(body) && !from.Overlaps(body) {
			return false
		}
	}
	u.Position = to.Center
	return true
}

func bodyAt(position vec16) fixed.Circle[fixed.Q16] {
	return fixed.Circle[fixed.Q16]{Center: position, Radius: unitRadius}
}

// bury reports whether the unit was still alive.
func (s *skirmish) bury(id entity.ID, u *unit) bool {
	removed := s.units.Remove(id)
	if removed {
		s.players[u.Owner].Army--
	}
	return removed
}
