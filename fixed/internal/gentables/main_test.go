package main

import (
	"bytes"
	"os"
	"testing"

	"github.com/samebits/samebits/internal/testmodule"
)

func TestCheckedInTablesAreCurrent(t *testing.T) {
	testmodule.NeedFull(t) // thousands of series in 256-bit floats
	want, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile("../../tables.go")
	if err != nil {
		t.Fatal(err)
	}
	// Git may check the file out with CRLF.
	if !bytes.Equal(bytes.ReplaceAll(got, []byte("\r\n"), []byte("\n")), want) {
		t.Error("tables.go is not what the generator writes: run go generate ./fixed")
	}
}
