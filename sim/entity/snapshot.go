package entity

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Snapshot is a table as plain data, for encoding/gob, encoding/json or an encoding of your own.
type Snapshot[T any] struct {
	IDs     []ID // ascending
	Values  []T  // one for each of IDs
	Last    ID   // the highest id committed so far
	Spawned []T  // empty after a Commit
	Removed []ID // ascending; empty after a Commit
}

// Clone returns a copy of the table, as a sim.Rewinder needs in both Save and Load. Entities are
// copied by assignment: if they hold slices, maps or pointers, copy those too.
func (t *Table[T]) Clone() Table[T] {
	return Table[T]{slices.Clone(t.ids), slices.Clone(t.values), t.last, slices.Clone(t.spawned), slices.Clone(t.removed)}
}

// Snapshot returns a copy of all that the table holds, made as by [Table.Clone].
func (t *Table[T]) Snapshot() Snapshot[T] {
	c := t.Clone()
	return Snapshot[T]{c.ids, c.values, c.last, c.spawned, c.removed}
}

// Restore makes the table a copy of a snapshot. It refuses one that no table could have given,
// and then changes nothing.
func (t *Table[T]) Restore(s Snapshot[T]) error {
	restored := Table[T]{s.IDs, s.Values, s.Last, s.Spawned, s.Removed}
	if err := restored.validate(); err != nil {
		return fmt.Errorf("entity: the snapshot is damaged: %w", err)
	}
	*t = restored.Clone()
	return nil
}

func (t *Table[T]) validate() error {
	switch {
	case len(t.ids) != len(t.values):
		return fmt.Errorf("it has %d ids for %d values", len(t.ids), len(t.values))
	case uint64(t.last)+uint64(len(t.spawned)) > math.MaxUint32:
		return errors.New("it spawns more entities than there are ids")
	case !ascendWithin(t.ids, t.last):
		return fmt.Errorf("its ids do not ascend from 1 to at most %d", t.last)
	case !ascendWithin(t.removed, t.newest()) || slices.ContainsFunc(t.removed, func(id ID) bool { return !t.exists(id) }):
		return errors.New("its removals are out of order or name no entity")
	}
	return nil
}

func ascendWithin(ids []ID, highest ID) bool {
	var previous ID
	for _, id := range ids {
		if id <= previous {
			return false
		}
		previous = id
	}
	return previous <= highest
}
