// Package wholefile writes a file whole or not at all.
package wholefile

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Write replaces or creates a file, and the folders above it.
func Write(path string, data []byte) error {
	// Given a bare name, atomic would start in the system's temporary folder, on another device.
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	existing, _ := os.Lstat(path) // nil if there is none
	if existing != nil && !existing.Mode().IsRegular() {
		// Renaming would replace the link or the device, such as /dev/stdout.
		return os.WriteFile(path, data, 0o666)
	}
	if err := atomic.WriteFile(path, bytes.NewReader(data)); err != nil || existing != nil {
		return err
	}
	return os.Chmod(path, 0o644) // it was made as a private temporary file
}
