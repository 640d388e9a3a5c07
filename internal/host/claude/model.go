package claude

import (
	"strings"

	"mull/internal/host"
)

// PriceOf goes by the family that a model's name holds. Claude Code writes its input to the prompt cache,
// which costs a quarter more than the list price.
func (Host) PriceOf(model string) host.Price {
	switch {
	case strings.Contains(model, "haiku"):
		return host.Price{Input: 1.25, Output: 5}
	case strings.Contains(model, "sonnet"):
		return host.Price{Input: 3.75, Output: 15}
	}
	return host.Price{Input: 6.25, Output: 25}
}

// NameOf runs only Anthropic's models.
func (Host) NameOf(provider, id string) (string, bool) { return id, provider == "anthropic" }
