package lockstep

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"
)

// A wire carries whole messages over one connection, and never makes the game wait for it.
// On a stream, each message follows its length in two bytes.
type wire struct {
	conn      net.Conn
	datagrams bool
	outbox    chan []byte
	drained   chan struct{}
	spare     chan []byte // messages that have been written or delivered, for their memory
}

// An arrival is a message, or the reason why no more will come.
type arrival struct {
	player int
	at     time.Time
	data   []byte
	err    error
}

func newWire(conn net.Conn) *wire {
	w := &wire{conn: conn, outbox: make(chan []byte, 64), drained: make(chan struct{}), spare: make(chan []byte, 64)}
	if addr := conn.LocalAddr(); addr != nil {
		network := addr.Network()
		w.datagrams = strings.HasPrefix(network, "udp") || network == "unixgram" || network == "unixpacket"
	}
	return w
}

func (w *wire) buffer() []byte {
	select {
	case spare := <-w.spare:
		return spare[:0]
	default:
		return nil
	}
}

func (w *wire) reuse(message []byte) {
	select {
	case w.spare <- message:
	default:
	}
}

// send drops the message if the connection is backed up: a later one will repeat what matters.
func (w *wire) send(message []byte) {
	framed := w.buffer()
	if !w.datagrams {
		framed = binary.BigEndian.AppendUint16(framed, uint16(len(message)))
	}
	select {
	case w.outbox <- append(framed, message...):
	default:
	}
}

func (w *wire) writeAll() {
	defer close(w.drained)
	for message := range w.outbox {
		_, _ = w.conn.Write(message) // the reader reports a broken connection
		w.reuse(message)
	}
}

func (w *wire) readAll(player int, inbox chan<- arrival, closed <-chan struct{}) {
	read := w.readDatagram
	if !w.datagrams {
		stream := bufio.NewReader(w.conn)
		read = func(buffer []byte) (int, error) { return readFramed(stream, buffer) }
	}
	buffer := make([]byte, MaxPacketSize+1) // one more, to see that a datagram is too long
	for {
		n, err := read(buffer)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			err = errors.New("the peer closed the connection")
		}
		select {
		case inbox <- arrival{player, time.Now(), append(w.buffer(), buffer[:n]...), err}:
		case <-closed:
			return
		}
		if err != nil {
			return
		}
	}
}

// readDatagram reads past the errors by which a system says that one datagram was turned away or cut,
// as when the peer has not opened its port yet.
func (w *wire) readDatagram(buffer []byte) (int, error) {
	for {
		n, err := w.conn.Read(buffer)
		if opErr, ok := errors.AsType[*net.OpError](err); !ok || opErr.Timeout() || errors.Is(err, net.ErrClosed) {
			return n, err
		}
		time.Sleep(time.Millisecond)
	}
}

func readFramed(stream io.Reader, buffer []byte) (int, error) {
	if _, err := io.ReadFull(stream, buffer[:2]); err != nil {
		return 0, err
	}
	n := int(binary.BigEndian.Uint16(buffer))
	if n > MaxPacketSize {
		return 0, fmt.Errorf("%w: it claims %d bytes, past the limit of %d", ErrBadPacket, n, MaxPacketSize)
	}
	return io.ReadFull(stream, buffer[:n])
}

// close gives the last messages until the deadline to leave.
func (w *wire) close(deadline time.Time) {
	close(w.outbox)
	select {
	case <-w.drained:
	case <-time.After(time.Until(deadline)):
	}
	_ = w.conn.Close() // nothing is left to do about it
}
