// Package kinds is a registry.
package kinds

import "math"

type Kind struct{ Speed float64 }

var All []*Kind

var Elf = Register(&Kind{math.Sin(1)}) // flows

func Register(kind *Kind) *Kind {
	All = append(All, kind)
	return kind
}

var hero Kind

func Hero() *Kind { return &hero }
