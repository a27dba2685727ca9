package sources

import (
	secure "crypto/rand"
	"encoding/json"
	"fmt"
	"hash/maphash"
	"log"
	"math/rand"
	randv2 "math/rand/v2"
	"os"
	"runtime"
	"time"

	"github.com/samebits/samebits/sim"
)

var (
	workers = runtime.NumCPU() // want cpu-count
	started = time.Now()       // want clock
	cheats  bool
	title   string
)

func init() { cheats = os.Getenv("CHEATS") != "" } // want environment

func init() { title = os.Getenv("TITLE") }

type Game struct {
	N     int64
	Key   [8]byte
	Epoch time.Time
	Dice  *rand.Rand
	now   func() time.Time
	spent time.Duration `samebits:"-"`
	worst time.Duration `samebits:"-"`
	late  bool          `samebits:"-"`
}

func New() *Game {
	return &Game{
		Dice:  rand.New(rand.NewSource(time.Now().UnixNano())), // want clock
		Epoch: time.UnixMilli(5),                               // want time-zone
		now:   time.Now,
	}
}

func (g *Game) State(w *sim.Writer) {
	w.Int64("n", g.N)
	w.Bytes("key", g.Key[:])
	w.Value("dice", g.Dice)
}

func (g *Game) Step(tick int, _ []sim.Input) {
	g.N += int64(workers)
	fmt.Sscan(os.Getenv("LIVES"), &g.N)              // want environment
	json.Unmarshal([]byte(os.Getenv("KEY")), &g.Key) // want environment
	if cheats {
		g.N++
	}
	g.N += g.now().Unix()                                            // want clock
	g.N += randv2.Int64()                                            // want random
	g.N += int64(randv2.N(5))                                        // want random
	secure.Read(g.Key[:])                                            // want random
	rand.Shuffle(8, func(i, j int) { g.Key[i] = g.Key[j] })          // want random
	g.N += int64(maphash.String(maphash.MakeSeed(), "a"))            // want maphash
	g.N += int64(len(os.Args))                                       // want environment
	g.N += time.Date(2020, 1, 1, 0, 0, 0, 0, time.Local).Unix()      // want time-zone
	g.N += int64(g.Epoch.Add(time.Duration(tick) * time.Hour).Day()) // the zone is Epoch's

	g.late = time.Since(started) > time.Hour // want clock
	g.hurry()

	g.N += g.Dice.Int63() + int64(time.Unix(g.N, 0).UTC().Hour()) + time.Unix(g.N, 0).UnixMilli()
	g.profile()

	g.N += rand.Int63() //samebits:ignore a reason on the line
	//samebits:ignore a reason above it,
	// which goes on.
	g.N += rand.Int63()
	g.N += rand.Int63() // want random
}

func (g *Game) hurry() {
	if g.late {
		g.N++
	}
}

func longer(a, b time.Duration) time.Duration {
	if a > b {
		return a
	}
	return b
}

func (g *Game) profile() {
	start := time.Now()
	g.N += int64(longer(1, time.Duration(g.N)))
	took := time.Since(start)
	g.spent += took
	g.worst = longer(g.worst, took)
	if took > time.Second || os.Getenv("DEBUG") != "" {
		log.Printf("%s: slow tick: %v", title, took)
	}
}

func (g *Game) Draw() { g.N += time.Now().Unix() + rand.Int63() }
