package launch

import (
	"debug/pe"

	"golang.org/x/sys/windows"
)

// windowsProcessor asks the system, whose variables and other calls all tell an emulated program what it expects.
func windowsProcessor() string {
	var own, native uint16
	_ = windows.IsWow64Process2(windows.CurrentProcess(), &own, &native) // a Windows that lacks it emulates nothing
	return map[uint16]string{pe.IMAGE_FILE_MACHINE_AMD64: "amd64", pe.IMAGE_FILE_MACHINE_ARM64: "arm64"}[native]
}
