package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"mull/internal/app"
	"mull/internal/instructions/audit"
	"mull/internal/text"
)

// auditRows reads the files that have an edit, and so runs off the UI's goroutine.
func auditRows(a *app.App, report audit.Report) []auditRow {
	if len(report.Files) == 0 {
		return nil
	}
	files := auditRow{
		title: fmt.Sprintf("About %s a session, and %s", text.Count(report.Tokens, "token"), text.Count(len(report.Findings), "finding")),
		label: "files",
		table: report.Table(),
	}
	if report.Reading != nil {
		files.paragraphs = []string{report.Reading.Overview()}
	}
	rows := []auditRow{files}
	for _, finding := range report.Findings {
		rows = append(rows, findingRow(finding, a))
	}
	for _, memory := range report.Memories {
		rows = append(rows, auditRow{
			title:      memory.Summary,
			label:      "memory",
			paragraphs: append(strings.Split(memory.Text, "\n\n"), memory.File),
			memory:     &memory,
		})
	}
	return rows
}

func findingRow(finding audit.Finding, a *app.App) auditRow {
	row := auditRow{
		title:      finding.Detail,
		label:      strings.ReplaceAll(string(finding.Type), "_", " "),
		paragraphs: []string{finding.Where() + ": " + finding.Text},
		finding:    &finding,
		mend:       a.ProposeMend(finding),
	}
	if finding.Other != nil {
		row.paragraphs = append(row.paragraphs, finding.Other.Where()+": "+finding.Other.Text)
	}
	if finding.Rule != "" {
		row.title = finding.Rule
		row.paragraphs = append(row.paragraphs, text.Capitalised(finding.Detail), finding.Trigger)
	}
	return row
}

func (row auditRow) render(t *theme, width int) []string {
	lines := wrap(t.bold, text.Line(row.title), width)
	var table []string
	for _, line := range row.table {
		table = append(table, t.cut(line, width))
	}
	lines = appendParagraph(lines, table)
	for _, paragraph := range row.paragraphs {
		lines = appendParagraph(lines, wrap(t.plain, text.Line(paragraph), width))
	}
	return lines
}

func (s *auditScreen) arrange(body size) tea.Cmd {
	s.divide(body, len(s.rows), s.position(len(s.rows), ""))
	row, ok := s.selected()
	if !ok {
		return s.showNoPreview()
	}
	t := s.m.theme
	width := s.regions.preview.width
	id := row.title + strings.Join(row.paragraphs, "")
	return s.showPreview(subject{id, s.loads}, func() []string { return row.render(t, width) })
}

func (s *auditScreen) view() ([]string, *tea.Cursor) {
	switch {
	case s.waiting != "":
		return s.compose("", s.emptyRows(s.waiting+s.m.theme.more, ""))
	case len(s.rows) == 0:
		return s.compose("", s.emptyRows("The agent is given no instructions in this project.", "A lesson that you keep will be the first."))
	case len(s.shown) == 0:
		return s.compose("", s.emptyRows("Nothing matches.", s.m.keys.label(actBack)+" clears the search."))
	}
	return s.compose(s.position(len(s.rows), ""), s.visibleRows(s.row))
}

func (s *auditScreen) row(position int) row {
	t := s.m.theme
	shown := s.shown[position]
	_, style := t.marker(position == s.window.selected)
	detail := "The files that the agent is given"
	if shown.table == nil {
		detail = strings.Join(firstLines(shown.paragraphs, 1), "")
	}
	return row{
		lead:   " ",
		title:  style.Render(text.Line(shown.title)),
		marks:  t.dim.Render(shown.label),
		detail: detail,
	}
}
