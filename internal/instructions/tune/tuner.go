// Package tune has a model propose small edits to a Markdown file from evidence, and applies those that
// code can vouch for.
//
// Propose gives a Proposal, and Apply writes the edits that the user takes. Every edit is placed in the
// file as it was, never in another's result, so that any choice of them is as safe as the whole.
package tune

import (
	"mull/internal/history"
	"mull/internal/host"
	"mull/internal/host/budget"
	"mull/internal/instructions"
	"mull/internal/instructions/tunelog"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/system/clock"
)

// Tuner tunes files from one project's history.
type Tuner struct {
	Dirs    config.Dirs
	Config  config.Config
	Project project.Project
	// Files lists the instruction files, among which the usual target is.
	Files   func() instructions.Files
	History *history.Store
	Model   host.Model
	Budget  budget.Budget
	Clock   clock.Clock
	// Denied has the files that are not sent to the model.
	Denied host.Denied
}

func (tuner Tuner) log() tunelog.Log { return tunelog.Open(tuner.Dirs.Paths()) }
