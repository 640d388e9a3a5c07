package tune

import (
	"mull/internal/history"
	"mull/internal/host"
	"mull/internal/host/budget"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/system/clock"
)

// Tuner tunes files from one project's history.
type Tuner struct {
	Dirs    config.Dirs
	Config  config.Config
	Project project.Project
	History *history.Store
	Model   host.Model
	Budget  budget.Budget
	Clock   clock.Clock
}
