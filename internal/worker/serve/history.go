package serve

import "github.com/samebits/samebits/sim"

// A history holds the states of one block of ticks, so that a run can give its values at a tick that
// it has left. Playing to that tick again would not do: a fault of chance does not happen twice.
type history struct {
	keeping bool
	first   int // the tick of states[0]
	states  []sim.State
	bytes   int
}

const (
	// A block ends with the state that passes this, so it holds at least one.
	historyBytes = 8 << 20
	// What a kept state costs: for each word, the word, its name and its type.
	bytesPerWord, bytesPerState = 32, 512
)

// begin forgets the last block.
func (h *history) begin(keep bool, firstTick int) {
	clear(h.states)
	*h = history{keeping: keep, first: firstTick, states: h.states[:0]}
}

func (h *history) add(state sim.State, words int) {
	if h.keeping {
		h.states, h.bytes = append(h.states, state), h.bytes+bytesPerState+words*bytesPerWord
	}
}

func (h *history) full() bool { return h.bytes >= historyBytes }

func (h *history) at(tick int) (sim.State, bool) {
	if tick < h.first || tick >= h.first+len(h.states) {
		return sim.State{}, false
	}
	return h.states[tick-h.first], true
}
