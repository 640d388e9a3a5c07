package claude

import "mull/internal/host/transcript"

// OutputPhrases are Claude Code's, with those that users' own hooks commonly refuse with.
var OutputPhrases = transcript.OutputPhrases{
	ExitHeaders: []string{"Exit code ", "Error: Exit code "},
	Framing: []string{
		"Shell cwd was reset", "(No content)", "(Bash completed with no output)",
		"<sandbox_violations>", "</sandbox_violations>",
	},
	Refusals: []string{
		"<tool_use_error>", "Sibling tool call errored", "The user doesn't want to", "User rejected",
		"Permission to use ", "Permission for this ", "Claude requested permissions",
		"This command requires approval", "This Bash command contains", "PreToolUse:", "Hook PreToolUse",
		"Blocked by hook", "Blocked:", "BLOCKED:", "Tool permission request failed",
		"Command running in background", "Command was manually backgrounded", "Cancelled:",
	},
	Interruptions: []string{
		"[Request interrupted", "Command timed out", "<error>Command was aborted", "Interrupted by user",
	},
}
