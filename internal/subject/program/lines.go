package program

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"time"

	"github.com/samebits/samebits/internal/launch"
	"github.com/samebits/samebits/internal/trace"
	"github.com/samebits/samebits/internal/worker/client"
)

const (
	// A longer line counts as several, so that output without line breaks needs no more memory.
	longestLine = 64 << 10
	// A run has the machine to itself until it has ended or printed this much, which is held for it.
	mostHeld = 8 << 20
	// A program that prints without end must not keep a check waiting for ever.
	mostOutput = 16 << 30
)

// A runner starts a subject's processes, one at a time. They share a folder, and two at once would
// disturb each other over a file or a port, which would look like a fault of chance.
type runner struct {
	stdin  string // a file, or ""
	ignore []*regexp.Regexp
	turn   chan struct{}
}

func newRunner(stdin string, ignore []*regexp.Regexp) runner {
	return runner{stdin, ignore, make(chan struct{}, 1)}
}

// lines reads a run's output, a line at a time.
type lines struct {
	stream *stream
	reader *bufio.Reader
	ignore []*regexp.Regexp

	line []byte // the last that next found, without its line break; next reuses the memory
	err  error
}

// start waits for a turn, and for the run to end or to print more than is held. The timeout is the
// longest that it may go without output, natively.
func (r runner) start(s *session, program launch.Program, timeout time.Duration) (*lines, error) {
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-s.ctx.Done():
		return nil, s.ctx.Err()
	}
	out := &stream{patience: s.plan.Allow(timeout)}
	if s.plan.Runner != launch.Native {
		out.allowance = client.StartAllowance
	}
	var (
		ctx context.Context
		err error
	)
	ctx, out.stop = context.WithCancel(s.ctx)
	if out.Process, err = s.start(ctx, program); err != nil {
		out.stop()
		return nil, fmt.Errorf("can't start %s: %w", program.Path, err)
	}
	go func() {
		defer out.Stdin.Close()
		if r.stdin != "" {
			_ = copyFile(out.Stdin, r.stdin) // a program need not read all of it
		}
	}()
	var held bytes.Buffer
	_, _ = io.CopyN(&held, out, mostHeld) // the stream gives its error again
	return &lines{stream: out, reader: bufio.NewReaderSize(io.MultiReader(&held, out), longestLine), ignore: r.ignore}, nil
}

// next moves to the next line that counts, and returns false at the end. A line is the same with
// CRLF as with LF, since one program prints either, by its system.
func (l *lines) next() bool {
	for l.err == nil {
		line, err := l.reader.ReadSlice('\n')
		if !errors.Is(err, bufio.ErrBufferFull) {
			l.err = err
		}
		if l.line = line; err == nil {
			l.line = bytes.TrimSuffix(line[:len(line)-1], []byte("\r"))
		}
		if len(line) > 0 && !slices.ContainsFunc(l.ignore, func(pattern *regexp.Regexp) bool { return pattern.Match(l.line) }) {
			return true
		}
	}
	return false
}

// end says how a run ended whose lines have all been read.
func (l *lines) end() (launch.Exit, error) {
	if !errors.Is(l.err, io.EOF) {
		return launch.Exit{}, l.err
	}
	exit := l.stream.Wait()
	return exit, exit.Lost
}

// A stream is a process's output, which ends when the process does. It kills one that falls silent.
type stream struct {
	launch.Process
	stop      context.CancelFunc
	patience  time.Duration
	allowance time.Duration // for the first read

	bytes   int64
	silence time.Duration // the longest so far
	err     error
}

func (s *stream) Read(p []byte) (n int, err error) {
	if s.err != nil {
		return 0, s.err
	}
	began, watchdog := time.Now(), time.AfterFunc(s.patience+s.allowance, s.stop)
	if n, s.err = s.Stdout.Read(p); s.err != nil {
		s.Wait()
	}
	s.bytes, s.silence, s.allowance = s.bytes+int64(n), max(s.silence, time.Since(began)), 0
	if !watchdog.Stop() {
		s.err = &trace.Crash{Kind: trace.Hung, What: fmt.Sprintf("it hung: no output for %v (--timeout allows more). A child that it leaves running also keeps its output open", s.patience)}
	} else if s.bytes > mostOutput {
		s.err = fmt.Errorf("the output is larger than the limit of %d GiB: does the program ever end?", mostOutput>>30)
	}
	return n, s.err
}
