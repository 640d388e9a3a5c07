package ingest

import (
	_ "embed"
	"fmt"
	"strings"

	"mull/internal/host"
	"mull/internal/lessons"
	"mull/internal/text"
	"mull/internal/text/redact"
)

var (
	//go:embed triage.md
	triageInstructions string
	//go:embed write.md
	writeInstructions string
)

// The actions of a choice.
const (
	create  = "create"
	update  = "update"
	resolve = "resolve"
)

// choice is a page that the triage wants changed.
type choice struct {
	Action    string   `json:"action"`
	Section   string   `json:"section"`
	Lesson    string   `json:"lesson"`
	Topic     string   `json:"topic"`
	Citations []string `json:"citations"`
}

// written is the model's text for a choice, by its number.
type written struct {
	Number    int             `json:"number"`
	Title     string          `json:"title"`
	Summary   string          `json:"summary"`
	Fields    []lessons.Field `json:"fields"`
	Paths     []string        `json:"paths"`
	Citations []string        `json:"citations"`
	Reuse     []string        `json:"reuse"`
	Cost      []string        `json:"cost"`
}

func citationsSchema() host.Schema { return host.Array(host.String("A label from the evidence")) }

func describeSections(format lessons.Format) string {
	out := "# Sections\n\n"
	for _, s := range format.Sections {
		out += fmt.Sprintf("- %s (%s). Purpose: %s.", s.Folder, s.Name, text.Clip(text.Line(s.Purpose), replyLength))
		if len(s.EntryFields) > 0 {
			out += " Entry fields: " + text.Line(strings.Join(s.EntryFields, ", ")) + "."
		}
		out += "\n"
	}
	return redact.Text(out)
}

func triageQuestion(listing lessons.Listing, exhibits []exhibit) host.Question {
	const room = 20_000
	existing := "# Lessons\n\n"
	for _, l := range listing.Lessons {
		if l.Open() && len(existing) < room {
			existing += fmt.Sprintf("- %s: %s. %s\n", text.Line(l.ID), l.Title, text.Clip(l.Gist(), quoteLength))
		}
	}
	var folders []string
	for _, section := range listing.Format.Sections {
		folders = append(folders, section.Folder)
	}
	return host.Question{
		Instructions: triageInstructions, Input: describeSections(listing.Format) + "\n" + existing + "\n" + present(exhibits),
		Schema: host.Object(map[string]host.Schema{"pages": host.Array(host.Object(map[string]host.Schema{
			"action":  host.String("What to do", create, update, resolve),
			"section": host.String("Where a new lesson goes", folders...), "lesson": host.String("The id of the lesson to update or resolve"),
			"topic": host.String("What the page should say, in a line"), "citations": citationsSchema(),
		}, "section", "lesson"))}),
	}
}

func writeQuestion(listing lessons.Listing, choices []choice, exhibits []exhibit) host.Question {
	pages := "# Pages\n"
	for i, c := range choices {
		pages += fmt.Sprintf("\n%d. In %s: %s\n", i+1, c.Section, text.Clip(text.Line(c.Topic), signalLength))
		if l, ok := listing.Linked(c.Lesson); ok && c.Action == update {
			pages += "It says now: " + l.Title + ". " + l.Gist() + "\n"
		}
	}
	return host.Question{
		Instructions: writeInstructions, Input: describeSections(listing.Format) + "\n" + pages + "\n" + present(exhibits),
		Schema: host.Object(map[string]host.Schema{"pages": host.Array(host.Object(map[string]host.Schema{
			"number": {"type": "integer", "minimum": 1}, "title": host.String("The rule"), "summary": host.String("What to do, and why"),
			"fields":    host.Array(host.Object(map[string]host.Schema{"name": host.String("An entry field"), "text": host.String("One sentence")})),
			"paths":     host.Array(host.String("A file from the evidence")),
			"citations": citationsSchema(),
			"reuse":     host.Array(host.String("A reuse check that holds", ReuseChecks...)),
			"cost":      host.Array(host.String("How it was costly to learn", CostChecks...)),
		}, "fields", "paths", "cost"))}),
	}
}
