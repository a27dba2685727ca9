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

	"github.com/samebits/samebits/internal/launch"
)

const (
	// A longer line counts as several, so that output without line breaks needs no more memory.
	longestLine = 64 << 10
	// A program that prints without end must not keep a check waiting for ever.
	mostOutput = 16 << 30
)

// lines reads a running program's output, a line at a time.
type lines struct {
	process launch.Process
	reader  *bufio.Reader
	ignore  []*regexp.Regexp
	onRead  func() // called whenever output arrives or ends; may be nil

	line  []byte // the last that next found, without its line break; next reuses the memory
	bytes int64
	err   error
}

func (o *output) start(ctx context.Context, s *session, program launch.Program) (*lines, error) {
	process, err := s.start(ctx, program)
	if err != nil {
		return nil, fmt.Errorf("can't start %s: %w", o.Name, err)
	}
	go func() {
		defer process.Stdin.Close()
		if o.Stdin != "" {
			_ = copyFile(process.Stdin, o.Stdin) // a program need not read all of it
		}
	}()
	l := &lines{process: process, ignore: o.Ignore}
	l.reader = bufio.NewReaderSize(l, longestLine)
	return l, nil
}

func (l *lines) Read(p []byte) (int, error) {
	if l.bytes > mostOutput {
		return 0, fmt.Errorf("the output is larger than the limit of %d GiB", mostOutput>>30)
	}
	n, err := l.process.Stdout.Read(p)
	if l.bytes += int64(n); l.onRead != nil {
		l.onRead()
	}
	return n, err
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

// end waits for a program whose lines have all been read.
func (l *lines) end() (launch.Exit, error) {
	if !errors.Is(l.err, io.EOF) {
		return launch.Exit{}, l.err
	}
	return l.process.Wait(), nil
}
