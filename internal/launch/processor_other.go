//go:build !windows

package launch

func windowsProcessor() string { return "" }
