package app

import (
	"context"
	"errors"
	"os"
	"strconv"

	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/lessons/ingest"
	"mull/internal/project/config"
	"mull/internal/system/git"
)

// Learned counts what was made.
type Learned struct {
	Suggested int `json:"suggested"`
	Lessons   int `json:"lessons"`
}

// CatchUp updates the index for the project and derives from it. The report's problems are among the errors.
func (s *App) CatchUp(ctx context.Context) error {
	stamp := s.gitStamp()
	report, err := s.History.Update(ctx, history.Request{Scope: s.Scope()})
	if err == nil {
		_, err = s.Derive(ctx)
	}
	// Also after a failure, which would otherwise hold up the start of every session.
	if s.Behind() && ctx.Err() == nil {
		_ = safefile.Write(s.stampPath(), []byte(stamp))
	}
	return errors.Join(append(report.Problems, err)...)
}

// Derive writes the lessons, recall's memory and the suggested seeds that the index gives with no model.
func (s *App) Derive(ctx context.Context) (Learned, error) {
	report := ingest.NewReport()
	var ingestErr error
	if s.automatic() {
		ingestErr = s.Ingest().FromHistory(ctx, report)
	}
	_, recallErr := s.Recall().Refresh(ctx)
	suggested, err := s.Suggest().Refresh(ctx)
	return Learned{len(suggested), len(report.Created)}, errors.Join(ingestErr, recallErr, err)
}

func (s *App) automatic() bool {
	return s.Config.Bool(config.Enabled) && s.Config.Get(config.IngestMode) == config.Auto
}

func (s *App) stampPath() string {
	return s.Dirs.Paths().Learned(s.Project.Identity)
}

func (s *App) gitStamp() string {
	if worktree, ok := git.Open(s.Project.Identity); ok {
		return strconv.FormatUint(worktree.Stamp(), 16)
	}
	return ""
}

// Behind reports whether the repository has moved since lessons were last drawn from it. It runs no git.
func (s *App) Behind() bool {
	seen, _ := os.ReadFile(s.stampPath())
	return s.automatic() && string(seen) != s.gitStamp()
}
