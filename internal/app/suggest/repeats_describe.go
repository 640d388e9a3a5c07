package suggest

import (
	"fmt"
	"strings"

	"mull/internal/app/repeats"
	"mull/internal/history/repeat"
	"mull/internal/text"
	"mull/seeds"
)

// describeRepeat titles the seed as the rule itself, so that keeping it needs no typing.
func describeRepeat(item repeats.Item) candidate {
	const longestRule = 300
	newest := repeat.OnePerSession(item.Messages)
	var sources []seeds.Source
	for _, m := range newest {
		sources = append(sources, seeds.Source{Session: m.Session, UUID: m.UUID, Line: m.Line})
	}
	return candidate{
		sources: sources,
		trigger: item.Trigger,
		tried:   item.Tried,
		content: seeds.Content{
			Title:     oneLine(item.Text, longestRule),
			Kind:      "process",
			Rationale: paragraphs(standingOf(item), quoteMessages(newest), artifactFor(item)),
		},
	}
}

func standingOf(item repeats.Item) string {
	standing := fmt.Sprintf("You have asked for this in %d sessions.", item.Sessions)
	switch {
	case item.Sessions == 1:
		standing = "You worded this as a lasting rule."
	case item.FoundBy == repeats.ByWords:
		// Shared words prove no more than this.
		standing = fmt.Sprintf("You have typed this, or words like it, in %d sessions.", item.Sessions)
	}
	if item.OtherProjects > 0 {
		standing += " You repeat it in " + text.Count(item.OtherProjects, "other project") + " too, so it could be kept everywhere."
	}
	if item.WrittenIn != "" {
		standing += " It is written in " + code(item.WrittenIn) + " already, and you had to say it anyway."
	}
	return standing
}

func quoteMessages(messages []repeat.Message) string {
	var lines []string
	for _, m := range messages[:min(len(messages), mostQuotes)] {
		where := "session " + text.ShortID(m.Session)
		if m.Line > 0 {
			where += fmt.Sprintf(", line %d", m.Line)
		}
		lines = append(lines, "- "+prose(m.Quote)+" ("+where+")")
	}
	if more := len(messages) - mostQuotes; more > 0 {
		lines = append(lines, "- and in "+text.Count(more, "more session"))
	}
	return strings.Join(lines, "\n")
}

func artifactFor(item repeats.Item) string {
	switch {
	case item.Kind == repeat.Routine:
		return "Artifact: a skill or slash command that carries out these steps, so that one word asks for them."
	case item.WrittenIn != "":
		return "Artifact: a trigger for it, or a check that enforces it (a test or a lint rule), in place of more prose."
	}
	return "Artifact: a kept rule (Ctrl+L), which every session is given, or a check that enforces it."
}
