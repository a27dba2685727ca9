package sim

import (
	"cmp"
	"iter"
	"math/bits"
	"reflect"
	"slices"
)

// A region is the memory that one pointer, slice or map leads to: n values of one shape.
type region struct {
	address uintptr // only to compare with the others of its state
	elem    *shape
	n       int
	at      int // how many words were written before it
	isSlice bool
}

// mapIdentity stands for a map's memory, which two maps share wholly or not at all.
var mapIdentity = shapeOf(reflect.TypeFor[byte]())

// first is the address of the first value that is written. Fields that are left out may precede it.
func (r *region) first() uintptr { return r.address + r.elem.first }
func (r *region) end() uintptr   { return r.address + uintptr(r.n)*r.elem.size }

// parts measures a region alike on every target. A region has more of them than anything it holds.
func (r *region) parts() int {
	if r.isSlice {
		return r.n*r.elem.parts + 1
	}
	return r.n * r.elem.parts
}

// partAt numbers the value at an address within the region: 0 for its first, and any other by the
// parts before it. It returns false if the address is in a field that is left out.
func (r *region) partAt(address uintptr) (int, bool) {
	if address == r.first() {
		return 0, true // by far the most common
	}
	offset, s := address-r.address, r.elem
	part := int(offset/s.size) * s.parts
	for offset %= s.size; s.kind == reflect.Array || s.kind == reflect.Struct; {
		inner, ok := s.innerAt(offset)
		if !ok {
			return 0, false
		}
		part, offset, s = part+inner.partsBefore, offset-inner.offset, inner.shape
	}
	return part, true
}

// An overlap says that a region's first value is also a value of another region, its home.
type overlap struct {
	region, home int  // indexes of regions
	part         int  // which of the home's values it is
	whole        bool // the region ends within its home
}

// An overlapFinder holds memory that one search leaves to the next.
type overlapFinder struct {
	sorted, spare []regionStart
	open          []int
}

type regionStart struct {
	address uintptr
	region  int
}

// find yields an overlap for each region that begins in another.
//
// It goes through the regions by the address of their first value; among equals, the one with more
// parts comes first, and then the one written first. A region's home is the earliest that holds its
// first value. Addresses differ from run to run, but only regions of one allocation overlap, and
// there the order of addresses is the order of fields and elements. So the overlaps are the same in
// every run and on every target, though they are yielded in any order.
func (f *overlapFinder) find(regions []region) iter.Seq[overlap] {
	return func(yield func(overlap) bool) {
		f.sort(regions)
		f.open = f.open[:0] // the regions that may be homes, and have not ended
		for at, start := range f.sorted {
			if at == 0 || start.address != f.sorted[at-1].address {
				f.open = slices.DeleteFunc(f.open, func(i int) bool { return regions[i].end() <= start.address })
			}
			whole := false
			for _, home := range f.open {
				if part, ok := regions[home].partAt(start.address); ok {
					whole = regions[start.region].end() <= regions[home].end()
					if !yield(overlap{start.region, home, part, whole}) {
						return
					}
					break
				}
			}
			if !whole {
				f.open = append(f.open, start.region)
			}
		}
	}
}

func (f *overlapFinder) sort(regions []region) {
	f.sorted = f.sorted[:0]
	for i := range regions {
		f.sorted = append(f.sorted, regionStart{regions[i].first(), i})
	}
	f.sortByAddress()
	largestFirst := func(a, b regionStart) int {
		return cmp.Or(cmp.Compare(regions[b.region].parts(), regions[a.region].parts()), cmp.Compare(a.region, b.region))
	}
	for rest := f.sorted; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].address == rest[0].address {
			n++
		}
		if n > 1 {
			slices.SortFunc(rest[:n], largestFirst)
		}
		rest = rest[n:]
	}
}

// sortByAddress sorts a long list by radix, a byte at a time, over the bits in which addresses differ.
// Sorting it by comparison would take several times as long as hashing the state.
func (f *overlapFinder) sortByAddress() {
	if len(f.sorted) < 64 {
		slices.SortFunc(f.sorted, func(a, b regionStart) int { return cmp.Compare(a.address, b.address) })
		return
	}
	var differing uint64
	for _, start := range f.sorted {
		differing |= uint64(start.address ^ f.sorted[0].address)
	}
	f.spare = slices.Grow(f.spare[:0], len(f.sorted))[:len(f.sorted)]
	for differing != 0 {
		shift := bits.TrailingZeros64(differing)
		differing &^= 0xff << shift
		var next [256]int // first how many have each digit, then where the next of them goes
		for _, start := range f.sorted {
			next[byte(start.address>>shift)]++
		}
		total := 0
		for digit, count := range next {
			next[digit], total = total, total+count
		}
		for _, start := range f.sorted {
			digit := byte(start.address >> shift)
			f.spare[next[digit]] = start
			next[digit]++
		}
		f.sorted, f.spare = f.spare, f.sorted
	}
}
