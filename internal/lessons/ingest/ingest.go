// Package ingest makes lessons, in three ways.
//
//   - Submit takes a lesson that a person or an agent wrote. An agent's must pass the gate.
//   - FromHistory and FromChanges write what history shows by itself: the findings.
//     Rederive brings those lessons up to today's rules.
//   - WithModel has a model read history, and checks what it writes.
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
	// EndedSessions have only just been active, but are known to be over.
	EndedSessions []string
}

func (in Ingester) scope() history.Scope { return history.Scope{Project: in.Project.Identity} }
