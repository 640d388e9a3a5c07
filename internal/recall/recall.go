// Package recall picks, with no model, the lessons, past tasks and known fixes that bear on what an agent is doing.
// It speaks rarely: a hint that is wrong costs more than one that is missing.
//
// Start at Recaller.Ask for a prompt, and at Session for what happens during a task. Both read a compact copy
// of the project's history, so that a hook need not open the index. Recaller.Update keeps that copy up to date.
// The rule for past tasks is in match.go.
package recall

import (
	"mull/internal/history"
	"mull/internal/host"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/project/state"
	"mull/internal/recall/given"
	"mull/internal/system/clock"
)

// Recaller answers for one project.
type Recaller struct {
	Project project.Project
	Config  config.Config
	Paths   state.Folder
	Host    host.Hooks
	History *history.Store
	Lessons *lessons.Store
	Clock   clock.Clock
}

func (s Recaller) scope() history.Scope { return history.Scope{Project: s.Project.Identity} }

// mode returns the project's value of the setting "recall".
func (s Recaller) mode() string { return s.Config.In(s.Project.Identity).Get(config.Recall) }

func (s Recaller) givenTo(session string) given.Session {
	return given.Open(s.Paths, s.Project.Identity, session)
}
