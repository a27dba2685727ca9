package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
)

// An sshServer is OpenSSH's own on loopback, with its connections in the test's hands.
type sshServer struct {
	mutex       sync.Mutex
	connections []*net.TCPConn
	servers     sync.WaitGroup
}

type sshKey struct{}

// sshd starts the server, and puts on PATH an ssh that knows it as "box". There TMPDIR is $WORK/far.
func sshd(ts *testscript.TestScript, _ bool, _ []string) {
	client, err := exec.LookPath("ssh")
	ts.Check(err)
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	ts.Check(err)
	dir, far := filepath.Join(ts.Getenv("WORK"), ".ssh"), filepath.Join(ts.Getenv("WORK"), "far")
	write := func(name, format string, args ...any) {
		ts.Check(os.WriteFile(filepath.Join(dir, name), fmt.Appendf(nil, format, args...), 0o700))
	}
	for _, folder := range []string{dir, far} {
		ts.Check(os.MkdirAll(folder, 0o700))
	}
	if os.Geteuid() == 0 { // root's server wants this, which only its service makes
		ts.Check(os.MkdirAll("/run/sshd", 0o755))
	}
	ts.Check(ts.Exec("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", filepath.Join(dir, "key")))
	// A login script that prints is common, and must not reach a program's output.
	write("server", "HostKey %[1]s/key\nAuthorizedKeysFile %[1]s/key.pub\nStrictModes no\nUsePAM no\nSetEnv TMPDIR=%[2]s HOME=%[1]s\n"+
		"ForceCommand printf welcome; eval \"$SSH_ORIGINAL_COMMAND\"\n", dir, far)
	write("client", "Host *\nHostName 127.0.0.1\nPort %d\nIdentityFile %s/key\nUserKnownHostsFile /dev/null\nStrictHostKeyChecking no\nLogLevel ERROR\n"+
		"KexAlgorithms curve25519-sha256\n", listener.Addr().(*net.TCPAddr).Port, dir)
	write("ssh", "#!/bin/sh\nexec %s -F %s/client \"$@\"\n", client, dir)
	ts.Setenv("PATH", dir+string(filepath.ListSeparator)+ts.Getenv("PATH"))

	s := ts.Value(sshKey{}).(*sshServer)
	s.servers.Go(func() {
		for {
			connection, err := listener.AcceptTCP()
			if err != nil {
				return
			}
			s.serve(connection, filepath.Join(dir, "server"))
		}
	})
	ts.Defer(func() {
		_ = listener.Close()
		s.drop(0)
		s.servers.Wait()
	})
}

func (s *sshServer) serve(connection *net.TCPConn, config string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.connections = append(s.connections, connection)
	s.servers.Go(func() {
		defer connection.Close()
		if socket, err := connection.File(); err == nil {
			defer socket.Close()
			server := exec.Command("/usr/sbin/sshd", "-i", "-f", config)
			server.Stdin, server.Stdout = socket, socket
			_ = server.Run() // it ends with an error when the client leaves
		}
	})
}

// drop cuts the last so many connections, or all for 0.
func (s *sshServer) drop(last int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for i, connection := range s.connections {
		if last == 0 || i >= len(s.connections)-last {
			_, _ = connection.CloseRead(), connection.CloseWrite()
		}
	}
}

func drop(ts *testscript.TestScript, _ bool, args []string) {
	last, _ := strconv.Atoi(args[0]) // "all" gives 0
	ts.Value(sshKey{}).(*sshServer).drop(last)
}
