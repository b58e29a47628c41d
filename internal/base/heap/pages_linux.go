package heap

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

const hugeRegionMB = 96

// useHugePages has the next part of the heap come in pages of 2 MB, where the kernel gives those on request. Go has no
// setting for that, so it marks a large object, which is never touched, and frees it for later objects to fill.
func useHugePages() (undo func()) {
	start := uintptr(unsafe.Pointer(unsafe.SliceData(make([]byte, hugeRegionMB<<20))))
	page := uintptr(unix.Getpagesize())
	advise := func(advice uintptr) {
		// A kernel that refuses keeps to small pages, which are only slower.
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, start&^(page-1), hugeRegionMB<<20, advice)
	}
	advise(unix.MADV_HUGEPAGE)
	runtime.GC()
	return func() { advise(unix.MADV_NOHUGEPAGE) }
}
