package lockstep_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"net"
	"os"
	"sync"
	"time"

	"github.com/samebits/samebits/lockstep"
	"github.com/samebits/samebits/sim"
)

// tug is a tug of war, in which each player's input is one byte of strength.
type tug struct{ rope int }

func (t *tug) Step(_ int, inputs []sim.Input) {
	for player, input := range inputs {
		if len(input) > 0 { // a player who has been dropped has none
			t.rope += int(input[0]) * (2*player - 1)
		}
	}
}

func (t *tug) State(w *sim.Writer) { w.Int("rope", t.rope) }

func tugConfig(player int) lockstep.Config {
	return lockstep.Config{
		Scenario: sim.Scenario{Name: "tug", Players: 2, Ticks: 100, New: func(uint64) sim.Simulation { return new(tug) }},
		Player:   player,
		Input:    func(int) sim.Input { return sim.Input{byte(2 + player)} },
		Delay:    3,
	}
}

func ExampleConnect() {
	dir, err := os.MkdirTemp("", "matches")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	a, b := net.Pipe() // in a game, from net.Dial and Accept
	var players sync.WaitGroup
	for player, conns := range [][]net.Conn{{nil, a}, {b, nil}} {
		players.Go(func() {
			peer, err := lockstep.Connect(context.Background(), tugConfig(player), conns, dir)
			if err != nil {
				log.Fatal(err)
			}
			game := peer.Session().Match().Simulation().(*tug)
			for peer.Update() {
				time.Sleep(time.Millisecond) // draw the game
			}
			fmt.Println("rope", game.rope, "error", peer.Close())
		})
	}
	players.Wait()
	// Output:
	// rope 100 error <nil>
	// rope 100 error <nil>
}

// Two sessions on a made-up clock and transport. One game is changed behind its session's back.
func ExampleSession() {
	var (
		sessions [2]*lockstep.Session
		inboxes  [2][][]byte
	)
	for player := range sessions {
		var err error
		sessions[player], err = lockstep.New(tugConfig(player), func(to int, packet []byte) {
			inboxes[to] = append(inboxes[to], bytes.Clone(packet))
		})
		if err != nil {
			log.Fatal(err)
		}
	}
	sessions[1].Match().Simulation().(*tug).rope++

	for now := (time.Time{}); !sessions[0].Done() || !sessions[1].Done(); now = now.Add(10 * time.Millisecond) {
		for player, session := range sessions {
			for _, packet := range inboxes[player] {
				if err := session.Receive(now, 1-player, packet); err != nil {
					log.Print(err)
				}
			}
			inboxes[player] = nil
			session.Update(now)
		}
	}
	fmt.Println(sessions[0].Err())
	// Output: desync: the peers' states differ at tick 10, and last agreed at tick 0
}
