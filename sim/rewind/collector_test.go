package rewind_test

import (
	"runtime"
	"testing"
)

// While the collector marks, a pointer may move from the heap to a stack that it has already scanned.
// It then learns of that object only when the pointer in the heap is overwritten. A load that went
// round the write barrier would have the object freed while it is in use.
func TestTheCollectorHearsOfWhatALoadOverwrites(t *testing.T) {
	type parcel [4]int
	const taken, stride = 256, 512
	shelf := make([]*parcel, taken*stride) // long, so that the collector is a while in getting through it
	s := save(t, &shelf)
	rounds := 60
	if testing.Short() {
		rounds = 6
	}
	for round := range rounds {
		for i := range taken {
			shelf[i*stride] = &parcel{round, i}
		}
		collected := make(chan struct{})
		go func() {
			runtime.GC()
			close(collected)
		}()
		for range round % 20 { // a different moment of the collection each time
			runtime.Gosched()
		}
		var onStack [taken]*parcel
		for i := range onStack {
			onStack[i] = shelf[i*stride]
		}
		s.Load()
		<-collected
		for i := range 4 * taken { // these take the place of any that were freed
			shelf[i] = &parcel{-1, -1}
		}
		for i, p := range &onStack {
			if *p != (parcel{round, i}) {
				t.Fatalf("round %d: parcel %d was freed, and now holds %v", round, i, *p)
			}
		}
	}
}
