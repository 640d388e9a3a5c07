package app

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/text"
)

// Subject is the seed or the lesson that a notice was about, by its id.
type Subject struct {
	Seed   string `json:"seed,omitempty"`
	Lesson string `json:"lesson,omitempty"`
}

// announced is what passes from a notice to the browser, and from an agent's command to the next notice.
type announced struct {
	Subject Subject `json:"subject"`
	// Untold are the ids of the rules that an agent has recorded, and that the user has not heard of.
	Untold []string `json:"untold,omitempty"`
	// Proposed is the id of the lesson for which an agent has last proposed a trigger, if the user has not heard of that.
	Proposed string `json:"proposed,omitempty"`
}

func (a *App) readAnnounced() (an announced) {
	_ = jsondoc.ReadFile(a.Dirs.Paths().Announced(a.Project.Identity), &an) // A damaged file is replaced.
	return an
}

func (a *App) announce(change func(*announced)) error {
	paths := a.Dirs.Paths()
	return safefile.Locked(paths.AnnouncedLock(), func() error {
		an := a.readAnnounced()
		change(&an)
		return safefile.WriteUnsynced(paths.Announced(a.Project.Identity), jsondoc.Marshal(an))
	})
}

// TakeAnnounced returns what the user was last told of, once, for the browser to open on.
func (a *App) TakeAnnounced() (subject Subject) {
	if a.readAnnounced().Subject == subject {
		return subject
	}
	// After a failure the browser only opens on it again.
	_ = a.announce(func(an *announced) { subject, an.Subject = an.Subject, Subject{} })
	return subject
}

// TellOfKeptRules returns a line for the user on each rule that an agent has recorded in their words, and on a proposed trigger, once.
func (a *App) TellOfKeptRules() (string, error) {
	if an := a.readAnnounced(); len(an.Untold) == 0 && an.Proposed == "" {
		return "", nil
	}
	const longest = 160
	listing := a.Lessons.Scan()
	var lines []string
	err := a.announce(func(an *announced) {
		for _, id := range an.Untold {
			if rule, found := listing.Linked(id); found && rule.Open() {
				words := text.Clip(text.Line(rule.Title), longest)
				lines = append(lines, fmt.Sprintf(`mull: Kept as a rule for this project: "%s" Ctrl+G shows it.`, words))
				an.Subject = Subject{Lesson: id}
			}
		}
		if lesson, found := listing.Linked(an.Proposed); found && an.Proposed != "" {
			words := text.Clip(text.Line(lesson.Title), longest)
			lines = append(lines, fmt.Sprintf(`mull: A change to the trigger of "%s" waits for you. Ctrl+G shows it.`, words))
			an.Subject = Subject{Lesson: lesson.ID}
		}
		an.Untold = nil
		an.Proposed = ""
	})
	return strings.Join(lines, "\n"), err
}

// TellOfFinishedPlans returns a line on the background plans that have come and still wait, once. The browser opens on the last.
func (a *App) TellOfFinishedPlans() (line string, err error) {
	path := a.Dirs.Paths().FinishedPlans(a.Project.Identity)
	if !safefile.Exists(path) {
		return "", nil
	}
	const longest = 80
	err = a.announce(func(an *announced) {
		ids, _ := safefile.Read(path, safefile.MB)
		_ = os.Remove(path)
		waiting := 0
		for _, id := range slices.Compact(strings.Fields(string(ids))) {
			if seed, err := a.Seeds.Get(id); err == nil && seed.PlanWaiting && !seed.Archived {
				waiting++
				an.Subject = Subject{Seed: seed.ID}
				line = fmt.Sprintf(`mull: The plan for "%s" is ready`, text.Clip(text.Line(seed.Title), longest))
			}
		}
		if waiting > 1 {
			line += fmt.Sprintf(", and %d more", waiting-1)
		}
	})
	if line == "" {
		return "", err
	}
	return line + ". Ctrl+G, then Enter, opens it.", err
}
