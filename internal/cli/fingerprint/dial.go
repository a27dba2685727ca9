package fingerprint

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/samebits/samebits/floatprobe"
	"github.com/samebits/samebits/floatprobe/handshake"
	"github.com/samebits/samebits/internal/cli/command"
)

// helloFlags are shared by both ends of a handshake.
type helloFlags struct {
	profileFlag
	Build   string        `placeholder:"ID" help:"The game's build id, which must equal the peer's."`
	Timeout time.Duration `default:"10s" help:"How long to wait for a peer."`
}

func (f helloFlags) hello() (handshake.Hello, error) {
	if f.Timeout <= 0 {
		return handshake.Hello{}, errors.New("--timeout must be more than zero")
	}
	hello := handshake.Hello{Profile: f.Profile, Build: f.Build, Fingerprint: floatprobe.Take()}
	_, err := hello.MarshalBinary()
	return hello, err
}

// judge shakes hands and closes conn. Its error means that no verdict was reached.
func judge(ctx context.Context, conn net.Conn, local handshake.Hello) (verdict, error) {
	defer conn.Close()
	remote, err := handshake.Exchange(ctx, conn, local)
	if err != nil && !errors.Is(err, handshake.ErrRejected) {
		return verdict{}, fmt.Errorf("%s: %w", conn.RemoteAddr(), err)
	}
	v := verdict{subject: conn.RemoteAddr().String(), profile: min(local.Profile, remote.Profile), err: err}
	if !errors.Is(err, handshake.ErrProtocolVersion) {
		v.peers = []peer{{"here", local.Fingerprint}, {"there", remote.Fingerprint}}
	}
	return v, nil
}

type dialCmd struct {
	Addr string `arg:"" help:"The server, as HOST:PORT."`
	helloFlags
}

func (dialCmd) Help() string {
	return "The stricter of the two ends' profiles applies.\n\nExample:\n\n\tfingerprint dial localhost:7777 --profile fixed"
}

func (c dialCmd) Run(ctx context.Context, streams command.Streams) error {
	local, err := c.hello()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", c.Addr)
	if err != nil {
		return err
	}
	v, err := judge(ctx, conn, local)
	if err != nil {
		return err
	}
	return v.print(streams.Out)
}
