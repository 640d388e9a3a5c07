package suggest

import (
	"fmt"
	"slices"
	"strings"

	"mull/internal/history"
	"mull/internal/text"
	"mull/seeds"
)

// FromSession returns a seed that tells a session's story, for the user to take further.
func FromSession(story history.Story) seeds.Content {
	const mostTasks = 6
	var asked, files []string
	for _, task := range story.Tasks {
		if len(asked) < mostTasks {
			asked = append(asked, "- "+prose(history.Headline(task.Prompt)))
		}
		files = append(files, task.Files...)
	}
	transcript := ""
	if story.Transcript != "" && !story.SourceLost {
		transcript = "Transcript: " + code(story.Transcript)
	}
	content := seeds.Content{
		Title:   "Session: " + oneLine(story.Title, titleLength),
		Anchors: anchors(files),
		Rationale: paragraphs(
			fmt.Sprintf("From session %s on %s, which asked for:", text.ShortID(story.ID), day(story.Started)),
			strings.Join(asked, "\n"),
			listSignals(story, history.Unfinished, "It ended with work open:", prose),
			listSignals(story, history.Correction, "The agent was corrected:", prose),
			listSignals(story, history.Error, "Errors:", code),
			transcript,
		),
	}
	return content.Citing([]seeds.Source{{Session: story.ID}}, false)
}

// listSignals quotes the first different signals of a kind under a heading. It is "" if there are none.
func listSignals(story history.Story, kind history.Kind, heading string, quote func(string) string) string {
	var lines []string
	for _, s := range story.Signals {
		line := "- " + quote(s.Text)
		if s.Kind == kind && len(lines) < mostQuotes && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return ""
	}
	return paragraphs(heading, strings.Join(lines, "\n"))
}
