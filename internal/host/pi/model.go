package pi

import (
	"cmp"
	"slices"

	"mull/internal/host"
	"mull/internal/project/config"
)

// PolicyAt pins pi's own default model. pi has no deny rules.
func (h Host) PolicyAt(host.Place) host.Policy {
	return host.Policy{Pin: host.Pin{Model: cmp.Or(h.model, host.DefaultModel), Setting: config.PiModel}}
}

// isChoice reports whether pi must be told of a model. The short names are Claude Code's, and settings are shared with it.
func (h Host) isChoice(model string) bool {
	return !slices.Contains([]string{"", host.DefaultModel, h.model}, model) && !slices.Contains(host.ClaudeModels, model)
}

// PriceOf is a dear model's price, since pi may use any provider's. What is spent is counted as pi reports it.
func (Host) PriceOf(string) host.Price { return host.Price{Input: 6.25, Output: 25} }

// NameOf runs any provider's model, and names it with its provider.
func (Host) NameOf(provider, id string) (string, bool) { return provider + "/" + id, true }
