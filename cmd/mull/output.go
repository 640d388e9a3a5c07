package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"mull/internal/jsondoc"
	"mull/internal/text"
	"mull/seeds"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(file.Fd()) }

// wantsJSON follows cc-reflection, whose callers read JSON from a pipe.
func (a *app) wantsJSON() bool { return a.json || !a.short && !isTerminal(os.Stdout) }

func printJSON(value any)     { fmt.Printf("%s\n", jsondoc.Indent(value)) }
func printJSONLine(value any) { fmt.Printf("%s\n", jsondoc.Marshal(value)) }

// printTable aligns rows by cells. On a terminal, the last column is cut to fit.
func printTable(rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			row[i] = text.Line(cell)
			widths[i] = max(widths[i], ansi.StringWidth(row[i]))
		}
	}
	screenWidth, _, _ := term.GetSize(os.Stdout.Fd())
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell + strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)+2))
		}
		shown := strings.TrimRight(line.String(), " ")
		if screenWidth > 0 {
			shown = ansi.Truncate(shown, screenWidth, "…")
		}
		fmt.Println(shown)
	}
}

func printSeedTable(entries []*seeds.Entry, now time.Time) {
	rows := [][]string{{"ID", "STATE", "AGE", "PLAN", "TITLE"}}
	for _, entry := range entries {
		plan := ""
		if entry.PlanWaiting {
			plan = "waiting"
		} else if entry.Expanded {
			plan = "done"
		}
		rows = append(rows, []string{entry.ShortID(), entry.Freshness(now).String(), text.Age(entry.Age(now)), plan, entry.Title})
	}
	printTable(rows)
}

// printSeeds prints a listing, or none if it is empty and for a person.
func (a *app) printSeeds(entries []*seeds.Entry, none string) {
	now := time.Now()
	switch {
	case a.wantsJSON():
		docs := make([]jsondoc.Doc, 0, len(entries))
		for _, entry := range entries {
			if seed, err := entry.Load(); err != nil {
				warn(err)
			} else {
				docs = append(docs, seed.Listed(now))
			}
		}
		printJSON(docs)
	case len(entries) == 0:
		fmt.Println(none)
	default:
		printSeedTable(entries, now)
	}
}

func printSeed(seed seeds.Seed, now time.Time) {
	facts := []string{seed.ID, seed.Freshness(now).String(), text.Ago(seed.Age(now))}
	if seed.Kind != "" {
		facts = append(facts, seed.Kind)
	}
	if seed.PlanWaiting {
		facts = append(facts, "a plan is waiting")
	}
	parts := []string{text.Line(seed.Title) + "\n" + strings.Join(facts, ", ")}
	if rationale := strings.TrimSpace(seed.Rationale); rationale != "" {
		parts = append(parts, rationale)
	}
	var details []string
	if seed.OptionsHint != "" {
		details = append(details, "Options: "+seed.OptionsHint)
	}
	for _, anchor := range seed.Anchors {
		details = append(details, strings.TrimSpace("Anchor: "+anchor.String()+"  "+text.Line(anchor.StartText)))
	}
	for _, expansion := range seed.Expansions {
		day, _, _ := strings.Cut(expansion.Timestamp, "T")
		details = append(details, fmt.Sprintf("Concluded %s: %s", day, expansion.Conclusion))
	}
	printText(strings.TrimSpace(strings.Join(append(parts, strings.Join(details, "\n")), "\n\n")))
}
