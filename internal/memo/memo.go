// Package memo computes each of a set of values once.
package memo

import (
	"fmt"
	"sync"
)

// Table serves any number of goroutines. The zero Table is empty.
type Table[V any] struct{ values sync.Map }

// Get returns what compute gave, or failed with, on the first call with a key of the same contents.
func (t *Table[V]) Get(compute func() (V, error), key ...any) (V, error) {
	once, _ := t.values.LoadOrStore(fmt.Sprintf("%#v", key), sync.OnceValues(compute))
	return once.(func() (V, error))()
}
