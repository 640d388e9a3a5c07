package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"mull/internal/instructions/tune"
	"mull/internal/text"
)

func (t *tuning) heading() string {
	if len(t.takes) == 0 {
		return tuneHeading + " " + t.name
	}
	return fmt.Sprintf("%s %s: edit %d of %d", tuneHeading, t.name, t.at+1, len(t.takes))
}

func (t *tuning) arrange(body size) tea.Cmd {
	t.document.arrange(t.m.theme, body, t.render)
	return nil
}

func (t *tuning) render(width int) []string {
	th := t.m.theme
	p := t.proposal
	if p == nil {
		asking := wrap(th.plain, "Asking the model"+th.more, width)
		return append(asking, wrap(th.dim, "It may take a minute or two.", width)...)
	}
	var lines []string
	switch {
	case len(p.Edits) > 0:
		lines = t.editLines(p.Edits[t.at], width)
	case p.Batches == 0:
		const noEvidence = `There is no recent evidence, so no model was asked. "mull tune --days N" looks further back.`
		lines = wrap(th.plain, noEvidence, width)
	default:
		lines = wrap(th.bold, "There is no edit to make.", width)
	}
	if p.Batches > 0 {
		lines = appendParagraph(lines, wrap(th.dim, p.Overview(), width))
	}
	for _, skipped := range p.Skipped {
		lines = append(lines, wrap(th.dim, "Skipped "+skipped.Edit.Describe()+": "+skipped.Reason, width)...)
	}
	for _, problem := range p.Problems {
		lines = append(lines, th.warningLines(problem.Error(), width)...)
	}
	return lines
}

// editLines shows one edit: its reason, its diff and its evidence.
func (t *tuning) editLines(edit tune.Edit, width int) []string {
	th := t.m.theme
	lines := slices.Concat(
		wrap(th.bold, text.Capitalised(edit.Heading()), width),
		wrap(th.plain, text.Line(edit.Reason), width),
		th.diffLines(t.proposal.Document.Diff(edit), width),
	)
	var evidence []string
	for _, q := range edit.Evidence {
		quote := q.Quote + " (" + q.Where() + ")"
		evidence = append(evidence, hanging(th.rule.Render(th.vertical+" "), th.plain, quote, width)...)
	}
	return appendParagraph(lines, evidence)
}

// diffLines colours a unified diff, with a blank line in place of each hunk's heading.
func (t *theme) diffLines(diff string, width int) []string {
	var lines []string
	for line := range strings.Lines(diff) {
		sign := line[:1]
		style := t.dim
		switch sign {
		case "@":
			lines = append(lines, "")
			continue
		case "+":
			style = t.accent
		case "-":
			style = t.bad
		}
		lines = append(lines, hanging(style.Render(sign+" "), style, strings.TrimSuffix(line[1:], "\n"), width)...)
	}
	return lines
}
