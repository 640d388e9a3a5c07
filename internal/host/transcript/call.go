package transcript

import (
	"strings"
	"time"
)

// ToolCall is a call of a tool and, once it has ended, its result.
type ToolCall struct {
	CallID string
	// Tool is the host's own name for it. Only a person should go by that; code goes by Category.
	Tool     string
	Category Category
	// Command is a shell's command line.
	Command string
	// Paths are the files that the call reads or edits, or the folder that it searches.
	Paths []string
	// Added returns the text that an edit brings in. It is nil for any other call.
	Added func() string
	// Skill is the name of the skill that the call runs, if it does.
	Skill string
	// Background is set for a command whose result says only that it has started.
	Background bool
	Todos      []Todo

	// Arguments are the call's as the host wrote them, by which the same call is known again.
	// Only a hook reports them, and Pattern and Duration.
	Arguments string
	// Pattern is the glob by which a search picks its files.
	Pattern  string
	Duration time.Duration

	// Output is a function because most output is never looked at, and decoding it is most of the work.
	// It is nil until the call has ended.
	Output func() string
	Failed bool
	// HiddenFailure is the host's own finding that a pipe hid a failing check.
	HiddenFailure bool
}

// NewLines returns the lines of a replacement that the replaced text does not have.
func NewLines(replaced, replacement string) string {
	had := map[string]bool{}
	for line := range strings.Lines(replaced) {
		had[strings.TrimSpace(line)] = true
	}
	var added strings.Builder
	for line := range strings.Lines(replacement) {
		if !had[strings.TrimSpace(line)] {
			added.WriteString(strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	return added.String()
}
