package lockstep

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/samebits/samebits/floatprobe/handshake"
)

// A greeting is a magic, a version, one of the two stages below, and a handshake.Hello. It is repeated until
// answered, which handshake.Exchange does not do, so that a match can start over a line that loses packets.
const (
	greetingMagic = "SBLG"
	asking        = 0 // the sender wants a greeting back
	answering     = 1

	greetAgainAfter = 50 * time.Millisecond
	// refusalGrace is how long a peer that has reached a refusal keeps greeting the others, so that they reach it too.
	refusalGrace = time.Second
)

func greeting(stage byte, hello []byte) []byte {
	return append(append([]byte(greetingMagic), protocolVersion, stage), hello...)
}

// parseGreeting returns false for any other message.
func parseGreeting(message []byte) (stage byte, hello []byte, ok bool) {
	rest, ok := bytes.CutPrefix(message, []byte(greetingMagic))
	if !ok || len(rest) < 2 {
		return 0, nil, false
	}
	// Every version keeps this layout. One that differs in anything else is refused at its first packet.
	return rest[1], rest[2:], true
}

// greet returns when every peer has been judged and has answered, which shows that it has the local hello.
func (p *Peer) greet(ctx context.Context, c *Config) error {
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	again := time.NewTicker(greetAgainAfter)
	defer again.Stop()
	var (
		waiting  = everyone(len(p.wires)) &^ only(c.Player)
		verdict  error
		garbled  error
		giveUpAt <-chan time.Time
	)
	ask := func() {
		for player := range waiting.all() {
			p.wires[player].send(greeting(asking, p.hello))
		}
	}
	for ask(); waiting != 0; {
		select {
		case <-again.C:
			ask()
		case <-giveUpAt:
			return verdict
		case <-ctx.Done():
			return cmp.Or(verdict, errors.Join(fmt.Errorf("the handshake with %v did not finish: %w", waiting, ctx.Err()), garbled))
		case a := <-p.inbox:
			over, err := p.meet(a, c.Hello)
			if err != nil {
				err = fmt.Errorf("player %d: %w", a.player, err)
			}
			if errors.Is(err, handshake.ErrMalformed) && p.wires[a.player].datagrams {
				garbled = err // the next may be whole
				continue
			}
			if err != nil && verdict == nil {
				verdict, giveUpAt = err, time.After(refusalGrace)
			}
			if over {
				waiting &^= only(a.player)
			}
		}
	}
	return verdict
}

// meet judges one message of the handshake, and reports whether nothing more is needed from its sender.
func (p *Peer) meet(a arrival, local handshake.Hello) (over bool, err error) {
	if a.err != nil {
		return true, a.err
	}
	stage, hello, ok := p.answer(a)
	if !ok {
		return false, nil // a peer that has already started will repeat its packets
	}
	var remote handshake.Hello
	if err := remote.UnmarshalBinary(hello); err != nil {
		return stage == answering, err
	}
	return stage == answering, handshake.Judge(local, remote)
}

// answer replies to a greeting that asks for it. That can be needed after the match has started here.
func (p *Peer) answer(a arrival) (stage byte, hello []byte, ok bool) {
	stage, hello, ok = parseGreeting(a.data)
	if ok && stage == asking {
		p.wires[a.player].send(greeting(answering, p.hello))
	}
	return stage, hello, ok
}
