package lockstep

import (
	"iter"
	"math/bits"
	"strconv"
	"strings"
)

// A set holds players, one for each bit.
type set uint8

func only(player int) set { return 1 << player }

func everyone(players int) set { return set(1<<players - 1) }

func (s set) has(player int) bool { return s&only(player) != 0 }

func (s set) size() int { return bits.OnesCount8(uint8(s)) }

func (s set) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := s; rest != 0; rest &= rest - 1 {
			if !yield(bits.TrailingZeros8(uint8(rest))) {
				return
			}
		}
	}
}

// String returns "player 1" or "players 1, 2 and 5".
func (s set) String() string {
	var names []string
	for player := range s.all() {
		names = append(names, strconv.Itoa(player))
	}
	switch last := len(names) - 1; last {
	case -1:
		return "no player"
	case 0:
		return "player " + names[0]
	default:
		return "players " + strings.Join(names[:last], ", ") + " and " + names[last]
	}
}
