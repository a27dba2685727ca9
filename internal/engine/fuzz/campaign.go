package fuzz

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/samebits/samebits/internal/engine/check"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/report"
	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/internal/worker/search"
	"github.com/samebits/samebits/internal/worker/trace"
)

// A campaign is the search of one scenario. One goroutine searches, and another judges the matches that the search keeps.
// To judge a match is to put it through package check, and to shrink and save each new failure.
type campaign struct {
	*fuzzer
	assignment
	began      time.Time
	timeShare  time.Duration // of the whole run's time; 0 means no bound
	deadline   time.Time     // zero if there is no bound
	single     process       // plays single matches; the search has its own processes for batches
	hangFinder process       // has an empty pool, so that it reports a hang each time

	// Only the judging goroutine uses these.
	finds          []find
	knownFailures  []result.Outcome // a failure like one of these is not reported again
	scriptFailures []result.Outcome
	warnedOfBound  bool // a failure was left out because of mostFinds

	mutex         sync.Mutex // guards the rest
	pool          *pool
	passed        map[int]bool   // for each entry that has been judged, by its id, whether it passed
	fileOf        map[int]string // for each entry that came from the corpus, by its id
	corpusFiles   []string       // all that the corpus had at the start
	corpusCrashes bool           // one of those crashes the game as it is now
	stats         result.Search
	judgingTime   time.Duration // in all, without shrinking
	inputsMatter  bool          // an input has changed a state, or led to a new branch
}

func (f *fuzzer) newCampaign(a assignment) *campaign {
	unstarted := process{worker: f.searcher, sc: a.Scenario}
	return &campaign{fuzzer: f, assignment: a, began: time.Now(), single: unstarted, hangFinder: unstarted,
		pool: newPool(), passed: map[int]bool{}, fileOf: map[int]string{}, stats: result.Search{Scenario: a.Name, Seed: f.Seed}}
}

func (c *campaign) close() {
	c.single.close()
	c.hangFinder.close()
}

// run searches, and adds what came of that to the fuzzer's report.
func (c *campaign) run(ctx context.Context) error {
	defer c.close()
	c.Progress.Expect(1)
	defer c.Progress.Announce("fuzz " + c.Name)()
	skipReason, err := c.start(ctx)
	if skipReason == "" && err == nil {
		c.startClock()
		err = c.searchAndJudge(ctx)
		if !c.inputsMatter && len(c.finds) == 0 {
			skipReason = fmt.Sprintf("its inputs changed nothing, in %d executions", c.stats.Executions)
		} else {
			// The corpus is saved even after an interrupt, which takes new workers.
			err = errors.Join(err, c.saveCorpus(context.WithoutCancel(ctx)))
		}
	}
	if err == nil {
		err = c.mergeByCause(ctx)
	}
	c.stats.Seconds, c.stats.Finds = time.Since(c.began).Seconds(), len(c.finds)
	c.outcomes = append(c.outcomes, c.finalOutcomes(skipReason, err)...)
	c.searches = append(c.searches, c.stats)
	return err
}

// finalOutcomes returns the finds, or else the one outcome that says how the search ended.
func (c *campaign) finalOutcomes(skipReason string, err error) []result.Outcome {
	o := result.Outcome{Match: c.Scenario, Target: c.Host.Name, Check: result.Fuzz, Status: result.Pass}
	switch {
	case len(c.finds) > 0:
		return slices.Concat(c.finds...)
	case skipReason != "":
		o.Status, o.Reason, o.Message = result.Skip, result.NotApplicable, skipReason
	case err != nil:
		o.Status, o.Reason, o.Message = result.Skip, result.Blocked, "it was cut short, after "+report.Search(c.stats)
	}
	return []result.Outcome{o}
}

// start judges the script, and fills the pool. It returns a reason if there is nothing to search.
func (c *campaign) start(ctx context.Context) (skipReason string, err error) {
	if reason, only := c.OneMatchOnly(c.Scenario); only {
		return "a search plays many matches in one process, and it waives second-match: " + reason, nil
	}
	scripted, err := c.single.ask(ctx, nil, protocol.Search{Script: true})
	if _, crashed := trace.AsCrash(err); crashed {
		return "", fmt.Errorf("%s crashes on its own script. samebits check may say more: %w", c.Name, err)
	}
	if err != nil {
		return "", err
	}
	if scripted.Match == nil {
		return c.single.session.Unsupported, nil
	}
	if err := c.judge(ctx, *scripted.Match, check.All()); err != nil {
		return "", err
	}
	c.scriptFailures = c.knownFailures
	if slices.ContainsFunc(c.scriptFailures, c.preventsSearch) {
		c.warn("it was not searched: mend the failure of its own script first")
		return "its script fails", nil
	}
	survey, err := c.single.ask(ctx, nil, protocol.Search{Survey: true})
	if _, crashed := trace.AsCrash(err); err != nil && !crashed { // the search will meet that crash again
		return "", err
	}
	c.inputsMatter = !survey.Inert

	script, err := c.addToPool(ctx, *scripted.Match)
	if err != nil {
		return "", err
	}
	if script == nil || script.Crash != nil {
		return "", fmt.Errorf("the script of %s plays in the usual build, and not in the one that searches", c.Name)
	}
	c.passed[script.ID] = false // Keep the script out of the corpus: check plays it anyway.
	err = c.addFiles(ctx)
	c.stats.Before, c.stats.Branches = c.pool.branches, c.pool.branches
	return "", err
}

// preventsSearch reports whether a failure of the script rules out a search. That compares many matches in
// one process on the host, so it needs a script that plays the same there each time.
func (c *campaign) preventsSearch(o result.Outcome) bool {
	return o.Check == result.Run && o.Target == c.Host.Name || check.ShowsUnrepeatable(o.Check) || o.Check == result.SecondMatch
}

// addFiles offers the pool the corpus, and the files that the user has named. The user's are judged even if the pool refuses them.
func (c *campaign) addFiles(ctx context.Context) error {
	corpus, warnings, err := c.Corpus(c.Scenario)
	if err != nil {
		return err
	}
	c.warnings = append(c.warnings, warnings...)
	for i, file := range slices.Concat(corpus, c.From) {
		if file.Scenario != c.Name {
			continue
		}
		if file.Players != c.Players {
			return fmt.Errorf("%s has %d players, and %s has %d", file.Path, file.Players, c.Name, c.Players)
		}
		m, err := readMatch(file, search.MostInputs)
		if err != nil {
			return err
		}
		if m.Ticks() < file.Ticks {
			c.warn("only the first %d ticks of %s are searched from", m.Ticks(), file.Path)
		}
		entry, err := c.addToPool(ctx, m)
		if err != nil {
			return err
		}
		if fromCorpus := i < len(corpus); fromCorpus {
			c.corpusFiles = append(c.corpusFiles, file.Path)
			if entry != nil {
				c.fileOf[entry.ID] = file.Path
				c.corpusCrashes = c.corpusCrashes || entry.Crash != nil
			}
		} else if err := c.judge(ctx, m, check.All()); err != nil {
			return err
		}
	}
	return nil
}

// addToPool offers a match to the pool, and returns its entry, or nil if it adds nothing.
func (c *campaign) addToPool(ctx context.Context, m protocol.Match) (*protocol.Entry, error) {
	entry, err := c.single.try(ctx, c.pool.entries, m)
	if err != nil || !c.pool.offer(entry) {
		return nil, err
	}
	return entry, nil
}

func (c *campaign) warn(format string, args ...any) {
	c.warnings = append(c.warnings, result.Warning{Scenario: c.Name, Message: fmt.Sprintf(format, args...)})
}
