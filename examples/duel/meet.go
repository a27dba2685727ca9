package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
)

// meet returns a connection to the other player. A real game has a lobby for this.
func meet(ctx context.Context, o options, stdout io.Writer) (net.Conn, error) {
	switch {
	case o.dial != "" && o.udp:
		return new(net.Dialer).DialContext(ctx, "udp", o.dial)
	case o.dial != "":
		return new(net.Dialer).DialContext(ctx, "tcp", o.dial)
	case o.udp:
		return acceptUDP(ctx, o.listen, stdout)
	}
	listener, err := net.Listen("tcp", o.listen)
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	fmt.Fprintln(stdout, "listening on", listener.Addr())
	conn, err := listener.Accept()
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return conn, nil
}

// acceptUDP learns the other's address from a first datagram, which the handshake will repeat.
func acceptUDP(ctx context.Context, address string, stdout io.Writer) (net.Conn, error) {
	socket, err := net.ListenPacket("udp", address)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = socket.Close() })()
	fmt.Fprintln(stdout, "listening on", socket.LocalAddr())
	_, other, err := socket.ReadFrom(make([]byte, 2048))
	if err := cmp.Or(ctx.Err(), err, socket.Close()); err != nil {
		return nil, err
	}
	return (&net.Dialer{LocalAddr: socket.LocalAddr()}).DialContext(ctx, "udp", other.String())
}
