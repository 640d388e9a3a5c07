package app

import (
	"fmt"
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
