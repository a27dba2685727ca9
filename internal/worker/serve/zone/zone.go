// Package zone makes a worker obey the time zones that checks ask for in TZ. Go ignores that variable
// on Windows and in wasm, and elsewhere it needs a zone database.
//
// It acts as it is initialised, since package variables may read the zone. Go initialises packages in
// the order of their paths, as far as their imports allow, and this one imports so little that it comes
// before any that imports os, fmt or sim. Only a worker may import it.
package zone

import (
	"syscall"
	"time"
)

func init() {
	name, _ := syscall.Getenv("TZ")
	// A game that has chosen UTC for itself has no local time.
	if offset, ok := offsetOf(name); ok && time.Local != time.UTC {
		// The zone changes in place, for those who hold the pointer already. Using it first keeps Go from loading the system's over it.
		_ = time.Local.String()
		*time.Local = *time.FixedZone(name, offset)
	}
}

// offsetOf knows the zones of package result, which is too heavy to import.
func offsetOf(name string) (seconds int, ok bool) {
	switch name {
	case "UTC":
		return 0, true
	case "Asia/Tokyo":
		return 9 * 3600, true
	case "MART+9:30":
		return -9*3600 - 1800, true
	}
	return 0, false
}
