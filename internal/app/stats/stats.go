// Package stats measures a project's work, and whether mull's rules hold, from what is already stored. It calls no model.
package stats

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"mull/internal/app/relapse"
	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/host/budget"
	"mull/internal/host/transcript"
	"mull/internal/instructions/tunelog"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/recall/given"
	"mull/internal/system/clock"
	"mull/seeds"
)

// charsPerToken is a rough figure for English and code.
const charsPerToken = 4

// Report is all the figures. Days is 0 for all of history. Rules, lessons and files are as they are now, whatever the days.
type Report struct {
	Project     string      `json:"project,omitempty"`
	Days        int         `json:"days"`
	Sessions    int         `json:"sessions"`
	Messages    int         `json:"messages"`
	Corrections Corrections `json:"corrections"`

	Relapses []relapse.Rule `json:"relapses"`
	Lessons  Lessons        `json:"lessons"`
	Seeds    Seeds          `json:"seeds"`
	// Tasks counts those with edits.
	Tasks  map[history.Outcome]int `json:"tasks"`
	Tokens Tokens                  `json:"tokens"`
	Files  []File                  `json:"instruction_files"`
	Recall Recall                  `json:"recall"`
	Cost   Cost                    `json:"cost"`
}

// Lessons counts the active ones.
type Lessons struct {
	Active   int `json:"active"`
	Pitfalls int `json:"pitfalls"`
	OpenWork int `json:"open_work"`
}

// Seeds counts those that were written in the period and are still in the store. Used means that its plan was put in a prompt.
type Seeds struct {
	Written  int `json:"written"`
	Expanded int `json:"expanded"`
	Used     int `json:"used"`
}

// Tokens are the agents'. CacheHit is the share of all input that was read from the cache.
type Tokens struct {
	transcript.Tokens
	Total    int64   `json:"total"`
	CacheHit float64 `json:"cache_hit"`
}

// File is an instruction file. Tokens is an estimate.
type File struct {
	Path   string `json:"path"`
	Bytes  int    `json:"bytes"`
	Lines  int    `json:"lines"`
	Tokens int    `json:"tokens"`
	// Tuned is how many bytes tune has added to it, or taken away.
	Tuned int `json:"tuned_bytes"`
}

// Cost is mull's own. Dollars are claude's estimates, and tokens are mull's.
type Cost struct {
	ModelUSD       float64            `json:"model_usd"`
	Calls          int                `json:"model_calls"`
	ByPurpose      map[string]float64 `json:"model_usd_by_purpose"`
	InjectedTokens int                `json:"injected_tokens"`
	ByKind         map[given.Kind]int `json:"injected_tokens_by_kind"`
}

// Meter has what the figures are taken from.
type Meter struct {
	Dirs    config.Dirs
	Project project.Project
	Seeds   *seeds.Store
	History *history.Store
	Budget  budget.Budget
	Clock   clock.Clock
}

// Measure covers the project or all, over the last days or all time. What cannot be read is in the error, and the rest still counts.
func (s Meter) Measure(ctx context.Context, projects []*lessons.Store, all bool, days int) (Report, error) {
	now := s.Clock.Now()
	r, scope := Report{Days: days, Relapses: []relapse.Rule{}, Files: []File{}}, history.Scope{Project: s.Project.Identity, All: all}
	var since time.Time
	if days > 0 {
		since = now.AddDate(0, 0, -days)
	}
	if !all {
		r.Project = scope.Project
	}
	var sessions []history.Session
	historyErr := s.History.Read(ctx, func(ix *history.Index) error {
		sessions, r.Tasks = ix.Sessions(scope, since), ix.Outcomes(scope, since)
		return nil
	})
	r.countSessions(sessions)
	var err error
	for _, each := range projects {
		listing := each.Scan()
		rules, rulesErr := relapse.Tracker{Project: each.Project, Paths: s.Dirs.Paths(), History: s.History}.Find(ctx, listing)
		r.Relapses, err = append(r.Relapses, rules...), errors.Join(err, rulesErr)
		r.countLessons(listing)
	}
	slices.SortStableFunc(r.Relapses, relapse.Compare)
	var recallErr error
	r.Recall, recallErr = s.MeasureRecall(ctx, scope, since)
	r.measureFiles(s)
	r.countCost(s.Budget, r.Project, since)
	return r, errors.Join(historyErr, err, recallErr, r.countSeeds(s, all, since, now))
}

func (r *Report) countSessions(sessions []history.Session) {
	sessions = slices.DeleteFunc(sessions, func(s history.Session) bool { return !relapse.Counts(s) })
	for _, s := range sessions {
		r.Messages, r.Tokens.Tokens = r.Messages+s.Messages, r.Tokens.Plus(s.Tokens)
	}
	input := r.Tokens.Input + r.Tokens.CacheRead + r.Tokens.CacheWrite
	r.Sessions, r.Corrections, r.Tokens.Total, r.Tokens.CacheHit = len(sessions), correctionsIn(sessions), input+r.Tokens.Output, ratio(r.Tokens.CacheRead, input)
}

func ratio[T int | int64](part, whole T) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

func (r *Report) countLessons(listing lessons.Listing) {
	for _, l := range listing.Lessons {
		if l.Status != lessons.Active {
			continue
		}
		section, _ := listing.Format.Of(l)
		if r.Lessons.Active++; section.Plays(lessons.Pitfalls) {
			r.Lessons.Pitfalls++
		} else if section.Plays(lessons.OpenWork) {
			r.Lessons.OpenWork++
		}
	}
}

func (r *Report) countSeeds(s Meter, all bool, since, now time.Time) error {
	listing, err := s.Seeds.Scan()
	scope := s.Seeds.Scope(s.Project, "")
	scope.All = all
	for _, entry := range listing.Select(scope, seeds.FilterAll, now) {
		if entry.Parked || time.UnixMilli(entry.Since).Before(since) {
			continue
		}
		if r.Seeds.Written++; entry.Expanded || entry.PlanWaiting || entry.PlanInserted {
			r.Seeds.Expanded++
		}
		if entry.PlanInserted {
			r.Seeds.Used++
		}
	}
	return err
}

func (r *Report) measureFiles(s Meter) {
	var paths []string
	for _, name := range append(slices.Clone(project.InstructionFiles), ".claude/CLAUDE.md", "CLAUDE.local.md") {
		paths = append(paths, project.RealPath(filepath.Join(s.Project.Root, name)))
	}
	paths = append(paths, project.RealPath(filepath.Join(s.Dirs.Claude, "CLAUDE.md")))
	tuned := map[string]int{}
	runs, _ := tunelog.Open(s.Dirs.Paths()).Runs() // the relapses report a damaged log
	for _, run := range runs {
		if !run.Undone {
			tuned[run.Target] += run.BytesAfter - run.BytesBefore
		}
		if run.Project == s.Project.Identity {
			paths = append(paths, run.Target)
		}
	}
	for i, path := range paths {
		if data, err := safefile.Read(path, 16*safefile.MB); err == nil && slices.Index(paths, path) == i {
			lines := strings.Count(strings.TrimSuffix(string(data), "\n"), "\n") + min(1, len(data))
			r.Files = append(r.Files, File{path, len(data), lines, utf8.RuneCount(data) / charsPerToken, tuned[path]})
		}
	}
}

func (r *Report) countCost(spending budget.Budget, identity string, since time.Time) {
	r.Cost = Cost{ByPurpose: map[string]float64{}, ByKind: map[given.Kind]int{}}
	for _, call := range spending.Calls(since) {
		if identity == "" || call.Project == identity {
			r.Cost.Calls, r.Cost.ModelUSD = r.Cost.Calls+1, r.Cost.ModelUSD+call.CostUSD
			r.Cost.ByPurpose[call.Purpose] += call.CostUSD
		}
	}
	for _, entry := range given.Entries(spending.State, identity, since) {
		r.Cost.InjectedTokens += entry.Tokens()
		r.Cost.ByKind[entry.Kind] += entry.Tokens()
	}
}
