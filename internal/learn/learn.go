// Package learn brings a project up to date: first its history, and then all that mull makes of that by itself.
package learn

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"mull/internal/app/suggest"
	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/host/agent"
	"mull/internal/lessons/ingest"
	"mull/internal/project/config"
	"mull/internal/recall"
	"mull/internal/stores"
	"mull/internal/system/git"
)

// Result counts what was made.
type Result struct {
	Suggested int `json:"suggested"`
	Lessons   int `json:"lessons"`
}

// CatchUp updates the index for the project and derives from it. The report's problems are among the errors.
func CatchUp(ctx context.Context, s stores.Set) error {
	stamp := gitStamp(s)
	report, err := s.History.Update(ctx, history.Request{Scope: s.Scope()})
	if err == nil {
		_, err = Derive(ctx, s)
	}
	// Also after a failure, which would otherwise hold up the start of every session.
	if Behind(s) && ctx.Err() == nil {
		_ = safefile.Write(stampPath(s), []byte(stamp))
	}
	return errors.Join(append(report.Problems, err)...)
}

// Derive writes the lessons, recall's memory and the suggested seeds that the index gives with no model.
func Derive(ctx context.Context, s stores.Set) (Result, error) {
	report := ingest.NewReport()
	var ingestErr error
	if automatic(s) {
		ingestErr = ingest.FromHistory(ctx, s, report)
	}
	_, recallErr := recall.Refresh(ctx, s)
	suggested, err := suggest.Refresh(ctx, s)
	return Result{len(suggested), len(report.Created)}, errors.Join(ingestErr, recallErr, err)
}

func automatic(s stores.Set) bool {
	return s.Config.Bool(config.Enabled) && s.Config.Get(config.IngestMode) == config.Auto
}

func stampPath(s stores.Set) string {
	return filepath.Join(s.Dirs.State, "cache", "learned", filepath.Base(s.Lessons.PrivateDir()))
}

func gitStamp(s stores.Set) string {
	if worktree, ok := git.Open(s.Project.Identity); ok {
		return strconv.FormatUint(worktree.Stamp(), 16)
	}
	return ""
}

// Behind reports whether the repository has moved since lessons were last drawn from it. It runs no git.
func Behind(s stores.Set) bool {
	seen, _ := os.ReadFile(stampPath(s))
	return automatic(s) && string(seen) != gitStamp(s)
}

// WithModel runs the ingest that the setting auto_ingest allows, within what is left of today's caps.
func WithModel(ctx context.Context, s stores.Set) error {
	if _, err := agent.Find(); !s.Config.Bool(config.AutoIngest) || err != nil {
		return nil //nolint:nilerr // With no claude there is only the free ingest.
	}
	// One project at a time, so that the caps hold across them.
	return safefile.LockedUntil(ctx, filepath.Join(s.Dirs.State, "auto-ingest.lock"), func() error {
		asker, now := ingest.NewAsker(s), time.Now()
		asker.Unattended = true
		asker.BudgetUSD = min(asker.BudgetUSD, s.Config.Number(config.DailyCost)-agent.SpentUnattended(s.Dirs.State, now, ""),
			s.Config.Number(config.AutoIngestCost)-agent.SpentUnattended(s.Dirs.State, now, asker.Purpose))
		err := ingest.WithModel(ctx, s, asker, ingest.NewReport(), func(int, int) {})
		if errors.Is(err, agent.ErrOverBudget) || errors.Is(err, ingest.ErrBusy) {
			return nil
		}
		return err
	})
}
