package lockstep

import "github.com/samebits/samebits/sim"

// announce has the next Update send to every peer.
func (s *Session) announce() {
	for peer := range s.peers().all() {
		s.players[peer].owed = true
	}
}

func (s *Session) sendPackets() {
	goodbye := s.readyToGo()
	if goodbye && (s.done || !s.out.goodbye) {
		s.announce()
	}
	for to := range s.players {
		peer := &s.players[to]
		idle := s.peers().has(to) && s.now-peer.link.sentAt >= s.config.resendAfter()
		if peer.lost || !peer.owed && !idle {
			continue
		}
		p := s.compose(to, goodbye)
		s.buffer, peer.owed = p.encode(s.buffer[:0], len(s.players)), false
		s.log.add(Event{Time: s.now, Tick: s.match.Tick(), Player: to, Sent: true, Seq: p.seq, Type: s.typeOf(p), Size: len(s.buffer)})
		s.send(to, s.buffer)
	}
}

// readyToGo holds the goodbye back until every peer has the last inputs and hashes. The first peer to hear
// it tells the rest, who from then on would not take them, and could miss a desync.
func (s *Session) readyToGo() bool {
	if !s.ended || s.done || s.now-s.partingAt >= s.config.linger()/2 {
		return s.ended
	}
	for peer := range (s.peers() &^ s.parted).all() {
		if said := &s.players[peer].said; said.inputsHeld[s.config.Player] < s.me.inputsHeld || said.hashesHeld < s.me.hashesHeld {
			return false
		}
	}
	return true
}

func (s *Session) compose(to int, goodbye bool) *packet {
	peer, p := &s.players[to], &s.out
	*p = packet{
		goodbye: goodbye, finished: s.agreedTick() == s.config.Scenario.Ticks, gone: s.roster.gone, left: s.roster.left,
		hashesHeld: peer.hashesHeld, firstHash: peer.said.hashesHeld,
		hashes: p.hashes[:0], runs: p.runs[:0], inputs: p.inputs[:0],
	}
	peer.link.stamp(p, s.now)
	for i := range s.players {
		p.inputsHeld[i] = s.players[i].inputsHeld
	}
	if s.roster.gone.has(to) {
		return p
	}
	for n := p.firstHash; n < s.me.hashesHeld && len(p.hashes) < maxHashesSent; n++ {
		p.hashes = append(p.hashes, s.hashes[n%window])
	}
	room := MaxPacketSize - packetOverhead - len(p.hashes)*len(sim.Hash{})
	room = p.addRun(ownInputs, s.me, peer.said.inputsHeld[s.config.Player], room)
	for i := range s.roster.gone.all() {
		room = p.addRun(i, &s.players[i], peer.said.inputsHeld[i], room)
	}
	return p
}

// addRun adds as many of a player's inputs after a tick as fit, and returns the room that is left.
func (p *packet) addRun(name int, owner *player, after, room int) int {
	run := inputRun{player: name, first: max(after, owner.inputsHeld-window) + 1}
	start, left := len(p.inputs), room-runOverhead
	for tick := run.first; tick <= owner.inputsHeld; tick++ {
		input := owner.inputs[tick%window]
		if len(input)+inputOverhead > left {
			break
		}
		p.inputs, left = append(p.inputs, input), left-len(input)-inputOverhead
	}
	run.inputs = p.inputs[start:]
	if len(run.inputs) == 0 {
		return room
	}
	p.runs = append(p.runs, run)
	return left
}
