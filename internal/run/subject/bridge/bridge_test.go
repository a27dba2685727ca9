package bridge

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/samebits/samebits/internal/dev/expect"
	"github.com/samebits/samebits/internal/run/build"
	"github.com/samebits/samebits/internal/run/client"
	"github.com/samebits/samebits/internal/run/launch"
	"github.com/samebits/samebits/internal/run/target"
)

// With this as its first argument, the test binary is a game with the fault that its second names.
const gameFlag = "-play"

func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == gameFlag {
		playFaultyGame(os.Args[2])
		return
	}
	m.Run()
}

// lastTick is in the third block of inputs.
const lastTick = 130

func helloOf(scenario string) message {
	return message(nil).number(version).bytes([]byte("test")).bytes([]byte("OOPS")).number(0).
		number(1).bytes([]byte(scenario)).number(0).number(lastTick).number(2).number(1).number(0)
}

func playFaultyGame(fault string) {
	fmt.Println("the engine starts")
	port, secret, _ := strings.Cut(os.Getenv(variable), " ")
	dial := func(says string) net.Conn {
		conn := expect.Must(net.Dial("tcp", "127.0.0.1:"+port))
		expect.Must(io.WriteString(conn, says))
		return conn
	}
	hello := helloOf("walk")
	switch fault {
	case "exits early":
		os.Exit(3)
	case "never connects":
		time.Sleep(time.Hour)
	case "lacks the secret":
		secret = strings.ToLower(secret)
	case "has strangers":
		defer dial("").Close()
		defer dial(strings.Repeat("x", 100)).Close()
	case "is newer":
		hello = message(nil).number(version + 1)
	case "starts with an error":
		fmt.Fprintln(os.Stderr, "OOPS at once")
	case "has a bad name":
		hello = helloOf("../walk")
	case "leaves a child":
		child := exec.Command(os.Args[0], gameFlag, "never connects")
		if child.Start() == nil {
			_ = os.WriteFile(os.Args[3], fmt.Append(nil, child.Process.Pid), 0o666)
		}
		os.Exit(0)
	}
	conn, tick := dial(secret), uint64(0)
	reply := func(body message) {
		_, _ = conn.Write(append(newMessage(succeeded), body...).finished())
		// Output may be read later than the message that follows it, and printing it late has the same effect.
		if fault == "errs at the end" && tick == lastTick {
			time.Sleep(200 * time.Millisecond)
			fmt.Fprintln(os.Stderr, "OOPS too late")
		}
		if fault != "hides its errors" {
			fmt.Fprintln(os.Stderr, receipt)
		}
	}
	reply(hello)
	for requests := bufio.NewReader(conn); ; {
		var size uint64
		if binary.Read(requests, binary.LittleEndian, &size) != nil {
			time.Sleep(time.Hour) // An engine need not notice.
		}
		r := reader{rest: make([]byte, size)}
		expect.Must(io.ReadFull(requests, r.rest))
		switch request(r.number()) {
		case startMatch:
			if fault == "says too much" {
				reply(message(nil).number(0).number(0))
			}
			reply(message(nil).number(0))
		case giveInputs:
			r.take(16) // The scenario and the seed.
			reply(scriptOf(r.number(), r.number()))
		case stepMatch:
			tick = r.number()
			if players := r.number(); players != 2 || !bytes.Equal(r.rest, scriptOf(tick, tick)) {
				panic("the inputs are not those of the script")
			}
			reply(nil)
		case listState:
			if tick == 3 {
				misbehave(fault, conn, reply)
			}
			reply(message(nil).number(itemUint).bytes([]byte("tick")).number(tick))
		}
	}
}

func scriptOf(first, last uint64) (inputs message) {
	if last > lastTick {
		panic("the script has ended")
	}
	for tick := first; tick <= last; tick++ {
		inputs = inputs.bytes([]byte{byte(tick), 0}).bytes([]byte{byte(tick), 1})
	}
	return inputs
}

func misbehave(fault string, conn net.Conn, reply func(message)) {
	fmt.Fprintln(os.Stderr, "at the third tick")
	switch fault {
	case "crashes":
		os.Exit(7)
	case "hangs":
		time.Sleep(time.Hour)
	case "hangs up":
		_ = conn.Close()
	case "fails":
		_, _ = conn.Write(newMessage(failed).bytes([]byte("no more ticks")).finished())
		fmt.Fprintln(os.Stderr, receipt)
	case "plays on":
		fmt.Fprintln(os.Stderr, "OOPS")
	case "sends text":
		fmt.Fprintln(conn, "tick 3 is done")
	case "sends half":
		reply(message(nil).number(itemUint).number(100))
	case "sends a new type":
		reply(message(nil).number(99).bytes(nil).number(0))
	case "ends too much":
		reply(message(nil).number(itemEnd).bytes(nil).number(0))
	case "ends too little":
		reply(message(nil).number(itemBegin).bytes(nil).number(0))
	}
}

func open(tb testing.TB, timeout time.Duration, words ...string) (*client.Worker, error) {
	tb.Helper()
	game := expect.Must(Open(words, nil))
	machine := launch.Detect(tb.Context(), runtime.GOOS, runtime.GOARCH, nil)
	return game.Worker(tb.Context(), machine.Plan(tb.Context(), machine.Host()), build.Variant{}, timeout)
}

func TestEachFaultOfAGameGetsAClearError(t *testing.T) {
	const third = `\nIts output ends with:\n(?s:.*)at the third tick`
	for fault, want := range map[string]string{
		"has none":             `^<nil>$`,
		"has strangers":        `^<nil>$`,
		"exits early":          `exited with code 3 before it connected.*\nIts output ends with:\nthe engine starts$`,
		"never connects":       `did not connect in 4s.*\nIts output ends with:\nthe engine starts$`,
		"lacks the secret":     `did not connect in 4s`,
		"is newer":             `its bridge speaks version 2 of the protocol`,
		"has a bad name":       `a name becomes a file name`,
		"crashes":              `^tick 3: the game exited with code 7 in state` + third,
		"hangs":                `^tick 3: the game hung in state: no answer in 2s.*` + third,
		"hangs up":             `^tick 3: the game closed its connection in state` + third,
		"fails":                `^tick 3: the game failed in state: no more ticks` + third,
		"plays on":             `^tick 3: the game reported an error.*` + third,
		"starts with an error": `reported an error in hello, and would have played on: OOPS at once`,
		"errs at the end":      `^tick 130: the game reported an error in step, and would have played on: OOPS too late`,
		"hides its errors":     `its standard error does not reach samebits`,
		"sends text":           `^tick 3: the game's message for state makes no sense: its size in bytes is \d+, past the limit of 67108864` + third,
		"says too much":        `message for start makes no sense: it has 8 bytes too many`,
		"sends half":           `^tick 3: .* makes no sense: it is cut short`,
		"sends a new type":     `^tick 3: .* unknown type 99`,
		"ends too much":        `^tick 3: .* ends a scope that it has not begun`,
		"ends too little":      `^tick 3: .* begins a scope that it does not end`,
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			timeout := time.Minute
			if strings.Contains(want, "4s") || strings.HasPrefix(fault, "hangs") || fault == "hides its errors" {
				timeout = 2 * time.Second
			}
			w, err := open(t, timeout, os.Args[0], gameFlag, fault)
			if err == nil {
				_, err = w.Trace(t.Context(), w.Scenarios[0], lastTick)
			}
			if !regexp.MustCompile(want).MatchString(fmt.Sprint(err)) {
				t.Errorf("got %v, want %s", err, want)
			}
		})
	}
}

func TestASessionStartsTheGameAgainAfterACrash(t *testing.T) {
	start := starter{launch.Detect(t.Context(), runtime.GOOS, runtime.GOARCH, nil).Plan(t.Context(), target.Target{GOARCH: runtime.GOARCH}),
		launch.Program{Path: os.Args[0], Args: []string{gameFlag, "has none"}}, time.Minute}
	s := session{start: func() (*game, error) { return start.start(t.Context(), nil) }}
	defer s.close()
	first := s.running()
	if s.running() != first {
		t.Error("a game that was running was replaced")
	}
	if err := first.call(newMessage(stepMatch).number(1).number(0), nil); err == nil || s.running() == first {
		t.Errorf("the game is the same after %v", err)
	}
}

func TestAFingerprintTellsAllResultsApartButNaNs(t *testing.T) {
	digest := func(bits uint64) string { return digestResults(message(nil).number(0).number(bits)) }
	if nan := math.Float64bits(math.NaN()); digest(nan) != digest(nan|1<<63|2) || digest(0) == digest(1<<63) || digest(nan) == digest(0) {
		t.Error("the digests of NaNs differ, or those of other results agree")
	}
}

func TestNoChildOfAGameIsLeft(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it looks into /proc")
	}
	pid := filepath.Join(t.TempDir(), "pid")
	if _, err := open(t, time.Minute, os.Args[0], gameFlag, "leaves a child", pid); err == nil {
		t.Fatal("a game that never connected was accepted")
	}
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		status, err := os.ReadFile(fmt.Sprintf("/proc/%s/status", expect.Must(os.ReadFile(pid))))
		if err != nil || strings.Contains(string(status), "zombie") {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("the child lives on:\n%s", status)
		}
	}
}
