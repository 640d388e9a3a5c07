package suggest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"mull/internal/history"
	"mull/internal/text"
	"mull/seeds"
)

const (
	titleLength = 110
	quoteLength = 240
	mostQuotes  = 5
	mostAnchors = 3
)

func anchors(files []string) []seeds.Anchor {
	var found []seeds.Anchor
	for _, file := range files {
		anchor := seeds.Anchor{Path: file}
		if len(found) < mostAnchors && !slices.Contains(found, anchor) {
			found = append(found, anchor)
		}
	}
	return found
}

func sourceOf(s history.Signal) seeds.Source {
	return seeds.Source{Session: s.Session, UUID: s.UUID, Line: s.Line}
}

// sourcesOf returns the newest signal of each session.
func sourcesOf(signals []history.Signal) []seeds.Source {
	var sources []seeds.Source
	for _, s := range history.OnePerSession(signals) {
		sources = append(sources, sourceOf(s))
	}
	return sources
}

func howOften(p history.Pattern) string {
	last := day(p.Signals[0].Time)
	first := day(p.Signals[len(p.Signals)-1].Time)
	span := "on " + last
	if first != last {
		span = "from " + first + " to " + last
	}
	return fmt.Sprintf("%d times in %d sessions, %s", len(p.Signals), p.Sessions, span)
}

func quotes(signals []history.Signal, quote func(history.Signal) string) string {
	var lines []string
	signals = history.OnePerSession(signals)
	for _, s := range signals[:min(len(signals), mostQuotes)] {
		lines = append(lines, "- "+quote(s)+" "+citation(s))
	}
	if more := len(signals) - mostQuotes; more > 0 {
		lines = append(lines, "- and in "+text.Count(more, "more session"))
	}
	return strings.Join(lines, "\n")
}

func citation(s history.Signal) string {
	return fmt.Sprintf("(session %s, line %d)", text.ShortID(s.Session), s.Line)
}

func day(t time.Time) string { return t.Local().Format(time.DateOnly) }

func oneLine(s string, limit int) string {
	return text.Clip(strings.Join(strings.Fields(text.Printable(s)), " "), limit)
}

func prose(s string) string { return `"` + oneLine(s, quoteLength) + `"` }

func code(s string) string { return text.Code(oneLine(s, quoteLength)) }

// paragraphs joins the parts that are not empty.
func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}
