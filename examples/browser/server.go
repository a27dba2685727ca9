//go:build !js

package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/coder/websocket"

	"github.com/samebits/samebits/lockstep"
)

func main() {
	listen := flag.String("listen", "127.0.0.1:8080", "the `address` at which to serve the page")
	dir := flag.String("dir", "matches", "the `folder` for both sides' replays and reports")
	flag.Parse()
	log.SetFlags(0)

	site, err := buildSite(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", *listen)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("open http://%v/\n", listener.Addr())
	s := server{site: site, dir: *dir, ended: func(e ending) {
		fmt.Printf("%s: %v\n  %s\n", e.side, e.standing, strings.TrimSpace(e.replay+" "+e.report))
	}}
	log.Fatal(http.Serve(listener, s.handler()))
}

// A site has the content of each file that the browser loads, by route.
type site map[string][]byte

// buildSite compiles the page from the current folder. The script that starts it must come from the same Go release.
func buildSite(ctx context.Context) (site, error) {
	temp, err := os.MkdirTemp("", "page")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(temp)
	wasm := filepath.Join(temp, "page.wasm")
	build := exec.CommandContext(ctx, "go", "build", "-o", wasm, ".")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building the page from the current folder, which must be examples/browser: %w\n%s", err, output)
	}
	goroot, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
	if err != nil {
		return nil, err
	}
	s := site{}
	for route, path := range map[string]string{
		"/{$}":          "index.html",
		"/page.wasm":    wasm,
		"/wasm_exec.js": filepath.Join(strings.TrimSpace(string(goroot)), "lib", "wasm", "wasm_exec.js"),
	} {
		if s[route], err = os.ReadFile(path); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// A server plays a match against each page that it serves.
type server struct {
	site  site
	dir   string
	ended func(ending) // called once for each side of a match
}

// An ending is one side's last standing, and the paths of its files.
type ending struct {
	side           string // native or page
	standing       standing
	replay, report string
}

func (s server) handler() http.Handler {
	mux := http.NewServeMux()
	for route, content := range s.site {
		mux.HandleFunc("GET "+route, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(content) })
	}
	mux.HandleFunc("GET /match", s.play)
	mux.HandleFunc("POST /upload", s.receive)
	return http.NewCrossOriginProtection().Handler(mux)
}

func (s server) play(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered with the reason
	}
	ctx := context.Background() // a request's context does not cover a connection that has been taken over
	conns := make([]net.Conn, 2)
	conns[pagePlayer] = websocket.NetConn(ctx, socket, websocket.MessageBinary)
	e := ending{side: "native"}
	peer, err := lockstep.Connect(ctx, config(nativePlayer), conns, s.dir)
	if err == nil {
		err = peer.Run(ctx)
		e.replay, e.report = peer.Files()
	}
	e.standing = standingOf(peer, err)
	s.ended(e)
}

func (s server) receive(w http.ResponseWriter, r *http.Request) {
	const maxUploadBytes = 16 << 20
	var u upload
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxUploadBytes)).Decode(&u); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	replay, replayErr := s.save("page-*.replay", u.Replay)
	report, reportErr := s.save("page-*.report.json", u.Report)
	if err := errors.Join(replayErr, reportErr); err != nil {
		log.Print(err)
		http.Error(w, "the files could not be saved", http.StatusInternalServerError)
	}
	s.ended(ending{"page", u.Standing, replay, report})
}

// save writes content, if there is any, to a new file whose name fits the pattern.
func (s server) save(pattern string, content []byte) (path string, err error) {
	if len(content) == 0 {
		return "", nil
	}
	file, err := os.CreateTemp(s.dir, pattern)
	if err != nil {
		return "", err
	}
	_, err = file.Write(content)
	return file.Name(), errors.Join(err, file.Close())
}
