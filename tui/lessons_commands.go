package tui

import (
	"context"
	"errors"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"mull/editor"
	"mull/expand"
	"mull/internal/host"
	"mull/internal/lessons"
	"mull/internal/lessons/ingest"
	"mull/internal/text"
	"mull/internal/text/redact"
	"mull/seeds"
)

func (t *lessonsTab) commands() (commands []command) {
	var open func() tea.Cmd
	if l, ok := t.selected(); ok {
		open = func() tea.Cmd {
			return t.m.push(&page{m: t.m, title: "Lesson", actions: t.lessonCommands(l), render: func(width int) []string { return t.sheet(l, width).render() }})
		}
		// Last, since a narrow footer drops from the end, and the preview already shows the page.
		commands = append(t.lessonCommands(l), command{actAccept, "open", "Read the lesson", open})
	}
	commands = append(commands, command{actNew, "new", "Write a new lesson", t.write},
		command{actFilter, "filter", "Show open lessons, those with findings, or the closed", t.cycleFilter})
	if !t.typing() { // where its key clears the line
		commands = append(commands, t.m.tuneCommand())
	}
	return append(commands, t.frameCommands(open, t.clearSearch)...)
}

type lessonChange func(c *lessons.Change, id string) (lessons.Lesson, error)

func (t *lessonsTab) lessonCommands(l lessons.Lesson) []command {
	on := func(verb string, change lessonChange) func() tea.Cmd {
		return func() tea.Cmd { return t.change(l, verb, change) }
	}
	commands := []command{{actInsert, t.m.deliveryVerb(), "Insert the lesson", func() tea.Cmd { return t.insert(l) }}}
	if l.Status != lessons.Active || !l.Vouched() {
		commands = append(commands, command{actLearn, map[bool]string{true: "keep for good", false: "promote"}[l.Status == lessons.Active], "Promote the lesson: make it active, for good", on("Promoted", (*lessons.Change).Promote)})
	}
	if l.Where() != "shared" {
		commands = append(commands, command{actShare, "share", "Share the lesson in .mull/lessons", on("Shared", (*lessons.Change).Share)})
	}
	if l.Open() {
		commands = append(commands, command{actArchive, "resolve", "Resolve the lesson", on("Resolved", func(c *lessons.Change, id string) (lessons.Lesson, error) {
			return c.Close(id, lessons.Resolved)
		})})
	}
	return append(commands, command{actEdit, "edit", "Edit the lesson", func() tea.Cmd { return t.edit(l) }},
		command{actDelete, "", "Delete the lesson", on("Deleted", (*lessons.Change).Delete)})
}

// changed shows a change that has been made, at once, so that a key typed ahead acts on what it should.
func (t *lessonsTab) changed(listing lessons.Listing, id, message string, revert lessons.Undo) tea.Cmd {
	t.loads++
	t.show(listing, id)
	said := t.m.did(message, undo{done: "Took it back", revert: revert})
	if t.m.stack[0] != screen(t) {
		return said
	}
	t.m.home()
	return tea.Batch(said, t.study())
}

func (t *lessonsTab) change(l lessons.Lesson, verb string, change lessonChange) tea.Cmd {
	store := t.m.stores().Lessons
	var revert lessons.Undo
	var listing lessons.Listing
	return t.m.do(func() (err error) {
		revert, err = store.ForPerson(func(c *lessons.Change) (err error) { l, err = change(c, l.ID); return err })
		listing = store.Scan()
		return err
	}, func() tea.Cmd { return t.changed(listing, l.ID, t.m.about(verb, l.Title), revert) })
}

func (t *lessonsTab) insert(l lessons.Lesson) tea.Cmd {
	store, box := t.m.stores().Lessons, t.m.box()
	return t.m.deliver(func() (string, *expand.Plan, error) {
		const longest = 4000
		page, err := store.Read(l)
		var sources []string
		for _, source := range l.Sources {
			sources = append(sources, source.Short())
		}
		body := redact.Clip(page.Prose(), longest)
		if len(sources) > 0 {
			body += "\n\nSources: " + text.Some(slices.Compact(sources), 5)
		}
		return box.Note(host.LessonLead+l.Title, body), nil, err
	})
}

func (t *lessonsTab) edit(l lessons.Lesson) tea.Cmd {
	store, drafts := t.m.stores().Lessons, t.m.prompt.Drafts
	var revert lessons.Undo
	var changed bool
	return t.m.doInEditor(l.Path, func(command editor.Command) error {
		page, err := store.Read(l)
		if err != nil {
			return err
		}
		changed, err = command.Revise(drafts, "lesson", page.Text(), func(edited []byte) (err error) {
			revert, err = store.ForPerson(func(c *lessons.Change) error { _, err := c.Rewrite(page.Lesson, edited); return err })
			return err
		})
		return err
	}, func() tea.Cmd {
		if !changed {
			return t.m.say("The lesson is unchanged")
		}
		return t.changed(store.Scan(), l.ID, "Saved the lesson", revert)
	})
}

func (t *lessonsTab) write() tea.Cmd {
	var folders []string
	for _, section := range t.listing.Format.Sections {
		folders = append(folders, section.Folder)
	}
	usual, _ := t.m.stores().Lessons.Format().Section("")
	form := newForm(t.m, formWords{"New lesson", "Rule", "What should a later session know?", "In", "Why, in a sentence or two"}, "", folders)
	form.kind = max(0, slices.Index(folders, usual.Folder))
	form.save = func(title, section, why string) tea.Cmd {
		return t.add(func() (page lessons.Page, err error) {
			if page.SetText(title, why); strings.TrimSpace(title) == "" {
				return page, errors.New("a lesson needs a rule")
			}
			page.Section = section
			return page, nil
		})
	}
	return t.m.push(form)
}

// fromSeed takes a plan's conclusion, if one is given, in place of the seed's own.
func (t *lessonsTab) fromSeed(entry *seeds.Entry, conclusion string) tea.Cmd {
	return t.add(func() (lessons.Page, error) {
		seed, err := entry.Load()
		return ingest.FromSeed(seed, conclusion), err
	})
}

func (t *lessonsTab) add(compose func() (lessons.Page, error)) tea.Cmd {
	set := t.m.stores()
	var capture ingest.Capture
	var listing lessons.Listing
	return t.m.do(func() error {
		page, err := compose()
		if err == nil {
			capture, err = set.Ingest().Submit(context.Background(), ingest.Submission{Page: page})
		}
		listing = set.Lessons.Scan()
		return err
	}, func() tea.Cmd {
		t.search.Reset()
		t.filter = 0
		return t.changed(listing, capture.Lesson.ID, t.m.about(map[bool]string{false: "New lesson", true: "Added to the lesson"}[capture.Merged], capture.Lesson.Title), capture.Undo)
	})
}
