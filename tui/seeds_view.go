package tui

import (
	"cmp"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"mull/expand"
	"mull/internal/text"
	"mull/seeds"
)

func (s *seedsTab) heading() string { return fmt.Sprintf("Seeds %d", len(s.entries)) }
func (s *seedsTab) label() string   { return s.position(len(s.entries), string(s.filter())) }

// seedVersion changes whenever a seed's preview should.
type seedVersion struct {
	file uint64
	job  expand.Job
}

func (s *seedsTab) arrange(body size) tea.Cmd {
	rowCount := len(s.entries)
	if rowCount > 0 {
		rowCount += len(s.asleepNote())
	}
	s.divide(body, rowCount, s.label())

	entry := s.selected()
	if entry == nil {
		return s.showNoPreview()
	}
	sheet := s.m.seedSheet(s.regions.preview.width)
	version := seedVersion{file: entry.Version, job: s.m.background[entry.ID]}
	return s.showPreview(subject{entry.ID, version}, func() []string { return sheet.render(entry) })
}

func (s *seedsTab) view() ([]string, *tea.Cursor) { return s.compose(s.label(), s.seedRows()) }

func (s *seedsTab) seedRows() []string {
	if len(s.hits) == 0 {
		return s.emptyRows(s.emptyState())
	}
	lines := s.visibleRows(s.seedRow)
	if s.query() != "" {
		return lines
	}
	previewIsBelow := s.regions.previewY > 0
	endsInBlank := strings.TrimSpace(lines[len(lines)-1]) == ""
	if !previewIsBelow && !endsInBlank && len(lines)+1 < s.regions.lines {
		lines = append(lines, "")
	}
	return append(lines, s.asleepNote()...)
}

func (s *seedsTab) seedRow(position int) row {
	t := s.m.theme
	now := s.m.now()
	hit := s.hits[position]
	entry := s.entries[hit.Index]

	var marks []string
	if hit.InBody {
		marks = append(marks, t.dim.Render("in text"))
	}
	marks = append(marks, s.stateMarks(entry)...)
	marks = append(marks, t.dim.Render(fmt.Sprintf("%3s", text.Age(entry.Age(now)))))

	_, style := t.marker(position == s.window.selected)
	title := text.Clip(text.Line(entry.Title), 4*maxListWidth)
	job := s.m.background[entry.ID]
	step := ""
	if job.Running {
		step = job.Step
	}
	return row{
		lead:   t.stages[entry.Freshness(now)] + " ",
		title:  t.highlight(style, title, s.query(), hit.InBody),
		marks:  strings.Join(marks, " "),
		detail: cmp.Or(step, job.Failure, gist(entry.Outcome), s.rationales[entry.ID].gist),
	}
}

// stateMarks say what most needs the user's attention about a seed.
func (s *seedsTab) stateMarks(entry *seeds.Entry) []string {
	t := s.m.theme
	job := s.m.background[entry.ID]
	switch {
	case job.Running:
		return []string{t.warning.Render("running")}
	case job.Failure != "" && entry.PlanWaiting:
		return []string{t.bad.Render("failed"), t.accent.Render("plan")}
	case job.Failure != "":
		return []string{t.bad.Render("failed")}
	case entry.Standing() != "":
		return []string{t.standing(entry.Standing())}
	case entry.Undecided():
		return []string{t.dim.Render("suggested")}
	case entry.Parked:
		return []string{t.dim.Render("draft")}
	case entry.Expanded:
		return []string{t.dim.Render(t.done)}
	}
	return nil
}

// standing styles the word for where a seed stands. Only what is good news or waits for the user has colour.
func (t *theme) standing(word string) string {
	if word == "plan" || word == "done" {
		return t.accent.Render(word)
	}
	return t.dim.Render(text.Line(word))
}

// asleepNote tells of the sleeping seeds, which would otherwise seem lost.
func (s *seedsTab) asleepNote() []string {
	asleep := s.stageCounts[seeds.Asleep]
	if s.filter() != seeds.FilterActive || asleep == 0 {
		return nil
	}
	verb := "are"
	if asleep == 1 {
		verb = "is"
	}
	note := fmt.Sprintf("%d more %s asleep: %s", asleep, verb, s.m.keys.keyOrMenu(actFilter))
	return []string{"  " + s.m.theme.dim.Render(note)}
}

// emptyState says why no seed is listed, and what the user can do.
func (s *seedsTab) emptyState() (state, next string) {
	key := s.m.keys.keyOrMenu
	asleep := s.stageCounts[seeds.Asleep]
	archived := s.stageCounts[seeds.Archived]
	total := s.stageCounts[seeds.Fresh] + s.stageCounts[seeds.Growing] + asleep + archived
	switch {
	case s.scanErr != nil:
		return "The seeds could not be read.", "Fix the cause named below; the list then fills by itself."
	case s.query() != "" && total > len(s.entries):
		next = fmt.Sprintf("%s looks in the others; %s clears the search.", key(actFilter), key(actBack))
		return fmt.Sprintf("No %s seed matches.", s.filter()), next
	case s.query() != "":
		next = fmt.Sprintf("%s clears the search; %s writes a seed with this title.", key(actBack), key(actNew))
		return "No seed matches.", next
	case total == 0:
		return "No seeds in this project yet.", "A seed is something worth a look later. " + s.waysToAFirstSeed()
	case s.filter() == seeds.FilterActive:
		next = fmt.Sprintf("%s shows them; %s writes a new one.", key(actFilter), key(actNew))
		return fmt.Sprintf("No active seeds; %d asleep, %d archived.", asleep, archived), next
	case s.filter() == seeds.FilterOutdated:
		return "No seed is asleep.", key(actFilter) + " shows the archived ones."
	}
	return "Nothing is archived.", key(actFilter) + " shows all seeds."
}

func (s *seedsTab) waysToAFirstSeed() string {
	key := s.m.keys.keyOrMenu
	if !s.m.hasDraft() {
		return key(actNew) + " writes one, and your agent's reflection skill notes some."
	}
	const ways = "%s writes one, %s parks your draft as one, and %s edits the draft. Your agent's reflection skill notes some."
	return fmt.Sprintf(ways, key(actNew), key(actPark), key(actEditDraft))
}
