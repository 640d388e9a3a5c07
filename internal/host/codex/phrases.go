package codex

import "mull/internal/host/transcript"

// OutputPhrases are Codex's.
var OutputPhrases = transcript.OutputPhrases{
	ExitHeaders: []string{"Exit code: ", "Process exited with code "},
	Framing:     []string{"Wall time:", "Chunk ID:", "Original token count:", "Total output lines:"},
	Refusals: []string{
		"Process running with session ID", "exec command rejected", "aborted by user",
		"failed in sandbox", "sandbox-exec:",
	},
	Interruptions: []string{"command timed out"},
}
