package replay

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sort"

	"github.com/samebits/samebits/sim"
)

// Scenario returns a scenario with a new name that plays a recorded match on the simulation of base,
// the scenario that it was recorded from. Embed a replay from the field and add the result to your
// Scenarios, and the match gets a golden like any other.
//
// The stored hashes are left out, since they may be those of the bug. A recording that is cut off gives
// the ticks that it has.
func Scenario(name string, base sim.Scenario, recording []byte) (sim.Scenario, error) {
	reader, err := NewReader(bytes.NewReader(recording))
	if err != nil {
		return sim.Scenario{}, err
	}
	s, err := reader.header.apply(base)
	if err != nil {
		return sim.Scenario{}, err
	}
	// Runs are kept as they are: a small file can unfold into gigabytes of inputs.
	var blocks []block
	for err = reader.nextBlock(); err == nil; err = reader.nextBlock() {
		blocks = append(blocks, reader.block)
	}
	if !errors.Is(err, io.EOF) && !errors.Is(err, ErrCut) {
		return sim.Scenario{}, err
	}
	s.Name, s.Ticks = name, reader.block.last
	s.Input = func(_ uint64, tick, player int) sim.Input {
		i := sort.Search(len(blocks), func(i int) bool { return blocks[i].last >= tick })
		if tick < 1 || i == len(blocks) || player >= len(blocks[i].runs) {
			return nil
		}
		runs := blocks[i].runs[player]
		r := runs[sort.Search(len(runs), func(j int) bool { return runs[j].last >= tick })]
		return slices.Clone(r.input(tick - (r.last - r.count + 1)))
	}
	return s, s.Validate()
}
