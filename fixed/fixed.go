// Package fixed provides fixed-point numbers whose results are the same on every platform.
package fixed

// Q16 is a Q16.16 number. Its value is the raw bits.
type Q16 int32

// Q32 is a Q32.32 number. Its value is the raw bits.
type Q32 int64
