package lockstep

// slabSize is how many items a slab gets from the allocator at a time.
const slabSize = 4096

// A slab hands out slices that are never handed out again, for what a simulation may keep. Most calls allocate nothing.
type slab[T any] struct{ rest []T }

// take returns n zero items, and never nil.
func (s *slab[T]) take(n int) []T {
	if len(s.rest) <= n {
		s.rest = make([]T, n+slabSize)
	}
	taken := s.rest[:n:n]
	s.rest = s.rest[n:]
	return taken
}
