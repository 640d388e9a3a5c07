package config

import "github.com/tidwall/gjson"

// modelChosenField, in mull's own file, records that the agent's model was set through mull.
// The shared file spells out every default, so the default there is no choice.
const modelChosenField = "model_chosen"

// Chosen reports whether the user has set a setting, as opposed to leaving it at its default.
func (c Config) Chosen(name string) bool {
	value, isSet := c.values[name]
	setting, _ := Lookup(name)
	if name != Model || value != setting.Default {
		return isSet
	}
	recorded, _, _ := c.Own(modelChosenField)
	return c.Bool(modelChosenField) || recorded.Type == gjson.True
}

// Choose is With for a value that the user has asked for, even if it is the default.
func (c Config) Choose(name, value string) Config {
	c = c.With(name, value)
	if name == Model {
		c.values[modelChosenField] = "true"
	}
	return c
}

// ModelSettings are the settings that name a model to ask.
var ModelSettings = []string{Model, IngestModel, TuneModel}
