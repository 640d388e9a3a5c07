package transcript

import "slices"

// The first prompts of mull's own agent. They hold no text of the user's, because a host may read
// any file that a prompt mentions.
const (
	ExpandPrompt   = "Investigate the seed and write the plan."
	EnhancePrompt  = "Study the draft and write the better prompt."
	RevisionPrompt = "Read the plan in the plan file, sum it up in two lines, and ask me what to change."
)

// IsOwnPrompt reports whether a session that starts with this prompt is mull's.
func IsOwnPrompt(prompt string) bool {
	return slices.Contains([]string{ExpandPrompt, EnhancePrompt, RevisionPrompt}, prompt)
}
