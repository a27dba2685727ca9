package fuzz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/samebits/samebits/internal/check"
	"github.com/samebits/samebits/internal/report"
	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/trace"
	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/internal/worker/search"
)

// A hunt is the search of one scenario. One goroutine searches and another judges.
type hunt struct {
	*fuzzer
	slot
	began, deadline time.Time // the second may be zero
	aside           lane      // for what is not a batch; the judge's, once the search has begun
	hangs           lane      // with an empty pool, so that it reports a hang each time

	// The judge's own.
	finds []find
	known []result.Result // failures whose like is not news
	moot  []result.Result // those of the script, which no other match on that check and target can add to

	mutex   sync.Mutex
	pool    *pool
	judged  map[int]bool   // by id; true if it passed
	stored  map[int]string // the file of each entry that came from the corpus
	loaded  []string       // all of the corpus's files
	stats   result.Search
	judging time.Duration // in all, without shrinking
	swayed  bool          // an input has led to a new branch
}

func (f *fuzzer) newHunt(s slot) *hunt {
	h := &hunt{fuzzer: f, slot: s, began: time.Now(), pool: newPool(), judged: map[int]bool{}, stored: map[int]string{}}
	h.aside = lane{worker: f.searcher, sc: s.Scenario}
	h.hangs, h.stats = h.aside, result.Search{Scenario: s.Name, Seed: f.Seed}
	return h
}

func (h *hunt) close() {
	h.aside.close()
	h.hangs.close()
}

func (h *hunt) run(ctx context.Context) error {
	defer h.close()
	h.Progress.Expect(1)
	defer h.Progress.Announce("fuzz " + h.Name)()
	verdict := result.Result{Scenario: h.Name, Seed: h.slot.Seed, Target: h.Host.Name, Check: result.Fuzz, Status: result.Pass}
	survey, why, err := h.start(ctx)
	if why == "" && err == nil {
		err = h.searchAndJudge(ctx)
		if survey.Inert && !h.swayed && len(h.finds) == 0 {
			why = fmt.Sprintf("its inputs changed nothing, in %d executions", h.stats.Executions)
		} else {
			// An interrupt has ended the workers, but not the wish to keep what they found.
			err = errors.Join(err, h.saveCorpus(context.WithoutCancel(ctx)))
		}
	}
	if err == nil {
		err = h.mergeByCause(ctx)
	}
	switch h.stats.Seconds, h.stats.Finds = time.Since(h.began).Seconds(), len(h.finds); {
	case len(h.finds) > 0:
		h.report.Results = append(h.report.Results, h.results()...)
	case why != "":
		h.report.Results = append(h.report.Results, verdict.Skipped(result.NotApplicable, why))
	case err != nil:
		h.report.Results = append(h.report.Results, verdict.Skipped(result.Blocked, "it was cut short, after "+report.Search(h.stats)))
	default:
		h.report.Results = append(h.report.Results, verdict)
	}
	h.report.Searches = append(h.report.Searches, h.stats)
	return err
}

// start judges the script, and fills the pool. It says why if there is nothing to search.
func (h *hunt) start(ctx context.Context) (survey protocol.Searched, why string, err error) {
	if reason, waived := h.Host.Waivers[h.Name][string(result.SecondMatch)]; waived {
		return survey, "a search plays many matches in one process, and it waives second-match: " + reason, nil
	}
	survey, err = h.aside.ask(ctx, nil, protocol.Search{Survey: true})
	if _, crashed := trace.AsCrash(err); crashed {
		return survey, "", fmt.Errorf("%s crashes on its own script, or on random inputs of the script's sizes. samebits check may say more: %w", h.Name, err)
	} else if err != nil {
		return survey, "", err
	} else if survey.Match == nil {
		return survey, h.aside.session.Unsupported, nil
	}
	if err := h.judge(ctx, *survey.Match, result.HostChecks()); err != nil {
		return survey, "", err
	}
	if h.moot = h.known; slices.ContainsFunc(h.moot, func(r result.Result) bool {
		return r.Check == result.Run && r.Target == h.Host.Name || r.Check == result.Rerun || r.Check == result.MapOrder || r.Check == result.SecondMatch
	}) {
		h.warn("it was not searched: mend the failure of its own script first")
		return survey, "its script fails", nil
	}

	corpus, warnings, err := h.Corpus(h.Scenario)
	if h.report.Warnings = append(h.report.Warnings, warnings...); err != nil {
		return survey, "", err
	}
	script, err := h.seed(ctx, *survey.Match)
	if err != nil {
		return survey, "", err
	} else if script == nil || script.Crash != nil {
		return survey, "", fmt.Errorf("the script of %s plays in the usual build, and not in the one that searches", h.Name)
	}
	h.judged[script.ID] = false // check plays it anyway
	for i, file := range slices.Concat(corpus, h.From) {
		if file.Scenario != h.Name {
			continue
		} else if file.Players != h.Players {
			return survey, "", fmt.Errorf("%s has %d players, and %s has %d", file.Path, file.Players, h.Name, h.Players)
		}
		m, err := readMatch(file, search.MostInputs)
		if err != nil {
			return survey, "", err
		} else if m.Ticks() < file.Ticks {
			h.warn(fmt.Sprintf("only the first %d ticks of %s are searched from", m.Ticks(), file.Path))
		}
		entry, err := h.seed(ctx, m)
		if err != nil {
			return survey, "", err
		} else if i >= len(corpus) {
			continue
		}
		if h.loaded = append(h.loaded, file.Path); entry != nil && entry.Crash == nil {
			h.judged[entry.ID], h.stored[entry.ID] = true, file.Path // that is check's work by now
		}
	}
	h.stats.Before, h.stats.Branches = h.pool.taken, h.pool.taken
	return survey, "", nil
}

// seed returns nil for a match that adds nothing.
func (h *hunt) seed(ctx context.Context, m protocol.Match) (*protocol.Entry, error) {
	entry, err := h.aside.try(ctx, h.pool.entries, m)
	if err != nil || !h.pool.offer(entry) {
		return nil, err
	}
	return entry, nil
}

func (h *hunt) warn(message string) {
	h.report.Warnings = append(h.report.Warnings, result.Warning{Scenario: h.Name, Message: message})
}

// searchAndJudge does both at once, unless the executions are counted: which matches are judged would then depend on timing.
func (h *hunt) searchAndJudge(ctx context.Context) error {
	searched := make(chan struct{})
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(searched)
		return h.search(ctx)
	})
	group.Go(func() error {
		if h.Executions > 0 {
			<-searched
		}
		for over := false; ctx.Err() == nil; {
			entry, checks := h.next(over)
			if over && (entry == nil || h.isLate(0)) {
				return nil
			} else if entry != nil && !h.isLate(0) {
				if err := h.judgeEntry(ctx, entry, checks); err != nil {
					return err
				}
				continue
			}
			select {
			case <-searched:
				over = true
			case <-time.After(50 * time.Millisecond):
			}
		}
		return ctx.Err()
	})
	err := group.Wait()
	if left := len(h.unjudged()); left > 0 {
		h.warn(fmt.Sprintf("%d of the matches that it kept have not been checked yet: samebits check plays them", left))
	}
	return err
}

func (h *hunt) isLate(by time.Duration) bool {
	return !h.deadline.IsZero() && time.Since(h.deadline) > by
}

// unjudged puts crashes first, and then what was hardest to reach.
func (h *hunt) unjudged() []*protocol.Entry {
	crashes := slices.DeleteFunc(slices.Clone(h.pool.entries), func(e *protocol.Entry) bool { return e.Crash == nil })
	worth := h.pool.worthKeeping()
	return slices.DeleteFunc(append(crashes, worth[:min(len(worth), mostKept)]...), func(e *protocol.Entry) bool {
		_, done := h.judged[e.ID]
		return done
	})
}

// next leaves extremes to the end, since most are soon outdone.
func (h *hunt) next(searchIsOver bool) (*protocol.Entry, []result.Check) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	switch waiting := h.unjudged(); {
	case len(waiting) == 0:
	case waiting[0].Crash != nil:
		return waiting[0], []result.Check{result.Rerun}
	case h.pool.leads(waiting[0], protocol.Branch):
		return waiting[0], result.HostChecks()
	case searchIsOver:
		return waiting[0], check.QuickChecks()
	}
	return nil, nil
}

// mustStop reports whether the time that is left is needed to judge. The search has half of it at least.
func (h *hunt) mustStop() bool {
	if h.deadline.IsZero() {
		return false
	}
	each := h.judging / time.Duration(cmp.Or(h.stats.Played, 1))
	return h.isLate(-min(each*time.Duration(len(h.unjudged())+1), h.deadline.Sub(h.began)/2))
}
