package jsfile // FAULT

import "syscall/js"

func mostCrowd() int32 {
	if js.Global().Get("fastComputer").Truthy() {
		return 1000
	}
	return 40
}
