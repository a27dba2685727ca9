//go:build samebits_search

package search

import "unsafe"

// Code that is compiled with -d=libfuzzer calls these names. A test binary has its own, hence the tag.
// The hooks are spelt out, which spares each comparison a second call.
//
//go:linkname hook1 runtime.libfuzzerTraceCmp1
//go:linkname hook2 runtime.libfuzzerTraceCmp2
//go:linkname hook4 runtime.libfuzzerTraceCmp4
//go:linkname hook8 runtime.libfuzzerTraceCmp8
//go:linkname constant1 runtime.libfuzzerTraceConstCmp1
//go:linkname constant2 runtime.libfuzzerTraceConstCmp2
//go:linkname constant4 runtime.libfuzzerTraceConstCmp4
//go:linkname constant8 runtime.libfuzzerTraceConstCmp8
//go:linkname texts runtime.libfuzzerHookStrCmp
//go:linkname foldedTexts runtime.libfuzzerHookEqualFold

//go:nosplit
func hook1(a, b uint8, site uint) {
	if d := int64(int8(a - b)); isNews(d, site) {
		noticed(uint64(a), uint64(b), d, uint16(site))
	}
}

//go:nosplit
func hook2(a, b uint16, site uint) {
	if d := int64(int16(a - b)); isNews(d, site) {
		noticed(uint64(a), uint64(b), d, uint16(site))
	}
}

//go:nosplit
func hook4(a, b uint32, site uint) {
	if d := int64(int32(a - b)); isNews(d, site) {
		noticed(uint64(a), uint64(b), d, uint16(site))
	}
}

//go:nosplit
func hook8(a, b uint64, site uint) {
	if d := int64(a - b); isNews(d, site) {
		noticed(a, b, d, uint16(site))
	}
}

//go:nosplit
func constant1(a, b uint8, site uint) {
	if d := int64(int8(a - b)); isNews(d, site) {
		noticed(uint64(a), uint64(b), d, uint16(site))
	}
}

//go:nosplit
func constant2(a, b uint16, site uint) {
	if d := int64(int16(a - b)); isNews(d, site) {
		noticed(uint64(a), uint64(b), d, uint16(site))
	}
}

//go:nosplit
func constant4(a, b uint32, site uint) {
	if d := int64(int32(a - b)); isNews(d, site) {
		noticed(uint64(a), uint64(b), d, uint16(site))
	}
}

//go:nosplit
func constant8(a, b uint64, site uint) {
	if d := int64(a - b); isNews(d, site) {
		noticed(a, b, d, uint16(site))
	}
}

func texts(string, string, uint)       {}
func foldedTexts(string, string, uint) {}

// The linker puts these at the two ends of the compiler's counters.
//
//go:linkname firstCounter runtime.__start___sancov_cntrs
//go:linkname pastCounters runtime.__stop___sancov_cntrs
var firstCounter, pastCounters [0]byte

// Counters returns the compiler's count for each branch of the instrumented code.
func Counters() []byte {
	first := unsafe.Pointer(&firstCounter)
	return unsafe.Slice((*byte)(first), uintptr(unsafe.Pointer(&pastCounters))-uintptr(first))
}
