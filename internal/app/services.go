package app

import (
	"mull/internal/app/relapse"
	"mull/internal/app/repeats"
	"mull/internal/app/stats"
	"mull/internal/app/suggest"
	"mull/internal/host/budget"
	"mull/internal/instructions/tune"
	"mull/internal/lessons/ingest"
	"mull/internal/project/config"
	"mull/internal/recall"
)

// Budget returns the ledger of costs, with the daily cap that all unattended work shares.
func (a *App) Budget() budget.Budget {
	return budget.Budget{State: a.Dirs.Paths(), Config: a.Config, Clock: a.Clock}
}

// Recall returns what answers a prompt or a failure from the project's past.
func (a *App) Recall() recall.Recaller {
	return recall.Recaller{
		Project: a.Project,
		Config:  a.Config,
		Host:    a.Host,
		Paths:   a.Dirs.Paths(),
		History: a.History,
		Lessons: a.Lessons,
		Clock:   a.Clock,
	}
}

// Ingest returns what makes the project's lessons.
func (a *App) Ingest() ingest.Ingester {
	return ingest.Ingester{
		Project: a.Project,
		Paths:   a.Dirs.Paths(),
		History: a.History,
		Lessons: a.Lessons,
		Clock:   a.Clock,

		EndedSessions: a.EndedSessions,
	}
}

// IngestAsker returns an asker with the model and the cost cap that the settings give an ingest.
func (a *App) IngestAsker() *budget.Asker {
	call := budget.Call{Purpose: budget.Ingest, Model: a.ModelConfig().Get(config.IngestModel), Project: a.Project.Identity}
	return a.Budget().Asker(a.Host.ModelAt(a.place()), call, a.Config.Number(config.IngestCost))
}

// Tune returns what edits instruction files from the project's history.
func (a *App) Tune() tune.Tuner {
	return tune.Tuner{
		Dirs:    a.Dirs,
		Config:  a.Config,
		Project: a.Project,
		History: a.History,
		Files:   a.instructionList,
		Model:   a.Host.ModelAt(a.place()),
		Budget:  a.Budget(),
		Clock:   a.Clock,
	}
}

// Suggest returns what turns the project's history into suggested seeds.
func (a *App) Suggest() suggest.Suggester {
	return suggest.Suggester{
		Project:  a.Project,
		Config:   a.Config,
		Paths:    a.Dirs.Paths(),
		Seeds:    a.Seeds,
		History:  a.History,
		Lessons:  a.Lessons,
		Relapses: relapse.Tracker{Project: a.Project, Paths: a.Dirs.Paths(), History: a.History, Repeats: a.Repeats()},
		Repeats:  a.Repeats(),
		Triggers: a.Triggers(),
		Clock:    a.Clock,
	}
}

// Repeats returns what finds the things that the user keeps saying.
func (a *App) Repeats() repeats.Finder {
	return repeats.Finder{Project: a.Project, Paths: a.Dirs.Paths(), History: a.History, Lessons: a.Lessons, Clock: a.Clock}
}

// Meter returns what takes the figures of mull stats.
func (a *App) Meter() stats.Meter {
	return stats.Meter{
		Host:    a.Host,
		Dirs:    a.Dirs,
		Project: a.Project,
		Seeds:   a.Seeds,
		History: a.History,
		Budget:  a.Budget(),
		Clock:   a.Clock,
	}
}
