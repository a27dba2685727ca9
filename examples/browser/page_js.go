package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"syscall/js"
	"time"

	"github.com/coder/websocket"

	"github.com/samebits/samebits/lockstep"
	"github.com/samebits/samebits/sim"
)

func main() {
	address := js.Global().Get("URL").New(js.Global().Get("location"))
	origin := address.Get("origin").String()
	c := config(pagePlayer)
	if tick, err := strconv.Atoi(address.Get("searchParams").Call("get", "desync-at").String()); err == nil {
		sound := c.Scenario.New
		c.Scenario.New = func(seed uint64) sim.Simulation { return &faulty{sound(seed), tick} }
	}

	peer, err := play(context.Background(), origin, c)
	show("match", standingOf(peer, err).String())
	if err := send(origin, peer, err); err != nil {
		show("evidence", "The evidence could not be sent: "+err.Error())
	} else {
		show("evidence", "The server has this page's result, and has printed where its files are.")
	}
}

func play(ctx context.Context, origin string, c lockstep.Config) (*lockstep.Peer, error) {
	socket, _, err := websocket.Dial(ctx, origin+"/match", nil)
	if err != nil {
		return nil, err
	}
	conns := make([]net.Conn, 2)
	conns[nativePlayer] = websocket.NetConn(ctx, socket, websocket.MessageBinary)
	peer, err := lockstep.ConnectInMemory(ctx, c, conns)
	if err != nil {
		return nil, err
	}
	for peer.Update() {
		show("match", standingOf(peer, nil).String()) // a game would draw the match's simulation here
		time.Sleep(c.TickTime / 2)                    // the browser paints, and delivers packets, only while Go waits
	}
	return peer, peer.Close()
}

// send uploads the replay, and also the report if the match failed.
func send(origin string, peer *lockstep.Peer, failure error) (err error) {
	u := upload{Standing: standingOf(peer, failure)}
	if peer != nil {
		if u.Replay, err = peer.Session().Replay(); err != nil {
			return err
		}
	}
	if peer != nil && failure != nil {
		var report bytes.Buffer
		if err := peer.Session().WriteReport(&report); err != nil {
			return err
		}
		u.Report = report.Bytes()
	}
	body, err := json.Marshal(u)
	if err != nil {
		return err
	}
	response, err := http.Post(origin+"/upload", "application/json", bytes.NewReader(body))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answered %s", response.Status)
	}
	return nil
}

func show(id, text string) {
	js.Global().Get("document").Call("getElementById", id).Set("textContent", text)
}

// faulty overlooks the page's input on one tick.
type faulty struct {
	sim.Simulation
	tick int
}

func (f *faulty) Step(tick int, inputs []sim.Input) {
	if tick == f.tick {
		inputs[pagePlayer] = nil
	}
	f.Simulation.Step(tick, inputs)
}
