package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"mull/expand"
	"mull/internal/files/jsondoc"
	"mull/internal/text"
	"mull/seeds"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(file.Fd()) }

// wantsJSON follows cc-reflection, whose callers read JSON from a pipe.
func (a *cli) wantsJSON() bool { return a.json || !a.short && !isTerminal(os.Stdout) }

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
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell + strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)+2))
		}
		printCut(strings.TrimRight(line.String(), " "))
	}
}

// printCut prints a line that is safe to show, cut to the terminal if there is one.
func printCut(line string) {
	if width, _, _ := term.GetSize(os.Stdout.Fd()); width > 0 {
		line = ansi.Truncate(line, width, "…")
	}
	fmt.Println(line)
}

// printWrapped prints a text after a lead, and on a terminal continues it below itself.
func printWrapped(lead, s string) {
	const narrowest = 20
	s = text.Line(s)
	if width, _, _ := term.GetSize(os.Stdout.Fd()); width > 0 {
		s = ansi.Wrap(s, max(narrowest, width-len(lead)), "")
	}
	fmt.Println(lead + strings.ReplaceAll(s, "\n", "\n"+strings.Repeat(" ", len(lead))))
}

// printProse prints lines for a person to read. On a terminal they are made safe, and break between words.
func printProse(s string) {
	if width, _, _ := term.GetSize(os.Stdout.Fd()); width > 0 {
		s = ansi.Wordwrap(text.Printable(s), width, "")
	}
	printText(s)
}

// printText prints text that may be copied, exactly as it is into a pipe.
func printText(s string) {
	if isTerminal(os.Stdout) {
		s = text.Printable(s)
	}
	fmt.Println(strings.TrimSuffix(s, "\n"))
}

// printDiff colours a unified diff.
func printDiff(diff string) {
	styles := map[byte]ansi.Style{'+': ansi.Style{}.ForegroundColor(ansi.Green), '-': ansi.Style{}.ForegroundColor(ansi.Red), '@': ansi.Style{}.Faint()}
	for line := range strings.Lines(diff) {
		if line = strings.TrimSuffix(line, "\n"); isTerminal(os.Stdout) {
			line = text.Printable(line)
		}
		if style, ok := styles[(line + " ")[0]]; ok {
			line = styled(style, line)
		}
		fmt.Println(line)
	}
}

func printSeedTable(entries []*seeds.Entry, jobs map[string]expand.Job, now time.Time) {
	rows := [][]string{{"ID", "STATE", "AGE", "NOTE", "TITLE"}}
	for _, entry := range entries {
		var note string
		switch job := jobs[entry.ID]; {
		case job.Running:
			note = "running"
		case job.Failure != "" && entry.PlanWaiting:
			note = "failed, plan waiting"
		case job.Failure != "":
			note = "failed"
		case entry.PlanWaiting:
			note = "plan waiting"
		case entry.Expanded:
			note = "expanded"
		case entry.Undecided():
			note = "suggested"
		}
		rows = append(rows, []string{entry.ShortID(), entry.Freshness(now).String(), text.Age(entry.Age(now)), note, entry.Title})
	}
	printTable(rows)
}

// printSeeds prints a listing, or none if it is empty and for a person.
func (a *cli) printSeeds(w workspace, entries []*seeds.Entry, none string) {
	now, jobs := time.Now(), expand.Jobs(w.Dirs.State)
	switch {
	case a.wantsJSON():
		docs := make([]jsondoc.Doc, 0, len(entries))
		for _, entry := range entries {
			if seed, err := entry.Load(); err != nil {
				warn(err)
			} else {
				docs = append(docs, listed(seed, jobs, now))
			}
		}
		printJSON(docs)
	case len(entries) == 0:
		fmt.Println(none)
	default:
		printSeedTable(entries, jobs, now)
	}
}

func listed(seed seeds.Seed, jobs map[string]expand.Job, now time.Time) jsondoc.Doc {
	if job, ok := jobs[seed.ID]; ok {
		return seed.Listed(now).Set("background", job)
	}
	return seed.Listed(now)
}

func printSeed(seed seeds.Seed, job expand.Job, now time.Time) {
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
	if job.Running {
		details = append(details, "Running in the background: "+job.Step)
	} else if job.Failure != "" {
		details = append(details, "The background run failed: "+job.Failure)
	}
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
	printProse(strings.TrimSpace(strings.Join(append(parts, strings.Join(details, "\n")), "\n\n")))
}
