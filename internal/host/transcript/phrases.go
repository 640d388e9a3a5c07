package transcript

// OutputPhrases are how the lines begin that a host puts in a shell command's output.
type OutputPhrases struct {
	// ExitHeaders are followed by the exit status.
	ExitHeaders []string
	// Framing lines say nothing of how the command went.
	Framing []string
	// Refusals stand in place of any output, since the command did not run to its end.
	Refusals []string
	// Interruptions may follow some output.
	Interruptions []string
}
