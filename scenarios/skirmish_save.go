package scenarios

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/samebits/samebits/fixed"
	"github.com/samebits/samebits/sim/entity"
)

// Save and Load both copy, since one saved value may be loaded many times.
func (s *skirmish) Save() any      { return s.clone() }
func (s *skirmish) Load(saved any) { s.become(saved.(*skirmish).clone()) }

// become keeps the view: a rollback must not move the camera.
func (s *skirmish) become(other *skirmish) {
	other.view = s.view
	*s = *other
}

func (s *skirmish) clone() *skirmish {
	c := *s
	c.units, c.events = s.units.Clone(), slices.Clone(s.events)
	return &c
}

const saveVersion = 1

// saveHeader is followed by the units' ids, the units and the events, all little-endian.
type saveHeader struct {
	Version       uint8
	Seed          uint64
	Grid          grid
	Players       [maxPlayers]player
	LastID        entity.ID
	Units, Events uint16
}

// MarshalBinary is for a peer that rejoins. Between ticks no spawn or removal waits.
func (s *skirmish) MarshalBinary() (data []byte, err error) {
	units := s.units.Snapshot()
	header := saveHeader{saveVersion, s.seed, s.grid, s.players, units.Last, uint16(len(units.IDs)), uint16(len(s.events))}
	for _, part := range []any{header, units.IDs, units.Values, s.events} {
		if data, err = binary.Append(data, binary.LittleEndian, part); err != nil {
			return nil, err
		}
	}
	return data, nil
}

// UnmarshalBinary changes nothing if it fails.
func (s *skirmish) UnmarshalBinary(data []byte) error {
	if len(data) > 0 && data[0] != saveVersion {
		return fmt.Errorf("the saved skirmish is of version %d, and this build reads version %d", data[0], saveVersion)
	}
	whole := true
	read := func(part any) {
		n, err := binary.Decode(data, binary.LittleEndian, part)
		data, whole = data[n:], whole && err == nil
	}
	var header saveHeader
	read(&header)
	units := entity.Snapshot[unit]{IDs: make([]entity.ID, header.Units), Values: make([]unit, header.Units), Last: header.LastID}
	loaded := skirmish{seed: header.Seed, grid: header.Grid, players: header.Players, events: make([]event, header.Events)}
	read(units.IDs)
	read(units.Values)
	read(loaded.events)
	if !whole || len(data) > 0 {
		return errors.New("the saved skirmish is cut short, or has bytes after its end")
	}
	if err := loaded.units.Restore(units); err != nil {
		return err
	}
	if !loaded.isPlayable() {
		return errors.New("the saved skirmish is damaged: a player, unit or event is out of range")
	}
	s.become(&loaded)
	return nil
}

// isPlayable checks all that Step uses as an index or as a bound.
func (s *skirmish) isPlayable() bool {
	const edge = int32(gridSize * fixed.OneQ16)
	var armies [maxPlayers]int32
	for _, u := range s.units.All() {
		if u.Owner >= maxPlayers || u.Kind >= unitKinds || !within(int32(u.Position.X), edge) || !within(int32(u.Position.Y), edge) {
			return false
		}
		armies[u.Owner]++
	}
	for owner, p := range s.players {
		if p.Army != armies[owner] || p.Army > maxArmy || !s.grid.isOpen(p.Rally) {
			return false
		}
	}
	return !slices.ContainsFunc(s.events, func(e event) bool { return e.Owner >= maxPlayers || e.Weapon >= unitKinds })
}
