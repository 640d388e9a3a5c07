package app

import (
	"mull/internal/host"
	"mull/internal/project/config"
)

// place is where a command calls a model from.
func (a *App) place() host.Place { return host.Place{Project: a.Project} }

// ModelConfig returns the settings with the models that will be asked in the host.
func (a *App) ModelConfig() config.Config { return a.modelConfigAt(a.place()) }

func (a *App) modelConfigAt(place host.Place) config.Config {
	pin := a.Host.PolicyAt(place).Pin
	settings := a.Config
	for _, name := range config.ModelSettings {
		settings = settings.With(name, ModelFor(name, a.Config, pin))
	}
	return settings
}

// ModelFor returns the model that one of the model settings comes to. Where the user has
// chosen none in mull, the one that they have set in their agent takes the default's place.
func ModelFor(setting string, settings config.Config, pin host.Pin) string {
	switch {
	case pin.Setting != "" && settings.Get(pin.Setting) == host.DefaultModel:
		return pin.Model
	case pin.Setting != "":
		return pin.Asked(settings.Get(pin.Setting))
	case settings.Chosen(setting):
		return settings.Get(setting)
	}
	return pin.InPlaceOf(settings.Get(setting))
}

// ModelPin returns the model that the user has set in their agent.
func (a *App) ModelPin() host.Pin { return a.Host.PolicyAt(a.place()).Pin }

// UnusedSettings says which of the project's settings a model call goes without, for want of trust. It may be nil.
func (a *App) UnusedSettings() error {
	return host.NotTrusted(a.Project.Root, a.Host.PolicyAt(a.place()).UnusedSettings)
}
