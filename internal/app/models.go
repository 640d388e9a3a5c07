package app

import (
	"slices"

	"mull/internal/host"
	"mull/internal/project/config"
)

// place is where a command calls a model from.
func (a *App) place() host.Place { return host.Place{Project: a.Project} }

// ModelConfig returns the settings with the models that will be asked: where the user
// has chosen none in mull, the one that they have pinned for their provider takes the default's place.
func (a *App) ModelConfig() config.Config { return a.modelConfigAt(a.place()) }

func (a *App) modelConfigAt(place host.Place) config.Config {
	pin := a.Host.PolicyAt(place).Pin
	settings := a.Config
	for _, name := range config.ModelSettings {
		if !a.Config.Chosen(name) || slices.Contains(pin.Lacks, a.Config.Get(name)) {
			settings = settings.With(name, pin.InPlaceOf(a.Config.Get(name)))
		}
	}
	return settings
}

// UnusedSettings says which of the project's settings a model call goes without, for want of trust. It may be nil.
func (a *App) UnusedSettings() error {
	return host.NotTrusted(a.Project.Root, a.Host.PolicyAt(a.place()).UnusedSettings)
}
