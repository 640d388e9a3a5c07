package pi

import "mull/internal/host/transcript"

// OutputPhrases are pi's.
var OutputPhrases = transcript.OutputPhrases{
	ExitHeaders:   []string{"Command exited with code "},
	Framing:       []string{"(no output)"},
	Interruptions: []string{"Command aborted"},
}
