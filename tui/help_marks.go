package tui

import "mull/seeds"

// marksOf explains every mark that a screen may show, each in the style that it has there.
func (t *theme) marksOf(subject screen) []helpEntry {
	switch s := subject.(type) {
	case *seedsTab:
		return t.seedMarks()
	case *lessonsTab:
		return t.lessonMarks()
	case *historyTab:
		return t.sessionMarks()
	case *statsTab:
		return []helpEntry{
			{t.warning.Render("not sticking"), "A kept rule that came up again, or keeps being reworded"},
			{t.dim.Render("a dim bar"), "Under five sessions, so its rate says little"},
			{"2 of 29", "It came up in 2 sessions of 29"},
		}
	case *review:
		return t.reviewMarks()
	case *tuning:
		return []helpEntry{{t.accent.Render("+"), "A line that the edit adds"}, {t.bad.Render("-"), "A line that it removes"}}
	case *page:
		if s.title == sessionHeading {
			return t.checkMarks()
		}
	}
	return nil
}

func (t *theme) seedMarks() []helpEntry {
	return []helpEntry{
		{t.stages[seeds.Fresh], "Fresh: under a day old"},
		{t.stages[seeds.Growing], "Growing: over a day old"},
		{t.stages[seeds.Asleep], "Asleep: past its time, under the filter outdated"},
		{t.stages[seeds.Archived], "Archived"},
		{t.dim.Render("suggested"), "mull made it from your history"},
		{t.dim.Render("draft"), "A draft that you parked"},
		{t.warning.Render("running"), "It is being expanded in the background"},
		{t.bad.Render("failed"), "Its background run failed"},
		{t.standing("plan"), "A plan is waiting for you"},
		{t.standing("inserted"), "Its plan went into the prompt"},
		{t.standing("dismissed"), "You dismissed its plan"},
		{t.standing("settled"), "Its plan found nothing to do"},
		{t.standing("done"), "Its task ended in a commit or a passing check"},
		{t.dim.Render(t.done), "Expanded before; in the preview, a conclusion"},
		{t.dim.Render("in text"), "The search found it by its rationale"},
		{t.dim.Render("3h"), "Its age"},
	}
}

func (t *theme) lessonMarks() []helpEntry {
	return []helpEntry{
		{t.warning.Render(t.warn), "Something is wrong with it; the preview says what"},
		{t.accent.Render("to review"), "No session is given it until you accept it"},
		{t.dim.Render("temporary"), "It holds for now, and not for good"},
		{t.dim.Render("aged"), "Past its section's recency, so not briefed"},
		{t.dim.Render("resolved"), "Closed: it no longer applies"},
		{t.dim.Render("superseded"), "Closed: another lesson took its place"},
		{t.dim.Render("abandoned"), "Closed: it was wrong, or given up"},
		{t.accent.Render("shared"), "It is in the repository, for everyone"},
		{t.accent.Render("changed"), "Shared, with a private change of yours"},
		{t.dim.Render("remind"), "Its trigger holds the agent's call once"},
		{t.dim.Render("ask"), "Its trigger has you decide on the call"},
		{t.dim.Render("block"), "Its trigger refuses the call"},
		{t.dim.Render("silenced"), "Its trigger does not fire"},
		{t.accent.Render("trigger to review"), "A trigger waits for you to agree to it"},
	}
}

func (t *theme) checkMarks() []helpEntry {
	return []helpEntry{
		{t.verdict("passing"), "The last edits passed a check"},
		{t.verdict("failing"), "It ended with a check failing"},
		{t.verdict("open"), "It ended with work open"},
	}
}

func (t *theme) sessionMarks() []helpEntry {
	friction := helpEntry{t.warning.Render(t.warn + "3"), "Friction: your corrections, rejections and interrupts"}
	return append(t.checkMarks(), friction)
}

func (t *theme) reviewMarks() []helpEntry {
	return []helpEntry{
		{t.badge("do"), "There is work, and the plan has its steps"},
		{t.badge("nothing"), "The seed is archived, and no task is sent"},
		{t.badge("decide"), "A choice of yours comes first"},
		{t.accent.Render(t.done), "What the plan cites was found; it may still be wrong"},
		{t.warning.Render(t.warn), "A fault that the checks found"},
	}
}
