package tui

import (
	"cmp"
	"context"
	"slices"
	"time"

	"mull/expand"
	"mull/internal/text"
	"mull/seeds"
)

const (
	previewAnchors   = 12
	previewCodeLines = 30
)

// seedSheet lays out a whole seed.
type seedSheet struct {
	*theme
	ctx   context.Context
	keys  keymap
	width int
	root  string
	now   time.Time
	// jobs is safe to read in the background, since the model replaces it and never changes it.
	jobs map[string]expand.Job
}

func (m *model) seedSheet(width int) seedSheet {
	return seedSheet{
		theme: m.theme,
		ctx:   m.ctx,
		keys:  m.keys,
		width: width,
		root:  m.app.Project.Root,
		now:   m.now(),
		jobs:  m.background,
	}
}

func (s seedSheet) render(entry *seeds.Entry) []string {
	seed, err := entry.Load()
	if err != nil {
		return wrap(s.bad, err.Error(), s.width)
	}
	lines := append(wrap(s.bold, text.Line(seed.Title), s.width), s.factLines(s.facts(seed), s.width)...)
	lines = appendParagraph(lines, s.job(s.jobs[seed.ID]))
	lines = appendParagraph(lines, s.conclusions(seed))
	if seed.Parked {
		lines = appendParagraph(lines, wrap(s.plain, text.Clip(seed.Rationale, maxRendered), s.width))
	} else {
		lines = appendParagraph(lines, s.markdown(seed.Rationale, s.width))
	}
	if seed.OptionsHint != "" {
		lines = appendParagraph(lines, wrap(s.plain, "Options: "+seed.OptionsHint, s.width))
	}
	if commit, ok := revertOf(seed); ok {
		return appendParagraph(lines, s.revertDiff(commit))
	}
	for _, anchor := range seed.Anchors[:min(len(seed.Anchors), previewAnchors)] {
		lines = appendParagraph(lines, s.code(anchor))
	}
	return lines
}

func (s seedSheet) facts(seed seeds.Seed) []string {
	var facts []string
	if seed.Parked {
		facts = append(facts, "parked draft")
	}
	if seed.Suggested {
		facts = append(facts, "suggested from history")
	}
	if seed.Kind != "" {
		facts = append(facts, text.Line(seed.Kind))
	}
	facts = append(facts, text.Ago(seed.Age(s.now)))
	switch seed.Freshness(s.now) {
	case seeds.Asleep:
		facts = append(facts, "asleep ("+s.keys.keyOrMenu(actWake)+" to wake it)")
	case seeds.Archived:
		facts = append(facts, "archived")
	}
	return append(facts, seed.ShortID())
}

func (s seedSheet) job(job expand.Job) []string {
	switch {
	case job.Running:
		started := job.Started.Local().Format("15:04")
		state := "Running in the background since " + started
		if job.CostUSD > 0 || job.Tokens > 0 {
			state += s.dot + text.Spent(job.CostUSD, job.Tokens)
		}
		step := s.cut(cmp.Or(text.Line(job.Step), "Starting"), s.width)
		return append(wrap(s.warning, state, s.width), s.dim.Render(step))
	case job.Failure != "":
		return s.failureLines("The background run failed: "+job.Failure, s.width)
	}
	return nil
}

// whereItStands says what has become of the seed's plan, and what the user can do about it.
func (s seedSheet) whereItStands(seed seeds.Seed) []string {
	reviews := s.keys.keyOrMenu(actAccept) + " reviews it"
	bringsBack := s.keys.keyOrMenu(actArchive) + " brings it back"
	switch seed.Standing() {
	case "plan":
		return wrap(s.accent, "A plan is waiting: "+reviews, s.width)
	case "inserted":
		return wrap(s.plain, "Its plan was inserted: "+reviews, s.width)
	case "dismissed":
		return wrap(s.plain, "Its plan was dismissed: "+reviews, s.width)
	case "settled": // Its outcome is the conclusion, which follows.
		return wrap(s.accent, "Settled, with nothing to do: "+bringsBack, s.width)
	case "done":
		return append(wrap(s.accent, "Done: "+bringsBack, s.width), wrap(s.plain, text.Line(seed.Outcome), s.width)...)
	}
	return nil
}

// conclusions come newest first, and before the rationale, which they may have overtaken.
func (s seedSheet) conclusions(seed seeds.Seed) []string {
	var lines []string
	if !s.jobs[seed.ID].Running {
		lines = s.whereItStands(seed)
	}
	for i, expansion := range slices.Backward(seed.Expansions) {
		style := s.dim
		if i == len(seed.Expansions)-1 {
			style = s.plain
		}
		conclusion := inlineMarkup.Replace(text.Line(text.Clip(expansion.Conclusion, 2000)))
		if when, err := time.Parse(time.RFC3339, expansion.Timestamp); err == nil {
			conclusion += " (" + text.Ago(s.now.Sub(when)) + ")"
		}
		lines = append(lines, hanging(s.accent.Render(s.done+" "), style, conclusion, s.width)...)
	}
	return lines
}

func (s seedSheet) code(anchor seeds.Anchor) []string {
	excerpt := anchor.Excerpt(s.root, previewCodeLines)
	lines := wrap(s.accent, text.Line(excerpt.Location), s.width)
	if excerpt.Missing != "" {
		return append(lines, s.warningLines(excerpt.Missing, s.width)...)
	}
	lines = append(lines, s.numberedCode(anchor.Path, excerpt.FirstLine, excerpt.Lines, s.width)...)
	if excerpt.Omitted > 0 {
		lines = append(lines, s.omittedLines(excerpt.Omitted))
	}
	return lines
}
