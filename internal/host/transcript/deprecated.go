package transcript

import "mull/internal/system/git"

// These are deprecated: use Library.ResumeCommand.
const (
	Codex Agent = "codex"
	Pi    Agent = "pi"
)

// These are set by host/claude/transcript_deprecated.go, which goes with this file.
var (
	// ClaudeCategory is deprecated: package claude has toolCategory.
	ClaudeCategory func(tool string) Category
	// PromptLibrary serves Checkpoint.Prompts.
	PromptLibrary Library
)

// Prompts is deprecated: use Library.CheckpointPrompts.
func (c *Checkpoint) Prompts(objects *git.Objects) []Event {
	return PromptLibrary.CheckpointPrompts(c, objects)
}
