//go:build !js

package jsfile

func mostCrowd() int32 { return 1000 }
