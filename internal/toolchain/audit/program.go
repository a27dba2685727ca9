package audit

import (
	"bytes"
	"debug/buildinfo"
	"debug/elf"
	"debug/gosym"
	"debug/macho"
	"debug/pe"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"os"
)

// ErrFormat is returned for a file that is no executable or shared library at all.
var ErrFormat = errors.New("not an ELF, Mach-O, PE or wasm binary")

const maxBinaryBytes = 2 << 30

// A program is the Go code in a binary. One for wasm has neither arch nor text.
type program struct {
	info  *buildinfo.BuildInfo
	arch  architecture
	table *gosym.Table // its addresses are offsets into text
	text  []byte
}

func readBinary(path string) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: %w", path, ErrFormat)
	case info.Size() > maxBinaryBytes:
		return nil, fmt.Errorf("%s is larger than the limit of 2 GiB", path)
	}
	return os.ReadFile(path)
}

// images splits a universal Mach-O file. Any other file is one image.
func images(file []byte) [][]byte {
	universal, err := macho.NewFatFile(bytes.NewReader(file))
	if err != nil {
		return [][]byte{file}
	}
	var images [][]byte
	for _, arch := range universal.Arches {
		images = append(images, window(file, uint64(arch.Offset), uint64(arch.Size)))
	}
	return images
}

// window returns as much of a range as data holds.
func window(data []byte, offset, size uint64) []byte {
	data = data[min(offset, uint64(len(data))):]
	return data[:min(size, uint64(len(data)))]
}

func load(image []byte) (*program, error) {
	text, err := textSection(image)
	if err != nil {
		return nil, err
	}
	info, err := buildinfo.Read(bytes.NewReader(image))
	if err != nil {
		return nil, err
	}
	p := &program{info: info}
	switch goarch := p.setting("GOARCH"); goarch {
	case "amd64":
		p.arch = amd64{}
	case "arm64":
		p.arch = arm64{}
	case "":
		return nil, fmt.Errorf("built by %s without a record of its settings: audit needs Go 1.18 or later", info.GoVersion)
	default:
		return nil, fmt.Errorf("built for %s: audit reads amd64, arm64 and wasm", goarch)
	}

	// A stripped binary has no symbol for the table of functions, nor for where Go's code starts
	// among that of C. So both are searched for, and must bear each other out.
	for table := range functionTables(image) {
		if start, ok := findGoText(p.arch, text, table); ok {
			p.table, p.text = table, text[start:]
			if last := table.Funcs[len(table.Funcs)-1]; last.End > uint64(len(p.text)) {
				return nil, errors.New("part of its code lies outside the text section")
			}
			return p, nil
		}
	}
	return nil, fmt.Errorf("cannot find the functions in this binary from %s: it is damaged, packed or of a newer layout", info.GoVersion)
}

func textSection(image []byte) ([]byte, error) {
	reader := bytes.NewReader(image)
	if file, err := elf.NewFile(reader); err == nil {
		if s := file.Section(".text"); s != nil {
			return window(image, s.Offset, s.FileSize), nil
		}
	} else if file, err := macho.NewFile(reader); err == nil {
		if s := file.Section("__text"); s != nil {
			return window(image, uint64(s.Offset), s.Size), nil
		}
	} else if file, err := pe.NewFile(reader); err == nil && bytes.HasPrefix(image, []byte("MZ")) {
		if s := file.Section(".text"); s != nil {
			return window(image, uint64(s.Offset), uint64(s.Size)), nil
		}
	} else {
		return nil, ErrFormat
	}
	return nil, errors.New("it has no text section: is it packed?")
}

// functionTables yields whatever in an image parses as the runtime's table of functions and lines.
func functionTables(image []byte) iter.Seq[*gosym.Table] {
	// The header is a version (0xfffffff0 since Go 1.18, 0xfffffff1 since 1.20), two zeros, the sizes
	// of an instruction and a pointer, and the counts of functions and files.
	const headerBytes = 24
	return func(yield func(*gosym.Table) bool) {
		for from := 1; ; {
			i := bytes.Index(image[min(from, len(image)):], []byte{0xff, 0xff, 0xff, 0, 0})
			if i < 0 {
				return
			}
			data := image[from+i-1:]
			from += i + 1
			if len(data) < headerBytes || data[0]&^1 != 0xf0 || data[7] != 8 {
				continue
			}
			if functions := binary.LittleEndian.Uint64(data[8:]); functions == 0 || functions > uint64(len(data)/8) {
				continue
			}
			table, err := gosym.NewTable(nil, gosym.NewLineTable(data, 0))
			if err == nil && len(table.Funcs) > 0 && !yield(table) {
				return
			}
		}
	}
}

func (p *program) code(function gosym.Func) []byte {
	return window(p.text, function.Entry, function.End-function.Entry)
}

func (p *program) setting(key string) string {
	for _, s := range p.info.Settings {
		if s.Key == key {
			return s.Value
		}
	}
	return ""
}
