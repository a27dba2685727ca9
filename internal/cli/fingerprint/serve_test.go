package fingerprint

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"testing"

	"github.com/samebits/samebits/floatprobe"
	"github.com/samebits/samebits/floatprobe/handshake"
	"github.com/samebits/samebits/internal/cli/command"
)

func connect(t testing.TB, addr string) *net.TCPConn {
	t.Helper()
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn.(*net.TCPConn)
}

// greeted is a connection whose first bytes have already been taken from the socket.
type greeted struct {
	net.Conn
	buffered *bufio.Reader
}

func (c greeted) Read(p []byte) (int, error) { return c.buffered.Read(p) }

// judgeCrowd waits for the server to greet every client before any speaks, so it holds them all at
// once. Every third client has another Exp.
func judgeCrowd(t testing.TB, clients int) {
	good, bad := handshake.Hello{Fingerprint: floatprobe.Take()}, handshake.Hello{Fingerprint: floatprobe.Take()}
	bad.Fingerprint.Families["math.Exp"]++
	addr, wait := startServer(t, clients, "--timeout", "1m")
	conns := make([]net.Conn, clients)
	for i := range conns {
		conn := connect(t, addr)
		buffered := bufio.NewReader(conn)
		if _, err := buffered.Peek(1); err != nil {
			t.Fatal(err)
		}
		conns[i] = greeted{conn, buffered}
	}
	want := make([]string, clients)
	var dials sync.WaitGroup
	for i, conn := range conns {
		hello, word, wantErr := good, "ADMIT", error(nil)
		if i%3 == 0 {
			hello, word, wantErr = bad, "REJECT", handshake.ErrRejected
		}
		want[i] = fmt.Sprintf("%s %s under native\n", word, conn.LocalAddr())
		dials.Go(func() {
			defer conn.Close()
			if _, err := handshake.Exchange(t.Context(), conn, hello); !errors.Is(err, wantErr) {
				t.Errorf("client %d: %v, want %v", i, err, wantErr)
			}
		})
	}
	dials.Wait()
	out, _ := wait()
	printed := map[string]int{}
	for line := range strings.Lines(out) {
		printed[line]++
	}
	for _, line := range want {
		if printed[line] != 1 {
			t.Errorf("serve printed %q %d times", line, printed[line])
		}
	}
}

func TestServeJudgesAThousandClients(t *testing.T) { judgeCrowd(t, 1000) }

func BenchmarkServeThousandClients(b *testing.B) {
	for b.Loop() {
		judgeCrowd(b, 1000)
	}
}

func TestBadClientsNeverStopServe(t *testing.T) {
	hello := handshake.Hello{Build: "\x1b]0;title\a\nADMIT", Fingerprint: floatprobe.Take()}
	hostile, err := hello.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	clients := map[string]string{
		"closed the connection":     "",
		"cut short":                 string(hostile[:40]),
		"checksum is wrong":         string(hostile[:len(hostile)-8]) + "garbled!",
		"not a samebits handshake":  "\x1b[2JGET / HTTP/1.1\r\n\r\n",
		"over the limit":            "SBHS\x00\x01\xff\xff",
		"versions of the handshake": "SBHS\x00\x02\xff\xff",
		`"\x1b]0;title\a\nADMIT"`:   string(hostile),
	}
	addr, wait := startServer(t, len(clients)+2, "--timeout", "2s")
	connect(t, addr) // and stay silent
	for _, sends := range clients {
		conn := connect(t, addr)
		_, _ = io.WriteString(conn, sends)
		_ = conn.CloseWrite()
	}
	hello.Build = ""
	if _, err := handshake.Exchange(t.Context(), connect(t, addr), hello); err != nil {
		t.Errorf("the good client: %v", err)
	}

	out, code := wait()
	clients["in time"] = ""
	for words := range clients {
		if strings.Count(out, words) != 1 {
			t.Errorf("want %q once in\n%s", words, out)
		}
	}
	if code != 1 || strings.Count("\n"+out, "\nADMIT") != 1 || strings.ContainsAny(out, "\x1b\a\r") {
		t.Errorf("exit code %d with\n%q", code, out)
	}
}

// failingOnce has run out of descriptors at first, and interrupts the server at its third call.
type failingOnce struct {
	net.Listener
	calls     int
	conn      net.Conn
	interrupt func()
}

func (l *failingOnce) Accept() (net.Conn, error) {
	switch l.calls++; l.calls {
	case 1:
		return nil, errors.New("too many open files")
	case 2:
		return l.conn, nil
	}
	l.interrupt()
	return nil, net.ErrClosed
}

func TestServeOutlivesAFailedAcceptAndStopsWhenInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	here, silent := net.Pipe()
	defer silent.Close()
	var out, progress bytes.Buffer
	cmd := serveCmd{helloFlags: helloFlags{Timeout: handshake.DefaultTimeout}}
	err := cmd.serve(ctx, &failingOnce{conn: here, interrupt: cancel}, handshake.Hello{Fingerprint: floatprobe.Take()},
		command.Streams{Out: &out, Err: &progress})
	if err != nil || progress.String() != "too many open files\n" || !strings.Contains(out.String(), "canceled") {
		t.Errorf("%v, with %q and %q", err, &out, &progress)
	}
}

func TestDialGivesUpOnASilentServer(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	var out, progress bytes.Buffer
	code := Main([]string{"dial", listener.Addr().String(), "--timeout", "500ms"}, &out, &progress)
	if code != 2 || out.Len() > 0 || !strings.Contains(progress.String(), "did not finish the handshake in time") {
		t.Errorf("exit code %d, with %q and %q", code, &out, &progress)
	}
}
