package hosts

import (
	"mull/internal/host/claude"
	"mull/internal/host/codex"
	"mull/internal/host/pi"
	"mull/internal/host/transcript"
)

// OutputPhrases returns what any host may put in a command's output.
func OutputPhrases() transcript.OutputPhrases {
	var all transcript.OutputPhrases
	for _, each := range []transcript.OutputPhrases{claude.OutputPhrases, codex.OutputPhrases, pi.OutputPhrases} {
		all.ExitHeaders = append(all.ExitHeaders, each.ExitHeaders...)
		all.Framing = append(all.Framing, each.Framing...)
		all.Refusals = append(all.Refusals, each.Refusals...)
		all.Interruptions = append(all.Interruptions, each.Interruptions...)
	}
	return all
}
