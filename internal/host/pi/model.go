package pi

import (
	"cmp"
	"slices"

	"mull/internal/host"
)

// ownDefault stands for the model that pi picks by itself.
const ownDefault = host.DefaultModel

// PolicyAt pins pi's own default model. pi has no deny rules.
func (h Host) PolicyAt(host.Place) host.Policy {
	return host.Policy{Pin: host.Pin{Model: cmp.Or(h.model, ownDefault), Lacks: host.ClaudeModels}}
}

// isChoice reports whether pi must be told of a model. The short names are Claude Code's, and settings are shared with it.
func (h Host) isChoice(model string) bool {
	return !slices.Contains([]string{"", ownDefault, h.model, "opus", "sonnet", "haiku"}, model)
}

// PriceOf is a dear model's price, since pi may use any provider's. What is spent is counted as pi reports it.
func (Host) PriceOf(string) host.Price { return host.Price{Input: 6.25, Output: 25} }
