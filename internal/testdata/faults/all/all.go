// Package all gathers every fault, so that one worker serves them all.
package all

import (
	"slices"

	"faults/cpucount"
	"faults/floattoint"
	"faults/fmafuse"
	"faults/fmainline"
	"faults/fpflush"
	"faults/fpround"
	"faults/globalid"
	"faults/globalrand"
	"faults/intwidth"
	"faults/jsbranch"
	"faults/jsfile"
	"faults/localzone"
	"faults/maporder"
	"faults/mathexp"
	"faults/mathsin"
	"faults/modetype"
	"faults/nansign"
	"faults/oklocale"
	"faults/okmapsum"
	"faults/okrounded"
	"faults/okscript"
	"faults/rawbytes"
	"faults/selectready"
	"faults/setmember"
	"faults/shallowsnap"
	"faults/sortties"
	"faults/unsavedcache"
	"faults/wallclock"
	"faults/whichunit"

	"github.com/samebits/samebits/sim"
)

func Scenarios() []sim.Scenario {
	return slices.Concat(
		cpucount.Scenarios(),
		floattoint.Scenarios(),
		fmafuse.Scenarios(),
		fmainline.Scenarios(),
		fpflush.Scenarios(),
		fpround.Scenarios(),
		globalid.Scenarios(),
		globalrand.Scenarios(),
		intwidth.Scenarios(),
		jsbranch.Scenarios(),
		jsfile.Scenarios(),
		localzone.Scenarios(),
		maporder.Scenarios(),
		mathexp.Scenarios(),
		mathsin.Scenarios(),
		modetype.Scenarios(),
		nansign.Scenarios(),
		oklocale.Scenarios(),
		okmapsum.Scenarios(),
		okrounded.Scenarios(),
		okscript.Scenarios(),
		rawbytes.Scenarios(),
		selectready.Scenarios(),
		setmember.Scenarios(),
		shallowsnap.Scenarios(),
		sortties.Scenarios(),
		unsavedcache.Scenarios(),
		wallclock.Scenarios(),
		whichunit.Scenarios(),
	)
}
