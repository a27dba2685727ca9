package sim

import "sort"

// Value writes shared memory once for each way that leads to it. Units that point at a few tables
// multiply the work by a table's size, which is fine. Sharing within sharing multiplies it at every
// level: 60 nodes that each point twice at the next would never end. So a value is refused once it has
// taken more than tangleWords words and either
//   - more than anyGrowth times the words it would take if nothing were written twice, or
//   - more than nestedGrowth times as many, by sharing that is nested tangleDepth levels deep.
//
// All of these count words, so the verdict is the same on every target, with names or without.
const (
	tangleWords  = 1 << 18
	tangleDepth  = 6
	nestedGrowth = 256
	anyGrowth    = 4096

	// Only a value of this many words is remembered, which keeps the cost of remembering to a few
	// percent. A smaller one counts as part of whatever points at it.
	largeWords = 256
	// A value with fewer parts and no references is neither large nor in a cycle, and needs no visit.
	fewParts = 32
)

// A reference identifies what a pointer, slice, map or interface leads to. Everything that one call of
// Value can reach is alive when the call begins, so no two such things have had the same address.
type reference struct {
	address uintptr
	length  int    // of a slice
	typ     uint64 // the id of its shape
}

// A visit is a reference that is being written.
type visit struct {
	reference
	start    int // how many words were written before it
	inLarge  int // how many of its words belong to the large values that it refers to
	repeated int // how many of its words write a large value that it has written before
	depth    int // of the sharing that is nested in it
	below    int // the trail's previous visit in the same bucket, counted from 1
	endless  bool
}

// A trail is the references that were followed to get to the value that is being written.
type trail struct {
	visits []visit
	// buckets is a hash table of the visits by address: each holds its latest, counted from 1.
	// Visits end in the reverse order of their start, so removal is one store. A map costs ten times as much.
	buckets []int
	large   map[reference]int // the start of each large value's latest visit
}

func (t *trail) reset() {
	if len(t.visits) > 0 { // State has panicked
		t.visits = t.visits[:0]
		clear(t.buckets)
	}
	clear(t.large)
}

func (t *trail) bucket(address uintptr) *int {
	return &t.buckets[int(uint64(address)*0x9e37_79b9_7f4a_7c15>>33)&(len(t.buckets)-1)]
}

func (t *trail) last() *visit { return &t.visits[len(t.visits)-1] }

// push starts a visit, or returns false if the reference is already on the trail, and so in a cycle.
func (t *trail) push(ref reference, start int) bool {
	if len(t.visits) >= len(t.buckets) {
		t.buckets = make([]int, max(64, 4*len(t.buckets)))
		for i := range t.visits {
			bucket := t.bucket(t.visits[i].address)
			t.visits[i].below, *bucket = *bucket, i+1
		}
	}
	bucket := t.bucket(ref.address)
	for i := *bucket; i > 0; i = t.visits[i-1].below {
		if t.visits[i-1].reference == ref {
			return false
		}
	}
	t.visits = append(t.visits, visit{})
	v := t.last()
	v.reference, v.start, v.below, *bucket = ref, start, *bucket, len(t.visits)
	return true
}

// pop ends the last visit. The result is valid until the next push.
func (t *trail) pop() *visit {
	v := t.last()
	*t.bucket(v.address), t.visits = v.below, t.visits[:len(t.visits)-1]
	return v
}

// previous returns where a large value was last written in this call of Value.
func (t *trail) previous(ref reference) (start int, ok bool) {
	start, ok = t.large[ref]
	return start, ok && start >= t.visits[0].start
}

// addLarge accounts for a large value whose visit has ended, and reports whether the value that refers
// to it has now grown past the limits.
//
// A repeat is charged to the innermost visit that also holds the previous copy, and from there is
// handed outwards. So each visit counts exactly the repeats that lie wholly within it.
func (t *trail) addLarge(v *visit, end int) (tangled bool) {
	if before, ok := t.previous(v.reference); ok {
		both := &t.visits[sort.Search(len(t.visits), func(i int) bool { return t.visits[i].start > before })-1]
		both.repeated += end - v.start - v.inLarge
		both.depth = max(both.depth, v.depth+1)
	}
	if t.large == nil {
		t.large = map[reference]int{}
	}
	t.large[v.reference] = v.start

	outer := t.last()
	outer.inLarge += end - v.start
	outer.repeated += v.repeated
	outer.depth = max(outer.depth, v.depth)
	words := end - outer.start
	growth := words / max(words-outer.repeated, 1)
	return words > tangleWords && (growth > anyGrowth || growth > nestedGrowth && outer.depth >= tangleDepth)
}
