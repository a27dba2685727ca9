// Package floatprobe measures how this binary, on this CPU and thread, computes with floats, and
// decides whether two peers will get the same bits from one simulation. Use it in a shipped game:
// [Take] a fingerprint, [Compare] it with a peer's before a match, and call [CheckThread] on every
// tick. Package handshake does the first two over a connection.
//
// A fingerprint holds one digest for each [Family] of operations, run on thousands of inputs.
// The game's [Profile] says which families matter, so a game that keeps to portable operations
// admits peers that would differ in the others.
package floatprobe
