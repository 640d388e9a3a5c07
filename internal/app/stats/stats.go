// Package stats measures a project's work, and whether mull's rules hold, from what is already stored.
//
// Meter.Measure makes a Report, and a Sheet draws it. Nothing here calls a model.
package stats

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"mull/internal/app/relapse"
	"mull/internal/app/repeats"
	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/host"
	"mull/internal/host/budget"
	"mull/internal/host/transcript"
	"mull/internal/instructions"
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

// Report is all the figures. Days is 0 for all of history.
// Rules, lessons and files are as they are now, whatever the days.
type Report struct {
	Project     string      `json:"project,omitempty"`
	Days        int         `json:"days"`
	Sessions    int         `json:"sessions"`
	Messages    int         `json:"messages"`
	Repeats     Repeats     `json:"repeats"`
	Corrections Corrections `json:"corrections"`

	Relapses []relapse.Rule `json:"relapses"`
	Triggers []Trigger      `json:"triggers"`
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

// Seeds counts those that were written in the period and are still in the store.
// Used means that its plan was put in a prompt.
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
	ModelUSD float64 `json:"model_usd"`
	// UnpricedTokens are those of the calls for which no cost was reported.
	UnpricedTokens int64              `json:"unpriced_tokens,omitempty"`
	Calls          int                `json:"model_calls"`
	ByPurpose      map[string]float64 `json:"model_usd_by_purpose"`
	InjectedTokens int                `json:"injected_tokens"`
	ByKind         map[given.Kind]int `json:"injected_tokens_by_kind"`
}

// Meter has what the figures are taken from.
type Meter struct {
	Dirs    config.Dirs
	Project project.Project
	Host    host.Host
	Seeds   *seeds.Store
	History *history.Store
	Budget  budget.Budget
	Clock   clock.Clock
}

// Measure covers the project or all, over the last days or, for 0, all time. It takes each project's lessons.
// What cannot be read is in the error, and the rest still counts.
func (m Meter) Measure(ctx context.Context, projects []*lessons.Store, all bool, days int) (Report, error) {
	scope := history.Scope{Project: m.Project.Identity, All: all}
	var since time.Time
	if days > 0 {
		since = m.Clock.Now().AddDate(0, 0, -days)
	}
	r := Report{Days: days, Relapses: []relapse.Rule{}, Triggers: []Trigger{}}
	if !all {
		r.Project = scope.Project
	}

	var sessions []history.Session
	historyErr := m.History.Read(ctx, func(ix *history.Index) error {
		sessions = ix.Sessions(scope, since)
		r.Tasks = ix.Outcomes(scope, since)
		return nil
	})
	sessions = slices.DeleteFunc(sessions, func(s history.Session) bool { return !relapse.Counts(s) })
	r.countSessions(sessions)

	said := newSayings()
	var rulesErr, recallErr, seedsErr error
	for _, store := range projects {
		listing := store.Scan()
		r.Lessons.add(listing)
		rules, err := m.judgeRules(ctx, store, listing, said)
		r.Relapses = append(r.Relapses, rules...)
		rulesErr = errors.Join(rulesErr, err)
	}
	slices.SortStableFunc(r.Relapses, relapse.Compare)
	r.Repeats = said.in(sessions)

	r.Recall, recallErr = m.MeasureRecall(ctx, scope, since)
	r.Seeds, seedsErr = m.countSeeds(all, since)
	r.Files = m.measureFiles()
	r.Cost = m.countCost(r.Project, since)
	return r, errors.Join(historyErr, rulesErr, recallErr, seedsErr)
}

// judgeRules returns a project's rules with their records, and adds what the user has repeated there to the sayings.
func (m Meter) judgeRules(
	ctx context.Context, store *lessons.Store, listing lessons.Listing, said *sayings,
) ([]relapse.Rule, error) {
	paths := m.Dirs.Paths()
	finder := repeats.Finder{Project: store.Project, Paths: paths, History: m.History, Lessons: store, Clock: m.Clock}
	tracker := relapse.Tracker{Project: store.Project, Paths: paths, History: m.History, Repeats: finder}
	rules, logErr := tracker.Rules(listing)
	record, recordErr := finder.Record(ctx)
	judgeErr := tracker.Judge(ctx, rules, record)
	said.add(record, rules)
	return rules, errors.Join(logErr, recordErr, judgeErr)
}

func (r *Report) countSessions(sessions []history.Session) {
	var tokens transcript.Tokens
	for _, s := range sessions {
		r.Messages += s.Messages
		tokens = tokens.Plus(s.Tokens)
	}
	input := tokens.Input + tokens.CacheRead + tokens.CacheWrite
	r.Tokens = Tokens{Tokens: tokens, Total: input + tokens.Output, CacheHit: ratio(tokens.CacheRead, input)}
	r.Sessions = len(sessions)
	r.Corrections = correctionsIn(sessions)
}

func ratio[T int | int64](part, whole T) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

func (l *Lessons) add(listing lessons.Listing) {
	for _, lesson := range listing.Lessons {
		if lesson.Status != lessons.Active {
			continue
		}
		l.Active++
		section, _ := listing.Format.Of(lesson)
		switch {
		case section.Plays(lessons.Pitfalls):
			l.Pitfalls++
		case section.Plays(lessons.OpenWork):
			l.OpenWork++
		}
	}
}

func (m Meter) countSeeds(all bool, since time.Time) (Seeds, error) {
	listing, err := m.Seeds.Scan()
	scope := m.Seeds.Scope(m.Project, "")
	scope.All = all
	var count Seeds
	for _, entry := range listing.Select(scope, seeds.FilterAll, m.Clock.Now()) {
		if entry.Parked || time.UnixMilli(entry.Since).Before(since) {
			continue
		}
		count.Written++
		if entry.Expanded || entry.PlanWaiting || entry.PlanInserted {
			count.Expanded++
		}
		if entry.PlanInserted {
			count.Used++
		}
	}
	return count, err
}

// measureFiles covers the instruction files that agents read by themselves, and any others that tune has edited.
func (m Meter) measureFiles() []File {
	paths := m.usualInstructionFiles()
	tunedBytes := map[string]int{}
	runs, _ := tunelog.Open(m.Dirs.Paths()).Runs() // Finding the relapses has reported a damaged log.
	for _, run := range runs {
		if !run.Undone {
			tunedBytes[run.Target] += run.BytesAfter - run.BytesBefore
		}
		if run.Project == m.Project.Identity {
			paths = append(paths, run.Target)
		}
	}
	files := []File{}
	for i, path := range paths {
		if slices.Contains(paths[:i], path) {
			continue
		}
		data, err := safefile.Read(path, 16*safefile.MB)
		if err != nil {
			continue
		}
		files = append(files, File{
			Path:   path,
			Bytes:  len(data),
			Lines:  countLines(string(data)),
			Tokens: utf8.RuneCount(data) / charsPerToken,
			Tuned:  tunedBytes[path],
		})
	}
	return files
}

func (m Meter) usualInstructionFiles() []string {
	var paths []string
	for _, file := range instructions.List(m.Host, host.Place{Project: m.Project}, nil) {
		if file.Loaded != host.OnDemand && file.Kind != host.SettingText && file.Unread == nil {
			paths = append(paths, project.RealPath(file.Path))
		}
	}
	return paths
}

func countLines(s string) int {
	if s == "" {
		return 0
	}
	return strings.Count(strings.TrimSuffix(s, "\n"), "\n") + 1
}

// countCost covers every project if identity is "".
func (m Meter) countCost(identity string, since time.Time) Cost {
	cost := Cost{ByPurpose: map[string]float64{}, ByKind: map[given.Kind]int{}}
	for _, call := range m.Budget.Calls(since) {
		if identity != "" && call.Project != identity {
			continue
		}
		cost.Calls++
		cost.ModelUSD += call.CostUSD
		cost.UnpricedTokens += call.Tokens
		cost.ByPurpose[call.Purpose] += call.CostUSD
	}
	for _, entry := range given.Entries(m.Dirs.Paths(), identity, since) {
		cost.InjectedTokens += entry.Tokens()
		cost.ByKind[entry.Kind] += entry.Tokens()
	}
	return cost
}
