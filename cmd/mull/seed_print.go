package main

import (
	"fmt"
	"strings"
	"time"

	"mull/expand"
	"mull/internal/files/jsondoc"
	"mull/internal/text"
	"mull/seeds"
)

func printSeedTable(entries []*seeds.Entry, jobs map[string]expand.Job, now time.Time) {
	rows := [][]string{{"ID", "STATE", "AGE", "NOTE", "TITLE"}}
	for _, entry := range entries {
		state := entry.Freshness(now).String()
		note := noteOn(entry, jobs[entry.ID])
		rows = append(rows, []string{entry.ShortID(), state, text.Age(entry.Age(now)), note, entry.Title})
	}
	printTable(rows)
}

func noteOn(entry *seeds.Entry, job expand.Job) string {
	switch {
	case job.Running:
		return "running"
	case job.Failure != "" && entry.PlanWaiting:
		return "failed, plan waiting"
	case job.Failure != "":
		return "failed"
	case entry.PlanWaiting:
		return "plan waiting"
	case entry.Standing() != "":
		return entry.Standing()
	case entry.Expanded:
		return "expanded"
	case entry.Undecided():
		return "suggested"
	}
	return ""
}

// printSeeds prints a listing, or none if it is empty and for a person.
func (c *cli) printSeeds(w workspace, entries []*seeds.Entry, none string) {
	now := w.Clock.Now()
	jobs := expand.Jobs(w.Dirs.State)
	switch {
	case c.wantsJSON():
		docs := make([]jsondoc.Doc, 0, len(entries))
		for _, entry := range entries {
			seed, err := entry.Load()
			if err != nil {
				warn(err)
				continue
			}
			docs = append(docs, seedJSON(seed, jobs, now))
		}
		printJSON(docs)
	case len(entries) == 0:
		fmt.Println(none)
	default:
		printSeedTable(entries, jobs, now)
	}
}

func seedJSON(seed seeds.Seed, jobs map[string]expand.Job, now time.Time) jsondoc.Doc {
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
	parts = append(parts, strings.Join(seedDetails(seed, job), "\n"))
	printProse(strings.TrimSpace(strings.Join(parts, "\n\n")))
}

func seedDetails(seed seeds.Seed, job expand.Job) []string {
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
	return details
}
