package scenarios

import (
	"cmp"
	"slices"

	"github.com/samebits/samebits/fixed"
	"github.com/samebits/samebits/sim"
)

// A view is what one player sees. It differs from peer to peer, so Step never reads it, and drawing
// writes nothing else.
type view struct {
	player  uint8
	camera  vec16
	sprites []sprite // from back to front
}

type sprite struct {
	at       vec16 // on the screen
	kind     unitKind
	friendly bool
}

// draw moves the camera after the local player's cursor, and lists the units around it.
func (s *skirmish) draw() {
	const sight = 10 * fixed.OneQ16
	v := &s.view
	v.camera = v.camera.Add(s.players[v.player].Cursor.Sub(v.camera).Scale(fixed.OneQ16 / 8))
	v.sprites = v.sprites[:0]
	for _, u := range s.units.All() {
		if at := u.Position.Sub(v.camera); at.X.Abs() < sight && at.Y.Abs() < sight {
			v.sprites = append(v.sprites, sprite{at, u.Kind, u.Owner == v.player})
		}
	}
	// The sprites are sorted, and not the units, whose order decides who shoots first.
	slices.SortStableFunc(v.sprites, func(a, b sprite) int { return cmp.Compare(a.at.Y, b.at.Y) })
}

// skirmishPeers are the two players at their screens. The scenario's own run is a server, which draws nothing.
func skirmishPeers() (peers []sim.Peer) {
	for player, name := range []string{"player 0", "player 1"} {
		peers = append(peers, sim.Peer{
			Name: name,
			New: func(seed uint64) sim.Simulation {
				s := newSkirmish(seed).(*skirmish)
				s.view = view{player: uint8(player), camera: baseOf(uint8(player)).center()}
				return s
			},
			Frame: func(s sim.Simulation, _ int) { s.(*skirmish).draw() },
		})
	}
	return peers
}
