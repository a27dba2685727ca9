package bridge

import (
	"bufio"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"time"

	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/run/client"
	"github.com/samebits/samebits/internal/run/launch"
	"github.com/samebits/samebits/internal/worker/trace"
)

// A starter starts one build of a game.
type starter struct {
	plan     launch.Plan
	program  launch.Program
	patience time.Duration // for one call
}

// A game is a running process, and the connection that it has made. Its errors are crashes, and each closes it.
type game struct {
	hello    hello
	patience time.Duration
	conn     net.Conn
	replies  *bufio.Reader
	received []byte            // the last message
	names    map[string]string // those that its states have had

	output *output
	stop   context.CancelFunc
	ended  chan struct{} // closed once exit is set
	exit   launch.Exit
	closed bool
}

// start returns a game that has connected and said hello. It ends with the context.
func (s starter) start(ctx context.Context, settings []result.Setting) (*game, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	secret := rand.Text()
	// The value always has one length, since the environment's size moves the game's stack.
	address := result.Setting{Variable: variable, Value: fmt.Sprintf("%05d %s", listener.Addr().(*net.TCPAddr).Port, secret)}

	ctx, stop := context.WithCancel(ctx)
	g := &game{patience: s.patience, names: map[string]string{}, output: newOutput(), stop: stop, ended: make(chan struct{})}
	s.program.Settings, s.program.Stderr, s.program.Chatty = append(slices.Clone(settings), address), g.output, true
	process, err := s.plan.Start(ctx, s.program)
	if err != nil {
		stop()
		return nil, fmt.Errorf("can't start %s: %w", s.program.Path, err)
	}
	_ = process.Stdin.Close() // Nothing was written to it.
	go func() {
		defer close(g.ended)
		_, _ = io.Copy(g.output, process.Stdout) // Wait says why it ended.
		g.exit = process.Wait()
	}()

	const advice = "Start its bridge before anything that waits for a player"
	wait := g.longPatience()
	select {
	case g.conn = <-accept(ctx, listener, secret):
	case <-g.ended:
		return nil, g.crash(trace.Exited, "the game %s before it connected. %s", g.ending(), advice)
	case <-time.After(wait):
		return nil, g.crash(trace.Hung, "the game did not connect in %v (--timeout allows more). %s", wait, advice)
	}
	g.replies = bufio.NewReaderSize(g.conn, 64<<10)
	if err := g.exchange(nil, "hello", wait, func(r *reader) { g.hello = readHello(r) }); err != nil {
		return nil, err
	}
	if g.hello.errorMark == "" {
		g.output.stopSearching()
	}
	if err := g.checkOutput("hello"); err != nil {
		return nil, err
	}
	return g, nil
}

// longPatience is for what takes longer than a tick, such as starting the game or a match.
func (g *game) longPatience() time.Duration {
	return g.patience + min(g.patience, client.StartAllowance)
}

// accept yields the first connection that starts with the secret. Any user of this machine may connect, so none
// keeps another waiting. All are closed when the context ends.
func accept(ctx context.Context, listener net.Listener, secret string) <-chan net.Conn {
	accepted := make(chan net.Conn, 1)
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			context.AfterFunc(ctx, func() { _ = conn.Close() })
			go func() {
				said := make([]byte, len(secret))
				_, err := io.ReadFull(conn, said)
				if err != nil || subtle.ConstantTimeCompare(said, []byte(secret)) == 0 {
					_ = conn.Close()
					return
				}
				select {
				case accepted <- conn:
				default:
				}
			}()
		}
	}()
	return accepted
}

// close ends the process with all its children, and waits until they have gone.
func (g *game) close() {
	g.closed = true
	g.stop()
	<-g.ended
}

// crash closes the game, so that its output is whole, and returns the error with the end of that.
func (g *game) crash(kind trace.CrashKind, format string, args ...any) error {
	g.close()
	what := fmt.Sprintf(format, args...)
	if words := g.output.lastWords(); words != "" {
		what += "\nIts output ends with:\n" + words
	}
	return &trace.Crash{Kind: kind, What: what}
}

// ending says how a process has ended, without its output.
func (g *game) ending() string { return launch.Exit{Code: g.exit.Code, Signal: g.exit.Signal}.String() }

// call sends a request, and has read take the reply apart. It may be nil for an empty reply.
func (g *game) call(m message, read func(*reader)) error {
	kind, patience := request(binary.LittleEndian.Uint64(m[8:])), g.patience
	if kind == startMatch || kind == computeOperations {
		patience = g.longPatience()
	}
	if len(m) > mostMessageBytes {
		return g.crash(trace.Erred, "the request %s takes %d bytes, past the limit of %d MiB", requestNames[kind], len(m), mostMessageBytes>>20)
	}
	return g.exchange(m.finished(), requestNames[kind], patience, read)
}

func (g *game) exchange(sent []byte, name string, patience time.Duration, read func(*reader)) error {
	_ = g.conn.SetDeadline(time.Now().Add(patience)) // A closed connection fails below.
	_, err := g.conn.Write(sent)
	var r reader
	if err == nil {
		r, err = g.receive()
	}
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return g.crash(trace.Hung, "the game hung in %s: no answer in %v (--timeout allows more)", name, patience)
	case err != nil:
		return g.lost(name)
	}
	if r.err == nil {
		if err := g.checkOutput(name); err != nil {
			return err
		}
	}
	if status := r.upTo(failed, "its status"); status == failed {
		return g.crash(trace.Panicked, "the game failed in %s: %.2000s", name, r.bytes())
	}
	if read != nil {
		read(&r)
	}
	if err := r.end(); err != nil {
		return g.crash(trace.Erred, "the game's message for %s makes no sense: %v", name, err)
	}
	return nil
}

// checkOutput fails if a game with an error mark has printed it before its last message.
func (g *game) checkOutput(name string) error {
	if g.hello.errorMark == "" {
		return nil
	}
	select {
	case <-g.output.receipts:
	case <-g.ended:
	case <-time.After(g.patience):
		return g.crash(trace.Erred, "the game's errors would go unseen, since its standard error does not reach samebits. Do not redirect or disable it")
	}
	if line, found := g.output.takeMarked(g.hello.errorMark); found {
		return g.crash(trace.Panicked, "the game reported an error in %s, and would have played on: %s", name, line)
	}
	return nil
}

// receive returns a reader that has already failed if the message is too long.
func (g *game) receive() (reader, error) {
	var header [8]byte
	if _, err := io.ReadFull(g.replies, header[:]); err != nil {
		return reader{}, err
	}
	r := reader{rest: header[:]}
	size := r.upTo(mostMessageBytes, "its size in bytes")
	g.received = slices.Grow(g.received[:0], size)[:size]
	_, err := io.ReadFull(g.replies, g.received)
	r.rest = g.received
	return r, err
}

// lost gives a game whose connection has ended some time to say why, and to exit.
func (g *game) lost(name string) error {
	select {
	case <-g.ended:
		return g.crash(trace.Exited, "the game %s in %s", g.ending(), name)
	case <-time.After(min(g.patience, 10*time.Second)):
		return g.crash(trace.Exited, "the game closed its connection in %s", name)
	}
}
