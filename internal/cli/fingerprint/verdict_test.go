package fingerprint

import (
	"errors"
	"strings"
	"testing"

	"github.com/samebits/samebits/floatprobe"
	"github.com/samebits/samebits/floatprobe/handshake"
)

func TestAVerdictGivesTheWholeCauseAndRejectsOnlyOnce(t *testing.T) {
	here := floatprobe.Take()
	judge := func(a, b handshake.Hello) error {
		a.Fingerprint, b.Fingerprint = here, here
		return handshake.Judge(a, b)
	}
	for why, err := range map[string]error{
		`the peers run different builds of the game, "a" and "b"`: judge(handshake.Hello{Build: "a"}, handshake.Hello{Build: "b"}),
		"the peers got different results from the game's own scenario; `samebits explain` finds the cause": judge(
			handshake.Hello{Scenario: []byte{1}}, handshake.Hello{Scenario: []byte{2}}),
		"the peers speak different versions of the handshake": new(handshake.Hello).UnmarshalBinary([]byte("SBHS\x00\x02\xff\xff")),
		"rejected: is only how this text begins":              errors.New("rejected: is only how this text begins"),
		`one\ntwo`:                                            errors.Join(errors.New("one"), errors.New("two")),
	} {
		if got := (verdict{subject: "peer", err: err}).String(); !strings.Contains(got, "\n  why   "+why) {
			t.Errorf("want %q as the reason in\n%s", why, got)
		}
	}
}
