package ingest

import (
	_ "embed"
	"fmt"
	"slices"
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

// writtenPage is the model's text for a choice, by its number.
type writtenPage struct {
	Number    int             `json:"number"`
	Title     string          `json:"title"`
	Summary   string          `json:"summary"`
	Fields    []lessons.Field `json:"fields"`
	Paths     []string        `json:"paths"`
	Citations []string        `json:"citations"`
	Reuse     []string        `json:"reuse"`
	Cost      []string        `json:"cost"`
}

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

func describeLessons(listing lessons.Listing) string {
	const room = 20_000
	out := "# Lessons\n\n"
	for _, l := range listing.Lessons {
		if l.Open() && len(out) < room {
			out += fmt.Sprintf("- %s: %s. %s\n", text.Line(l.ID), l.Title, text.Clip(l.Gist(), quoteLength))
		}
	}
	return out
}

func describeChoices(listing lessons.Listing, choices []choice) string {
	out := "# Pages\n"
	for i, c := range choices {
		out += fmt.Sprintf("\n%d. In %s: %s\n", i+1, c.Section, text.Clip(text.Line(c.Topic), signalLength))
		if l, ok := listing.Linked(c.Lesson); ok && c.Action == update {
			out += "It says now: " + l.Title + ". " + l.Gist() + "\n"
		}
	}
	return out
}

func describeEvidence(exhibits []exhibit) string {
	var out strings.Builder
	out.WriteString("# Evidence\n")
	for _, e := range exhibits {
		fmt.Fprintf(&out, "\n[%s] %s\n%s", e.citation(), lessons.DateOf(e.time), e.text)
	}
	return out.String()
}

// withTurnsBefore starts each exhibit with the turns that led up to it, but for those that are shown anyway.
func withTurnsBefore(exhibits []exhibit) []exhibit {
	isShown := map[lessons.Source]bool{}
	for _, e := range exhibits {
		isShown[e.source] = true
	}
	exhibits = slices.Clone(exhibits)
	for i, e := range exhibits {
		lead := ""
		for _, turn := range e.turnsBefore {
			if !isShown[turn.source] {
				lead += turn.text
			}
			isShown[turn.source] = true
		}
		exhibits[i].text = lead + e.text
	}
	return exhibits
}

// triageQuestion asks which pages to change. Its answer is a list of choice.
func triageQuestion(listing lessons.Listing, instructionFiles string, exhibits []exhibit) host.Question {
	page := host.Object(map[string]host.Schema{
		"action":    host.String("What to do", create, update, resolve),
		"section":   host.String("Where a new lesson goes", listing.Format.Folders()...),
		"lesson":    host.String("The id of the lesson to update or resolve"),
		"topic":     host.String("What the page should say, in a line"),
		"citations": citationsSchema(),
	}, "section", "lesson")
	parts := []string{describeSections(listing.Format), instructionFiles, describeLessons(listing), describeEvidence(exhibits)}
	return host.Question{Instructions: triageInstructions, Input: strings.Join(parts, "\n"), Schema: pagesSchema(page)}
}

// writeQuestion asks for the text of the chosen pages. Its answer is a list of writtenPage.
func writeQuestion(listing lessons.Listing, choices []choice, exhibits []exhibit) host.Question {
	field := host.Object(map[string]host.Schema{
		"name": host.String("An entry field"),
		"text": host.String("One sentence"),
	})
	page := host.Object(map[string]host.Schema{
		"number":    {"type": "integer", "minimum": 1},
		"title":     host.String("The rule"),
		"summary":   host.String("What to do, and why"),
		"fields":    host.Array(field),
		"paths":     host.Array(host.String("A file from the evidence")),
		"citations": citationsSchema(),
		"reuse":     host.Array(host.String("A reuse check that holds", ReuseChecks...)),
		"cost":      host.Array(host.String("How it was costly to learn", CostChecks...)),
	}, "fields", "paths", "cost")
	parts := []string{describeSections(listing.Format), describeChoices(listing, choices), describeEvidence(withTurnsBefore(exhibits))}
	return host.Question{Instructions: writeInstructions, Input: strings.Join(parts, "\n"), Schema: pagesSchema(page)}
}

func pagesSchema(page host.Schema) host.Schema {
	return host.Object(map[string]host.Schema{"pages": host.Array(page)})
}

func citationsSchema() host.Schema { return host.Array(host.String("A label from the evidence")) }
