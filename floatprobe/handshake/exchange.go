package handshake

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"time"
)

// DefaultTimeout bounds an [Exchange] whose context has no deadline.
const DefaultTimeout = 10 * time.Second

// sendGrace is how long the local hello may still take once the peer's has proved unreadable.
// A peer of another version needs it to reach the same verdict.
const sendGrace = 250 * time.Millisecond

// Exchange sends local, receives the peer's hello and returns it with the verdict of [Judge]. Both
// ends make the same call, and neither waits for the other before it sends.
//
// If the error is nil, conn is ready for the game: Exchange has read no byte past the hello and has
// changed no deadline. After any error, close conn. An error that wraps [ErrRejected] is a verdict;
// any other means that the exchange failed, and wraps the context's error if the peer was too slow.
//
// On a datagram connection the hello is sent once, so a lost packet ends in a timeout.
func Exchange(ctx context.Context, conn net.Conn, local Hello) (remote Hello, err error) {
	data, err := local.MarshalBinary()
	if err != nil {
		return Hello{}, err
	}
	if _, bounded := ctx.Deadline(); !bounded {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, DefaultTimeout)
		defer cancel()
	}
	if err := ctx.Err(); err != nil {
		return Hello{}, fmt.Errorf("starting the handshake: %w", err)
	}
	stop := context.AfterFunc(ctx, func() { expire(conn, time.Unix(1, 0)) })

	// On an unbuffered connection, two peers that both wrote before reading would wait forever.
	sent := make(chan error, 1)
	go func() {
		_, err := conn.Write(data)
		sent <- err
	}()
	remote, receiveErr := receive(conn)
	if receiveErr != nil && ctx.Err() == nil {
		expire(conn, time.Now().Add(sendGrace))
	}
	sendErr := <-sent

	if interrupted := !stop(); interrupted && !errors.Is(receiveErr, ErrMalformed) && !errors.Is(receiveErr, ErrRejected) {
		return Hello{}, fmt.Errorf("the peer did not finish the handshake in time: %w", ctx.Err())
	}
	if receiveErr != nil {
		return Hello{}, receiveErr
	}
	verdict := Judge(local, remote)
	if verdict == nil && sendErr != nil {
		return Hello{}, fmt.Errorf("sending the hello: %w", sendErr)
	}
	return remote, verdict
}

// expire ends pending reads and writes at the given time, or now if conn has no deadlines.
func expire(conn net.Conn, at time.Time) {
	if conn.SetDeadline(at) != nil {
		_ = conn.Close() // the exchange has already failed
	}
}

func receive(conn net.Conn) (Hello, error) {
	read := readStream
	if carriesDatagrams(conn) {
		read = io.Reader.Read
	}
	buffer := make([]byte, MaxHelloSize+1) // one more, to see that a datagram is too long
	n, err := read(conn, buffer)
	switch {
	case errors.Is(err, io.EOF) && n == 0:
		return Hello{}, fmt.Errorf("the peer closed the connection without a hello: %w", io.ErrUnexpectedEOF)
	case err != nil && !errors.Is(err, io.EOF):
		return Hello{}, fmt.Errorf("receiving the peer's hello: %w", err)
	}
	var h Hello
	err = h.UnmarshalBinary(buffer[:n])
	return h, err
}

// readStream reads one frame and nothing after it. It stops as soon as the bytes can't be a hello,
// and leaves it to the decoder to say why.
func readStream(r io.Reader, buffer []byte) (n int, err error) {
	for want := headerSize; n < want; {
		var got int
		got, err = r.Read(buffer[n:want])
		n += got
		if size, headerErr := frameSize(buffer[:n]); headerErr == nil {
			want = size
		} else if n >= headerSize || !startsLikeHello(buffer[:n]) {
			return n, nil
		}
		if err != nil && n < want {
			return n, err
		}
	}
	return n, nil
}

func carriesDatagrams(conn net.Conn) bool {
	if addr := conn.LocalAddr(); addr != nil {
		switch addr.Network() {
		case "udp", "unixgram", "unixpacket":
			return true
		}
	}
	return false
}
