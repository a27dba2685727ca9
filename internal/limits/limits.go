// Package limits holds the bounds that several formats and packages must agree on.
package limits

// Ticks is the length of the longest match.
const Ticks = 10_000_000
