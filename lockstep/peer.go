package lockstep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"runtime"
	"time"
)

// Peer plays a [Session] over network connections, by the real clock, and keeps its evidence on disk or in memory.
// It is not safe for concurrent use, and the simulation runs only on the goroutine that calls it.
//
// In a browser, only [Peer.Update] may be called from a callback of package syscall/js. Connecting, Run and
// Close wait for packets, and none arrives until the callback has returned.
type Peer struct {
	session *Session
	wires   []*wire // by player; nil for the local one
	inbox   chan arrival
	closed  chan struct{}
	hello   []byte

	evidence *evidence  // nil for a peer that writes no files
	report   *reportJob // nil until the session has failed
	fileErr  error
}

// Connect runs the handshake with every peer and starts the match. conns has a connection for each player,
// in order, and nil for the local one. Each is a stream, such as TCP, or a connected UDP socket. Connect takes
// them over, and closes them if it fails. Its error for an incompatible peer wraps [handshake.ErrRejected].
// The handshake may take as long as [Config.Timeout].
//
// The match is recorded in a new file in dir, unless [Config.Replay] is set. If the session ends with an error,
// a report is written there too. Connect creates dir if need be, and never overwrites a file. If it can't
// create the folder or the replay, it fails before the handshake. An empty dir is the current folder.
func Connect(ctx context.Context, c Config, conns []net.Conn, dir string) (*Peer, error) {
	return connect(ctx, c, conns, &evidence{dir: dir})
}

// ConnectInMemory is [Connect] for a program with no disk, such as a page in a browser. It creates no folder and
// no file. Take the evidence from [Session.Replay] and [Session.WriteReport], before or after [Peer.Close].
func ConnectInMemory(ctx context.Context, c Config, conns []net.Conn) (*Peer, error) {
	return connect(ctx, c, conns, nil)
}

func connect(ctx context.Context, c Config, conns []net.Conn, files *evidence) (_ *Peer, err error) {
	p := &Peer{wires: make([]*wire, len(conns)), inbox: make(chan arrival, 1024), closed: make(chan struct{}), evidence: files}
	for player, conn := range conns {
		if conn != nil {
			p.wires[player] = newWire(conn)
			go p.wires[player].writeAll()
			go p.wires[player].readAll(player, p.inbox, p.closed)
		}
	}
	defer func() {
		if err != nil {
			p.release()
			p.evidence.discard()
		}
	}()
	if c, err = c.completed(); err != nil {
		return nil, err
	}
	for player := range max(len(conns), c.Scenario.Players) {
		if len(conns) != c.Scenario.Players || (conns[player] == nil) != (player == c.Player) {
			return nil, fmt.Errorf("give %d connections in player order, with nil at %d and nowhere else", c.Scenario.Players, c.Player)
		}
	}
	if p.hello, err = c.Hello.MarshalBinary(); err != nil {
		return nil, err
	}
	// After the handshake, the others would have started a match without this peer.
	if files != nil {
		if err := files.open(&c); err != nil {
			return nil, err
		}
	}
	if err := p.greet(ctx, &c); err != nil {
		return nil, err
	}
	if p.session, err = New(c, func(player int, packet []byte) { p.wires[player].send(packet) }); err != nil {
		return nil, err
	}
	return p, nil
}

// Session returns the session, for its match, figures and log. Only the peer may feed and update it.
func (p *Peer) Session() *Session { return p.session }

// Update takes in the packets that have arrived and updates the session, without waiting. Call it on every
// frame, and call [Peer.Close] once it returns false. A report is written in the background, and until that
// is done Update goes on returning true.
func (p *Peer) Update() (playing bool) {
	if p.released() {
		return false
	}
	for range len(p.inbox) {
		p.deliver(<-p.inbox)
	}
	p.session.Update(time.Now())
	// The report is written before the game hears of the end, in case it never gets to Close.
	if p.session.Err() != nil && p.evidence != nil && p.report == nil {
		p.report = p.evidence.startReport(p.session)
	}
	return !p.session.ended || p.report.running()
}

func (p *Peer) deliver(a arrival) {
	if a.err != nil {
		p.session.Disconnect(a.player, a.err)
	} else if _, _, greeted := p.answer(a); !greeted {
		_ = p.session.Receive(a.at, a.player, a.data) // a refusal is in the log, and in Err if it matters
	}
	p.wires[a.player].reuse(a.data)
}

// Run plays the match to its end and closes the peer, for a program without a frame loop.
// If ctx ends first, the local player leaves and the error is the context's.
func (p *Peer) Run(ctx context.Context) error {
	for tick, yieldedAt := -1, p.session.now; p.Update(); {
		if err := ctx.Err(); err != nil {
			return cmp.Or(p.Close(), err)
		}
		if p.session.match.Tick() == tick {
			p.wait()
		}
		// Wasm has one thread and no preemption, and a player who is left alone may never have to wait. Only
		// a sleep lets the connections, the context's timer and a page's events have their turn.
		if runtime.GOARCH == "wasm" && p.session.now-yieldedAt >= longestTurn {
			time.Sleep(time.Millisecond)
			yieldedAt = p.session.now
		}
		tick = p.session.match.Tick()
	}
	return p.Close()
}

// longestTurn is how long Run keeps wasm's only thread, give or take one Update.
const longestTurn = 50 * time.Millisecond

// wait returns when there may be work: a packet has come, a tick is due, or it is time to send again.
func (p *Peer) wait() {
	pause := p.session.config.resendAfter() / 2
	if untilDue := p.session.due - p.session.now; untilDue > 0 {
		pause = min(pause, untilDue)
	}
	select {
	case a := <-p.inbox:
		p.deliver(a)
	case <-time.After(pause):
	}
}

// Close leaves the match if it is still on, waits until the peers know, and closes the connections and the
// replay. It returns the session's error, and any from writing files.
func (p *Peer) Close() error {
	if !p.released() {
		p.session.Leave()
		for p.Update(); !p.session.Done(); p.Update() {
			p.wait()
		}
		p.release()
	}
	if p.fileErr != nil {
		return errors.Join(p.session.Err(), p.fileErr)
	}
	return p.session.Err()
}

// Files returns the paths of the replay and the report, and waits if that is being written. Each is empty if there is
// no such file.
func (p *Peer) Files() (replay, report string) {
	report, _ = p.report.wait()
	return p.evidence.replayPath(), report
}

func (p *Peer) released() bool { return isClosed(p.closed) }

func isClosed(c chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

func (p *Peer) release() {
	close(p.closed)
	deadline := time.Now().Add(250 * time.Millisecond)
	for _, w := range p.wires {
		if w != nil {
			w.close(deadline)
		}
	}
	_, err := p.report.wait()
	p.fileErr = errors.Join(err, p.evidence.close())
}
