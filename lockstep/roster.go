package lockstep

import (
	"fmt"
	"strings"
)

// How the peers agree on the tick at which a player is dropped.
//
// A peer that counts a player as gone takes nothing more from that player, for good. It tells the others,
// who do the same, and they pass each other those of the player's inputs that they lack. A peer drops the
// gone players once every remaining peer has said exactly what it would say itself: the same players are
// gone, and it holds their inputs up to the same ticks. No further input of theirs can then reach any of
// those peers, so whoever decides later, even after more failures, finds the same last ticks.
//
// That leaves two groups that each count the other as gone. To rule it out, those who remain must be more
// than half of the members, not counting players who said goodbye. A goodbye carries its sender's gone
// players, so a player who has sided with one group can't shrink the count for the other.
type roster struct {
	members set // those who have not been dropped
	gone    set // those who have been, or are about to be
	left    set // the gone players who said goodbye
}

func (r roster) canGoOnWith(remaining set) bool {
	return 2*remaining.size() > (r.members &^ r.left).size()
}

// peers returns the other players who are not gone.
func (s *Session) peers() set { return s.roster.members &^ s.roster.gone &^ only(s.config.Player) }

func (s *Session) giveUpOn(gone, left set) {
	for i := range (gone &^ s.roster.gone).all() {
		s.players[i].owed, s.progressAt = true, s.now
		s.announce()
	}
	s.roster.gone |= gone
	s.roster.left |= left & gone
	if !s.roster.canGoOnWith(s.roster.members &^ s.roster.gone) {
		s.endWithout(s.roster.members & s.roster.gone &^ s.roster.left)
	}
}

func (s *Session) dropIfAgreed() {
	r := &s.roster
	if s.ended || r.members&r.gone == 0 {
		return
	}
	for peer := range s.peers().all() {
		said := &s.players[peer].said
		if said.gone != r.gone {
			return
		}
		for i := range r.gone.all() {
			if said.inputsHeld[i] != s.players[i].inputsHeld {
				return
			}
		}
	}
	r.members &^= r.gone
	s.progressAt = s.now
}

// watchPeers gives up on silent peers, but only while it hears enough of the others. Otherwise one peer
// whose own line has failed would have everyone else dropped.
func (s *Session) watchPeers() {
	silent, heard := set(0), only(s.config.Player)
	for peer := range s.peers().all() {
		p := &s.players[peer]
		switch quiet := s.now - p.link.heardAt; {
		case p.lost || quiet >= s.config.Timeout:
			silent |= only(peer)
		case quiet < s.config.Timeout/2:
			heard |= only(peer)
		}
	}
	switch {
	case silent == 0:
	case s.ended:
		s.parted |= silent
	case s.roster.canGoOnWith(heard):
		s.giveUpOn(silent, 0)
		s.dropIfAgreed()
		s.compareHashes()
	default:
		s.endWithout(s.roster.members &^ s.roster.left &^ heard)
		s.parted |= silent
	}
}

func (s *Session) endWithout(missing set) {
	s.end(fmt.Errorf("%w at tick %d: contact with %v is lost, and going on takes more than half of the players%s",
		ErrTimeout, s.match.Tick(), missing, s.lastWords(missing)))
}

func (s *Session) lastWords(players set) string {
	var text strings.Builder
	for i := range players.all() {
		if err := s.players[i].lastWord; err != nil {
			fmt.Fprintf(&text, " (%v)", err)
		}
	}
	return text.String()
}

// Disconnect says that nothing more will come from a player, as when a connection has closed.
// The next Update treats the player as timed out. The cause is for error messages, and may be nil.
func (s *Session) Disconnect(player int, cause error) {
	if !s.isPeer(player) {
		return
	}
	s.players[player].lost = true
	if cause != nil {
		s.players[player].lastWord = fmt.Errorf("player %d: %w", player, cause)
	}
}

func (s *Session) isPeer(player int) bool {
	return 0 <= player && player < len(s.players) && player != s.config.Player
}
