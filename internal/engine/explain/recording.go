package explain

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/samebits/samebits/internal/engine/check"
	"github.com/samebits/samebits/internal/engine/replaydiff"
	"github.com/samebits/samebits/internal/record/evidence"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/run/fleet"
	"github.com/samebits/samebits/internal/run/target"
	"github.com/samebits/samebits/internal/shipped/pinning"
	"github.com/samebits/samebits/internal/sys/parallel"
	"github.com/samebits/samebits/internal/toolchain/pin"
	"github.com/samebits/samebits/internal/worker/trace"
)

// A playedFile is the inquiry into a match that was played elsewhere: a replay, a desync report or a golden.
type playedFile struct {
	*inquiry
	file *evidence.Evidence
}

// explainPlayed puts a file's match through the host's checks. If it repeats, a target that gives the file's bits
// stands in for the machine that played it, and is compared with one that does not.
func explainPlayed(ctx context.Context, checker *check.Checker, file *evidence.Evidence) (Explained, error) {
	if err := file.CheckScenario(checker.Host); err != nil {
		return Explained{}, err
	}
	built, err := checker.FleetFor(ctx, target.Core())
	if err != nil {
		return Explained{}, err
	}
	checked, err := checker.CheckRecording(ctx, file.Match(), fleet.Fleet{}, check.All())
	if err != nil {
		return Explained{}, err
	}
	report := checker.NewReport(built)
	report.Warnings, checked.Report = checked.Report.Warnings, report
	return withExplainer(ctx, checker, checked, Options{}, func(e *explainer) error {
		p := playedFile{e.newInquiry(result.Outcome{Match: file.Match(), Check: replaydiff.Check, Status: result.Pass}), file}
		repeats, err := p.explainOnHost(ctx)
		if err != nil || !repeats {
			return err
		}
		return p.compareTargets(ctx)
	})
}

// explainOnHost explains the failures of the host's checks, and reports whether the match repeats.
func (p playedFile) explainOnHost(ctx context.Context) (repeats bool, err error) {
	repeats = !slices.ContainsFunc(p.answers, func(a answer) bool {
		return a.Status == result.Fail && (a.Check == result.Run || check.ShowsUnrepeatable(a.Check))
	})
	if repeats {
		if repeats, err = p.rerunOften(ctx); err != nil {
			return false, err
		}
	}
	for i, a := range p.answers {
		if !needsExplaining(a.Outcome) {
			continue
		}
		if p.answers[i], err = p.explain(ctx, a.Outcome, findCause); err != nil {
			return false, err
		}
	}
	return repeats, nil
}

// rerun returns the answer of that check, which a match has unless it crashes on the host.
func (p playedFile) rerun() *answer {
	return &p.answers[slices.IndexFunc(p.answers, func(a answer) bool { return a.Check == result.Rerun })]
}

// rerunOften looks for a fault of chance that is too rare for the check's few reruns. It would make a player seem at fault.
func (p playedFile) rerunOften(ctx context.Context) (repeats bool, err error) {
	played, err := p.play(ctx, p.host(), p.asChecked(), p.match.Ticks)
	if err != nil {
		return false, err
	}
	found, err := replaydiff.Repeat(ctx, p.Host, p.match, played, nil)
	rerun := p.rerun()
	rerun.Message = found.String()
	if found.DifferAt != nil {
		rerun.Status, rerun.Reason, rerun.Failure = result.Fail, result.Diverged, &result.Failure{Divergence: result.At(*found.DifferAt)}
		p.answers = []answer{*rerun} // Chance may be all that the other checks saw.
	}
	return found.DifferAt == nil, err
}

// A replayed side has played the file's whole match.
type replayed struct {
	side
	trace.Trace
	agreed, parted int // the last of the file's hashes that it gives, and the first that it does not; -1 for none
}

func (r replayed) givesFile() bool { return r.parted < 0 }

func (p playedFile) replay(ctx context.Context, s side, switches pin.Switches, settings ...result.Setting) (replayed, error) {
	played, err := p.play(ctx, s, switches, p.match.Ticks, settings...)
	r := replayed{side: s, Trace: played}
	r.agreed, r.parted = p.file.Part(played)
	if err != nil || r.givesFile() {
		return r, err
	}
	trusted, err := p.trusted(ctx, s, switches, r.parted, settings...)
	if err != nil || trusted == s {
		return r, err
	}
	return p.replay(ctx, trusted, switches, settings...)
}

// mustAgree returns the targets that ought to give the file's bits. A scenario may promise that only within
// a float class, which is no comfort after a desync.
func (p playedFile) mustAgree(ctx context.Context) []side {
	all := p.runnable(ctx)
	own, _ := p.Host.Scenario(p.match.Name)
	ofItsClass := slices.DeleteFunc(slices.Clone(all), func(s side) bool {
		w, _ := p.Worker(ctx, s.Target) // It can run.
		return w.Class() != cmp.Or(p.file.Class, p.file.Fingerprint.Class())
	})
	if !own.PerFloatClass || p.dissenters() != nil || len(ofItsClass) == 0 {
		return all
	}
	return ofItsClass
}

// compareTargets adds a pass for each target that gives the file's bits, and one failure if any does not.
func (p playedFile) compareTargets(ctx context.Context) error {
	runs, err := parallel.Map(ctx, p.mustAgree(ctx), func(ctx context.Context, s side) (replayed, error) { return p.replay(ctx, s, p.asChecked()) })
	if err != nil {
		return err
	}
	o := p.outcome
	var differing []replayed
	for _, run := range runs {
		if run.givesFile() {
			o.Target = run.Name
			p.answers = append(p.answers, answer{Outcome: o})
		} else {
			differing = append(differing, run)
		}
	}
	if differing == nil {
		return p.reportAgreement(ctx)
	}
	o.Target, o.Status, o.Reason = cmp.Or(p.file.Fingerprint.Arch, "the player's machine"), result.Fail, result.Diverged
	o.Failure = &result.Failure{Divergence: result.At(differing[0].parted)}
	failed, err := p.explain(ctx, o, func(ctx context.Context, q *inquiry) error { return playedFile{q, p.file}.findCause(ctx, differing) })
	failed.Message = p.file.Path + " was recorded " + cmp.Or(describeMachine(p.file.Fingerprint), "on a machine that it does not name") + p.ending()
	// The failure takes the place of the stand-in's pass.
	p.answers = slices.DeleteFunc(p.answers, func(a answer) bool { return a.Check == failed.Check && a.Target == failed.Target })
	p.answers = append(p.answers, failed)
	return err
}

func (p playedFile) anyFailed() bool {
	return slices.ContainsFunc(p.answers, func(a answer) bool { return a.Status == result.Fail })
}

// reportAgreement says that the file shows no fault, and fails if that is only because the scenario hashes nothing.
func (p playedFile) reportAgreement(ctx context.Context) error {
	message := fmt.Sprintf("every target that was compared gives the bits of %s through tick %d, and on the host %s", p.file.Path, p.match.Ticks, p.rerun().Message)
	if players := p.dissenters(); players != nil {
		message += fmt.Sprintf("\nSo the desync does not show in this file: explain the report of player %d, whose hash differed", players[0])
	}
	p.report.Warnings = append(p.report.Warnings, result.Warning{Scenario: p.match.Name, Message: message + p.ending()})
	if p.anyFailed() {
		return nil
	}
	return p.Host.RequireState(ctx, p.match)
}

// ending returns a further line with a report's own error, if that is more than the desync.
func (p playedFile) ending() string {
	if report := p.file.Report; report != nil && report.Desync == nil && report.Error != "" {
		return fmt.Sprintf("\nIt says: %.2000s", report.Error)
	}
	return ""
}

// dissenters returns the players who, by a desync report, had another hash than the one who wrote it.
func (p playedFile) dissenters() []int {
	report := p.file.Report
	if report == nil || report.Desync == nil {
		return nil
	}
	hashes := report.Desync.Hashes
	return slices.DeleteFunc(slices.Sorted(maps.Keys(hashes)), func(player int) bool { return hashes[player] == hashes[report.Player] })
}

// findCause is given the runs that part from the file.
func (p playedFile) findCause(ctx context.Context, differing []replayed) error {
	standIn, found, err := p.standIn(ctx, p.asChecked())
	if err != nil {
		return err
	}
	if !found {
		p.tried("each target here: none gives the file's bits")
		return p.withoutStandIn(ctx)
	}
	p.tried("%v here: it gives the file's bits, and stands in for that machine", standIn)
	other := p.otherPlayersRun(differing)
	p.outcome.Target, p.failure.Divergence = standIn.Name, result.At(other.parted)
	return p.restateAsDivergence(ctx, other.side, standIn)
}

// otherPlayersRun returns the run that gives a dissenter's hash, or else the first. Several targets may differ, each for
// a reason of its own, and the other player's is the one that matters.
func (p playedFile) otherPlayersRun(runs []replayed) replayed {
	players := p.dissenters()
	for _, run := range runs {
		for _, player := range players {
			if desync := p.file.Report.Desync; 0 <= desync.Tick && desync.Tick < len(run.Digests) && run.Digests[desync.Tick].Hash == desync.Hashes[player] {
				p.tried("%v here: it gives the hash that player %d sent", run.side, player)
				return run
			}
		}
	}
	if players != nil {
		p.tried("each target here: none gives the hash that player %d sent, so explain that player's report too", players[0])
	}
	return runs[0]
}

// standIn tries the targets of the file's architecture first, whatever --targets says, and each also with the other Go release.
func (p playedFile) standIn(ctx context.Context, switches pin.Switches) (_ side, found bool, err error) {
	targets := slices.DeleteFunc(slices.Clone(target.All()), func(t target.Target) bool { return t.GOARCH != p.file.Fingerprint.Arch })
	for _, s := range p.runnable(ctx) {
		targets = append(targets, s.Target)
	}
	var candidates []side
	for _, t := range targets {
		candidates = append(candidates, side{Target: t}, side{Target: t, toolchain: p.Toolchain})
	}
	return p.findStandIn(ctx, candidates, func(s side) (bool, error) {
		run, err := p.replay(ctx, s, switches)
		return run.givesFile(), err
	})
}

// withoutStandIn compares the file with the host, and tries what else could set the player's machine apart.
func (p playedFile) withoutStandIn(ctx context.Context) error {
	if p.runner == nil {
		p.giveUp("no experiment is possible without a build that gives the same bits")
		p.Fix = "name the build that recorded the file with --variant"
		return p.showHostsValues(ctx)
	}
	imitate := func(ctx context.Context) error { return p.imitate(ctx, p.file) }
	for _, try := range []func(context.Context) error{p.showHostsValues, p.tryPlainBuild, p.tryHidingFeatures, imitate} {
		if err := try(ctx); err != nil || p.Cause != "" {
			return err
		}
	}
	p.adviseWithoutStandIn(ctx, p.file.Fingerprint)
	switch then, now := p.file.Origin, p.report.Origin; {
	case then.Commit != "" && then.Commit != now.Commit:
		p.addAdvice(fmt.Sprintf("check out commit %.10s, which the record is of, and explain it again", then.Commit))
	case then.Commit != "" && (then.Modified || now.Modified):
		p.addAdvice(fmt.Sprintf("the record is of commit %.10s too, but one side has changes that are not committed: put those aside", then.Commit))
	case p.anyFailed():
		p.addAdvice("mend the other failure first, which may be what the player met")
	case then.Commit != "":
		p.addAdvice("the record is of this commit, so look at what else that machine had: its data, its variables and its build flags")
	case p.file.Build != "":
		p.addAdvice(fmt.Sprintf("check out the player's build, %q, and look for a change to the game from outside Step", p.file.Build))
	default:
		p.addAdvice("check out the commit that the player ran, and look for a change to the game from outside Step")
	}
	return nil
}

func (p playedFile) showHostsValues(ctx context.Context) error {
	host, err := p.replay(ctx, p.host(), p.asChecked())
	if err != nil {
		return err
	}
	p.failure.Want.Target, p.failure.Divergence = host.Name+" here", result.At(host.parted)
	if fields, kept := p.file.StateAt(host.parted); kept {
		return p.compareWithHost(ctx, host.parted, fields)
	}
	if host.agreed < host.parted-1 {
		p.tried("the file's hashes: it parts from %v after tick %d, and has none between", host.side, host.agreed)
	}
	return nil
}

func (p playedFile) tryPlainBuild(ctx context.Context) error {
	if !p.Pinned || p.file.Pinning != pinning.Plain {
		return nil
	}
	standIn, found, err := p.standIn(ctx, pin.Switches{})
	if found {
		p.tried("%v in a plain build: it gives the file's bits", standIn)
		p.conclude(result.CauseBuildFlags, "a plain build recorded the file, and this one is pinned")
		p.Fix = "leave out --pinned"
	}
	return err
}

// tryHidingFeatures tries whether the player's processor lacks a feature by which a library picks its assembly.
func (p playedFile) tryHidingFeatures(ctx context.Context) error {
	host := p.host()
	run, err := p.findAssembly(ctx, host)
	if err != nil || run.libraries == nil {
		return err
	}
	for _, off := range featureSwitches(host.IsX86()) {
		without, err := p.replay(ctx, host, p.asChecked(), off.settings()...)
		if err != nil {
			return err
		}
		if !without.givesFile() {
			continue
		}
		p.tried("%v with %v: it gives the file's bits", host, off)
		with, _ := p.replay(ctx, host, p.asChecked()) // It has been played before.
		run.switches, run.tick = p.asChecked(), agreementOf(with.Trace, without.Trace).tick
		if run.calls, _, err = p.logAssembly(ctx, run, assemblySwitch{}); err != nil {
			return err
		}
		c := &comparison{inquiry: p.inquiry, sides: [2]side{host, host}}
		return c.blameAssembly(ctx, run, off)
	}
	return nil
}
