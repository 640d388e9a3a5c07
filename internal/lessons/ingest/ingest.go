package ingest

import (
	"mull/internal/history"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/state"
	"mull/internal/system/clock"
)

// Ingester makes one project's lessons.
type Ingester struct {
	Project project.Project
	Paths   state.Folder
	History *history.Store
	Lessons *lessons.Store
	Clock   clock.Clock
}

func (s Ingester) scope() history.Scope { return history.Scope{Project: s.Project.Identity} }
