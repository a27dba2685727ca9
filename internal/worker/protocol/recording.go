package protocol

import (
	"encoding/json"
	"fmt"

	"github.com/zeebo/xxh3"
)

// Recording is a replay file whose inputs stand in for a scenario's script. It never changes, so a
// [Scenario] that points to one is as cheap to copy and to compare as any other.
type Recording struct {
	file   []byte
	digest xxh3.Uint128
}

// NewRecording keeps a replay file, which the caller must leave as it is.
func NewRecording(file []byte) *Recording { return &Recording{file, xxh3.Hash128(file)} }

// File returns the replay file, which the caller must leave as it is.
func (r *Recording) File() []byte { return r.file }

// GoString names a recording by its contents, briefly. Package memo makes its keys so, and a file may have megabytes.
func (r *Recording) GoString() string {
	if r == nil {
		return "nil"
	}
	return fmt.Sprintf("recording %x", r.digest.Bytes())
}

// MarshalJSON returns the file in base64.
func (r *Recording) MarshalJSON() ([]byte, error) { return json.Marshal(r.file) }

// UnmarshalJSON reads a file in base64.
func (r *Recording) UnmarshalJSON(text []byte) error {
	var file []byte
	err := json.Unmarshal(text, &file)
	*r = *NewRecording(file)
	return err
}
