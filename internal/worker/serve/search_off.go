//go:build !samebits_search

package serve

import (
	"errors"

	"github.com/samebits/samebits/internal/worker/protocol"
)

func (*server) search(protocol.Search) (protocol.Reply, error) {
	return protocol.Reply{}, refusal{errors.New("this worker was not built to search")}
}
