package search

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/sim"
)

// A mutant is a copy of an entry's match that is being changed. Every input in it has the size of one that was there before.
type mutant struct {
	*Engine
	protocol.Match
	focus int // the tick around which it changes
}

// choose favours the entries that came last, above all those with a new branch, and the ticks at which they gained.
func (e *Engine) choose() mutant {
	parent := e.pool[e.dice.IntN(len(e.pool))]
	if way := e.dice.IntN(3); way < 2 {
		for _, entry := range slices.Backward(e.pool) {
			if (way == 0 || slices.ContainsFunc(entry.Gains, isBranch)) && e.dice.IntN(3) == 0 {
				parent = entry
				break
			}
		}
	}
	m := mutant{Engine: e, Match: parent.Match, focus: 1 + e.dice.IntN(parent.Ticks())}
	if gains := parent.Gains; len(gains) > 0 && e.dice.IntN(4) > 0 {
		if branches := slices.DeleteFunc(slices.Clone(gains), func(g protocol.Gain) bool { return !isBranch(g) }); len(branches) > 0 && e.dice.IntN(2) == 0 {
			gains = branches
		}
		m.focus = gains[e.dice.IntN(len(gains))].Tick + []int{-1, 0, 0, 1, 1, 1, 2}[e.dice.IntN(7)]
	}
	longest := max(parent.Ticks(), e.script.Ticks())
	m.focus = min(max(m.focus, 1), longest)
	// Most effects show soon, and a short match leaves time for more.
	m.Inputs = slices.Clone(m.Inputs)
	m.resize(min(m.focus+[]int{2, 8, 32, 32, 256, longest}[e.dice.IntN(6)], longest))
	return m
}

func isBranch(g protocol.Gain) bool { return g.Kind == protocol.Branch }

// resize goes on with the script.
func (m *mutant) resize(ticks int) {
	for tick := m.Ticks(); tick < ticks; tick++ {
		at := tick % m.script.Ticks()
		m.Inputs = append(m.Inputs, m.script.Between(at, at+1)...)
	}
	m.Inputs = m.Between(0, ticks)
}

// set puts in an input that no other match has, as the scenario makes it legal.
func (m *mutant) set(at int, raw sim.Input) {
	if legal := m.scenario.LegalInput; legal != nil && raw != nil {
		raw = slices.Clone(legal(at%m.Players, raw))
	}
	m.Inputs[at] = raw
}

// like returns an input of the same player, from any tick of the script.
func (m *mutant) like(at int) sim.Input {
	return m.script.Inputs[m.dice.IntN(m.script.Ticks())*m.Players+at%m.Players]
}

func (m *mutant) noise(like sim.Input) sim.Input {
	input := slices.Clone(like)
	for i := range input {
		input[i] = byte(m.dice.Uint32())
	}
	return input
}

// span returns a length of at least 1. Each doubling is as likely as the next.
func (m *mutant) span(most int) int {
	return min(most, 1+m.dice.IntN(1<<m.dice.IntN(bits.Len(uint(most))+1)))
}

func (m mutant) mutated() protocol.Match {
	for changes := 1 + m.dice.IntN(2)*m.dice.IntN(4); changes > 0; changes-- {
		tick, ticks := m.focus, m.Ticks()
		run := m.span(ticks - tick + 1)
		switch way := m.dice.IntN(32); {
		case way < 12:
			m.edit(tick, 1, m.smallChange())
		case way < 20: // a key is held, or a stick
			m.edit(tick, run, m.smallChange())
		case way < 23:
			held := m.Between(tick-1, tick)
			m.editAt(tick+1, run-1, func(at int) { m.Inputs[at] = held[at%m.Players] })
		case way < 25:
			m.editAt(tick, min(run, m.span(run)), func(at int) { m.set(at, m.noise(m.like(at))) })
		case way < 27:
			donor := m.pool[m.dice.IntN(len(m.pool))]
			from := m.dice.IntN(donor.Ticks())
			part := donor.Between(from, min(from+run, donor.Ticks()))
			m.editAt(tick, len(part)/m.Players, func(at int) { m.Inputs[at] = part[at-(tick-1)*m.Players] })
		case way < 30: // what has just been done is done again and again
			done := slices.Clone(m.Between(tick-m.span(min(tick, 32)), tick))
			m.editAt(tick+1, run-1, func(at int) { m.Inputs[at] = done[(at-tick*m.Players)%len(done)] })
		case way < 31: // what follows comes sooner
			from := m.dice.IntN(tick)
			gone := min(m.span(tick-from), tick-from)
			m.Inputs = slices.Delete(m.Inputs, from*m.Players, (from+gone)*m.Players)
			m.resize(ticks)
		default:
			m.Seed = m.dice.Uint64() >> m.dice.IntN(64)
		}
		m.focus = min(tick+m.dice.IntN(3), ticks)
	}
	return m.Match
}

// editAt calls change with the place of each input in some ticks, of one player or sometimes of all.
func (m *mutant) editAt(first, ticks int, change func(at int)) {
	player, all := m.dice.IntN(m.Players), m.dice.IntN(4) == 0
	for at := (first - 1) * m.Players; at < (first-1+ticks)*m.Players; at++ {
		if all || at%m.Players == player {
			change(at)
		}
	}
}

// edit changes copies. An input with no bytes to change gives way to another of that player's.
func (m *mutant) edit(first, ticks int, change func(sim.Input)) {
	m.editAt(first, ticks, func(at int) {
		input := m.Inputs[at]
		for tries := 0; tries < 8 && (len(input) == 0 || tries == 0 && ticks == 1 && m.dice.IntN(8) == 0); tries++ {
			input = m.like(at)
		}
		if input = slices.Clone(input); len(input) > 0 {
			change(input)
		}
		m.set(at, input)
	})
}

// smallChange returns one that does the same to each input that it is given.
func (m *mutant) smallChange() func(sim.Input) {
	place, way, value := m.dice.IntN(720720), m.dice.IntN(8), byte(m.dice.Uint32()) // which many sizes divide
	return func(input sim.Input) {
		switch b, bit := &input[place%len(input)], byte(1)<<(value%8); way {
		case 0:
			*b ^= bit
		case 1:
			*b |= bit
		case 2:
			*b &^= bit
		case 3:
			*b += value%17 - 8
		case 4:
			*b = []byte{0, 1, 0x7f, 0x80, 0x81, 0xff}[value%6]
		default:
			*b = value
		}
	}
}

// answers returns matches in which an input of the focus that held one operand of a comparison holds the other.
func (m mutant) answers(heard []operands) (matches []protocol.Match) {
	const mostMatches, mostTried = 6, 256
	m.dice.Shuffle(len(heard), func(i, j int) { heard[i], heard[j] = heard[j], heard[i] })
	if m.dice.IntN(4) > 0 && slices.ContainsFunc(heard, func(o operands) bool { return o.neverMet }) {
		heard = slices.DeleteFunc(heard, func(o operands) bool { return !o.neverMet })
	}
	original := m.Inputs
	for _, o := range heard[:min(len(heard), mostTried)] {
		beside := uint64([]int{0, 0, 0, 0, 1, -1}[m.dice.IntN(6)]) // for < and >
		first, before := m.dice.IntN(m.Players), len(matches)
		for i := range m.Players {
			at := (m.focus-1)*m.Players + (first+i)%m.Players
			for _, pair := range [][2]uint64{{o.a, o.b + beside}, {o.b, o.a + beside}} {
				if input, ok := m.replaced(original[at], pair[0], pair[1]); ok && len(matches) < mostMatches {
					m.Inputs = slices.Clone(original)
					m.set(at, input)
					matches = append(matches, m.Match)
				}
			}
		}
		// An operand that is in no input may be the sum of one and something else, or their exclusive or.
		if at := (m.focus-1)*m.Players + first; len(matches) == before && before < mostMatches && len(original[at]) > 0 && (o.a^o.b)>>8 == 0 {
			input, place := slices.Clone(original[at]), m.dice.IntN(len(original[at]))
			input[place] = []byte{input[place] ^ byte(o.a^o.b), input[place] + byte(o.b-o.a), input[place] + byte(o.a-o.b)}[m.dice.IntN(3)]
			m.Inputs = slices.Clone(original)
			m.set(at, input)
			matches = append(matches, m.Match)
		}
	}
	return matches
}

// replaced looks for a number in the fewest bytes that hold both, in either byte order.
func (m mutant) replaced(input sim.Input, old, replacement uint64) (sim.Input, bool) {
	fits := func(n uint64, size int) bool {
		signed := int64(n)
		if n>>32 == 0 { // the hook has dropped an int32's sign
			signed = int64(int32(n))
		}
		return n>>(8*size) == 0 || signed>>(8*size-1) == -1
	}
	size := 1
	for size < 8 && !(fits(old, size) && fits(replacement, size)) { //nolint:staticcheck // it reads better so
		size++
	}
	from, to := binary.LittleEndian.AppendUint64(nil, old)[:size], binary.LittleEndian.AppendUint64(nil, replacement)[:size]
	for range 2 {
		start := m.dice.IntN(len(input) + 1)
		for i := range input {
			if at := (start + i) % len(input); bytes.HasPrefix(input[at:], from) {
				return slices.Concat(input[:at], to, input[at+size:]), true
			}
		}
		slices.Reverse(from)
		slices.Reverse(to)
	}
	return nil, false
}
