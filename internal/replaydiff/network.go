package replaydiff

import (
	"fmt"
	"strings"

	"github.com/samebits/samebits/lockstep"
)

// Network counts what a report's log shows of the packets that its peer received.
type Network struct {
	Side       string `json:"side"`
	FromTick   int    `json:"fromTick"`
	Received   int    `json:"received"`
	Lost       int    `json:"lost"`
	Reordered  int    `json:"reordered"`
	Duplicates int    `json:"duplicates"`
	Refused    int    `json:"refused"`
	Spikes     int    `json:"spikes"`

	anomalies []lockstep.Anomaly
}

func summarize(side string, log lockstep.Log) Network {
	n := Network{Side: side, anomalies: log.Anomalies()}
	for i, event := range log {
		if i == 0 {
			n.FromTick = event.Tick
		}
		if !event.Sent {
			n.Received++
		}
	}
	for _, anomaly := range n.anomalies {
		switch anomaly.Kind {
		case "gap":
			n.Lost += anomaly.Missing
		case "reordered":
			n.Reordered++
		case "duplicate":
			n.Duplicates++
		case "refused":
			n.Refused++
		case "spike":
			n.Spikes++
		}
	}
	return n
}

// describe also names the last anomaly before a tick, if there is one.
func (n Network) describe(before *int) string {
	var faults []string
	for _, count := range []struct {
		n    int
		what string
	}{{n.Lost, "lost"}, {n.Reordered, "reordered"}, {n.Duplicates, "duplicated"}, {n.Refused, "refused"}, {n.Spikes, "late"}} {
		if count.n > 0 {
			faults = append(faults, fmt.Sprint(count.n, " ", count.what))
		}
	}
	text := fmt.Sprintf("%s received %d packets from tick %d on: ", n.Side, n.Received, n.FromTick)
	if faults == nil {
		return text + "none lost, reordered or late"
	}
	last := ""
	for _, a := range n.anomalies {
		if before != nil && a.Event.Tick <= *before {
			last = fmt.Sprintf("; last before the divergence: %s at tick %d, from player %d", a.Kind, a.Event.Tick, a.Event.Player)
		}
	}
	return text + strings.Join(faults, ", ") + last
}
