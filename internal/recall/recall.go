package recall

import (
	"mull/internal/history"
	"mull/internal/host"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/project/state"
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
