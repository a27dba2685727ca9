// Package kernel has a dot in its path, which the linker escapes.
package kernel

func Linked()

func Unused()
