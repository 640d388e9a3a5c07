package audit

import (
	"fmt"
	"strings"

	"mull/internal/host"
	"mull/internal/text"
)

var loadings = []struct {
	loaded  host.Loading
	heading string
}{
	{host.AtStart, "At the start of every session"},
	{host.OnDemand, "On demand"},
	{host.Never, "Never loaded"},
	{host.Elsewhere, "Not for this agent"},
}

// Table lists the files with their tokens, by when they are loaded. The memory's entries share one row.
func (r Report) Table() (lines []string) {
	for _, group := range loadings {
		var rows []string
		var total, entries, entryTokens int
		for _, file := range r.Files {
			if file.Loaded != group.loaded {
				continue
			}
			total += file.Tokens
			if file.Kind == host.MemoryEntry {
				entries++
				entryTokens += file.Tokens
			} else {
				rows = append(rows, row(file.Tokens, file.File, file.Note))
			}
		}
		if entries > 0 {
			rows = append(rows, row(entryTokens, "auto-memory", text.Count(entries, "file")))
		}
		if len(rows) > 0 {
			lines = append(lines, fmt.Sprintf("%s: about %s", group.heading, text.Count(total, "token")))
			lines = append(lines, rows...)
		}
	}
	return lines
}

func row(tokens int, name, note string) string {
	if note != "" {
		name += " (" + note + ")"
	}
	return fmt.Sprintf("%8d  %s", tokens, strings.TrimSpace(text.Line(name)))
}

// Overview says what the model found, and what that cost.
func (r Ranked) Overview() string {
	broken := 0
	for _, each := range r.Triggers {
		if each.Fired > 0 {
			broken++
		}
	}
	found := fmt.Sprintf("%s found %s that a trigger can check, for %s.",
		host.ModelAsSubject(r.Model), text.Count(len(r.Triggers), "rule"), text.Spent(r.CostUSD, r.Tokens))
	if len(r.Triggers) == 0 {
		return found
	}
	return fmt.Sprintf("%s Your history breaks %d of them.", found, broken)
}
