package conformance_test

import (
	"context"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/samebits/samebits/floatprobe"
	"github.com/samebits/samebits/internal/check"
	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/target"
	"github.com/samebits/samebits/internal/testmodule"
	"github.com/samebits/samebits/internal/worker"
	"github.com/samebits/samebits/internal/workers"
	"github.com/samebits/samebits/sim"
)

// A player is one target, with its digest of each scenario.
type player struct {
	*workers.Worker
	digests map[string]sim.Hash
}

func playEverywhere(ctx context.Context, pinned bool, wanted func(worker.Scenario) bool) (*check.Checker, []player) {
	GinkgoHelper()
	pkg, err := workers.Open(ctx, "", "../scenarios")
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(pkg.Close)
	options, targets := check.Options{Pinned: pinned}, target.Core()
	if testmodule.Full() {
		options.Targets, targets = target.All(), target.All()
	}
	checker, err := check.New(ctx, pkg, options)
	Expect(err).NotTo(HaveOccurred())
	fleet, err := checker.Fleet(ctx, targets)
	Expect(err).NotTo(HaveOccurred())
	players, err := check.Parallel(ctx, fleet.Workers, func(ctx context.Context, w *workers.Worker) (player, error) {
		p := player{w, map[string]sim.Hash{}}
		for _, sc := range w.Scenarios {
			if wanted(sc) {
				trace, err := w.Trace(ctx, sc)
				if err != nil {
					return p, err
				}
				p.digests[sc.Name] = trace.Digest()
			}
		}
		return p, nil
	})
	Expect(err).NotTo(HaveOccurred())
	return checker, players
}

// profileOf returns the laxest profile that a canonical scenario is written for.
func profileOf(sc worker.Scenario) floatprobe.Profile {
	switch {
	case sc.PerFloatClass:
		return floatprobe.Native
	case strings.HasSuffix(sc.Name, "-ieee"):
		return floatprobe.IEEE
	}
	return floatprobe.Fixed
}

func eachPair(players []player, do func(a, b player)) {
	for i, a := range players {
		for _, b := range players[i+1:] {
			do(a, b)
		}
	}
}

var _ = Describe("float behaviour", Ordered, ContinueOnFailure, Label("verdicts"), func() {
	var players []player
	BeforeAll(func(ctx SpecContext) {
		_, players = playEverywhere(ctx, false, func(worker.Scenario) bool { return true })
	})

	DescribeTable("differs between amd64 and arm64, or the float path would test nothing", func(name string) {
		var digests []sim.Hash
		for _, p := range players {
			if p.Plan.Name == "amd64" || p.Plan.Name == "arm64" {
				Expect(p.digests).To(HaveKey(name))
				digests = append(digests, p.digests[name])
			}
		}
		if len(digests) < 2 {
			Skip("this machine can't run both: install qemu-user on Linux")
		}
		Expect(digests[0]).NotTo(Equal(digests[1]))
	}, Entry(nil, "pile-float64"), Entry(nil, "pile-float32"), Entry(nil, "orbits-float64"))

	DescribeTable("is the same for every pair that a profile admits", func(profile floatprobe.Profile) {
		names := slices.DeleteFunc(slices.Clone(players[0].Scenarios), func(sc worker.Scenario) bool { return profileOf(sc) != profile })
		Expect(names).NotTo(BeEmpty())
		eachPair(players, func(a, b player) {
			verdict := floatprobe.Compare(a.Fingerprint, b.Fingerprint, profile)
			if profile != floatprobe.Native {
				Expect(verdict).To(Succeed(), "%s with %s", a.Plan.Name, b.Plan.Name)
			}
			for _, sc := range names {
				if verdict == nil {
					Expect(a.digests[sc.Name]).To(Equal(b.digests[sc.Name]), "%s on %s and %s", sc.Name, a.Plan.Name, b.Plan.Name)
				}
			}
		})
	}, Entry(nil, floatprobe.Fixed), Entry(nil, floatprobe.IEEE), Entry(nil, floatprobe.Native))

	It("parts the targets under native, but for those that neither fuse nor have their own math", func() {
		plain := []string{"386", "arm", "mips64le", "wasm"}
		eachPair(players, func(a, b player) {
			if slices.Contains(plain, a.Plan.Name) && slices.Contains(plain, b.Plan.Name) {
				return
			}
			if a.Plan.Name == "amd64" && !strings.Contains(a.Fingerprint.Features, "FMA") {
				return
			}
			Expect(floatprobe.Compare(a.Fingerprint, b.Fingerprint, floatprobe.Native)).NotTo(Succeed(), "%s with %s", a.Plan.Name, b.Plan.Name)
		})
	})
})

var _ = It("holds pinned float scenarios to one golden trace on all twelve targets", Label("pinned"), func(ctx SpecContext) {
	if !testmodule.Full() {
		Skip("slow: set SAMEBITS_FULL=1 to run it")
	}
	checker, players := playEverywhere(ctx, true, func(sc worker.Scenario) bool { return sc.PerFloatClass })
	Expect(players).To(HaveLen(12))
	Expect(players[0].digests).NotTo(BeEmpty())
	for _, p := range players[1:] {
		Expect(p.digests).To(Equal(players[0].digests), p.Plan.Name)
		Expect(floatprobe.Compare(players[0].Fingerprint, p.Fingerprint, floatprobe.Native)).To(Succeed(), p.Plan.Name)
	}
	for _, sc := range checker.Scenarios {
		Expect(checker.Goldens.PlayAndJudge(ctx, checker.Host, sc, true)).To(HaveField("Status", result.Pass), sc.Name)
	}
})
