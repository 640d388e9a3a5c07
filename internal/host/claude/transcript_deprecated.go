package claude

import "mull/internal/host/transcript"

// This goes with host/transcript/deprecated.go.
func init() {
	transcript.ClaudeCategory = toolCategory
	transcript.PromptLibrary = transcript.NewLibrary(Host{})
}
