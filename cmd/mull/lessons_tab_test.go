package main

import (
	"testing"

	. "mull/internal/dev/testkit"
	"mull/internal/project"
)

const sharedCents = "shop/.mull/lessons/gotchas/cents.md"

// openLessons shows, on 80 columns, an agent's temporary lesson below a shared one.
func openLessons(t *testing.T) (*Home, *Terminal) {
	t.Helper()
	h, _ := twoSeeds(t)
	h.Write(sharedCents, "---\npaths: [src/gone.ts]\nsources: [file src/cart.ts]\n---\n# Keep cents\n\nFloats drift.\n")
	h.Write(".local/state/mull/lessons/"+project.Hash(h.Project)+"/gotchas/clock.md", "---\nstatus: temporary\norigin: agent\n---\n# Inject the clock\n\nMocks leak.\n\nEven timers.\n")
	useEditor(h, `echo 'Round once.' >> "$1"`)
	term := OpenTerminal(t, h.Command(h.Mull, h.Write(promptFile, "my draft")), 80, 24)
	term.Wait("Lessons 1")
	term.Press(Tab, "Floats drift.", "gone.ts does not exist")
	return h, term
}

func TestTheLessonsTabPromotesSharesResolvesAndUndoes(t *testing.T) {
	h, term := openLessons(t)
	term.Press(Down, "Mocks leak.", "^Y insert", "^L promote", "^X share", "^A resolve")
	term.Press(Ctrl('l'), "Lessons 2", "^E edit")
	term.Press(Ctrl('x'), `Shared "Inject`)
	Contains(t, h.Read("shop/.mull/lessons/gotchas/clock.md"), "status: active", "promoted: ")
	term.Press(Ctrl('z'), "Took it back", "active · private")
	Equal(t, "the shared file", h.Read("shop/.mull/lessons/gotchas/clock.md"), "")
	term.Press(Ctrl('a'), `Resolved "Inject`, "Lessons 1")
	term.Press(Ctrl('f')+Ctrl('f'), "closed", "resolved · private")
}

func TestTheLessonsTabEditsSearchesAndInserts(t *testing.T) {
	h, term := openLessons(t)
	term.Press(Ctrl('e'), "Saved the lesson", "Round once.")
	Contains(t, h.Read(sharedCents), "paths: [src/gone.ts]", "Round once.")
	term.Press(Ctrl('d'), `Deleted "Keep cents`)
	term.Press(Ctrl('z'), "Lessons 1")
	term.Press("timers", "1 of 2", "Mocks leak.")
	term.Press(Enter, "mull · shop   Lesson ")
	term.Send(Ctrl('y'))
	term.Exit(0)
	Contains(t, h.Read(promptFile), "my draft\n\n", "Inject the clock\n\nMocks leak.")
}

func TestWritingALessonInTheForm(t *testing.T) {
	h, term := openLessons(t)
	term.Press(Ctrl('t'), "[conventions]")
	term.Press(Enter, "a lesson needs a rule")
	term.Press("Pin the locale"+Tab+"    ", "[open-work]")
	term.Press(Tab+"CI has none."+Ctrl('s'), `New lesson "Pin the locale`, "open-work · active · private")
	Equal(t, "why", h.Run("lesson", "show", "locale", "--json").Get("summary").Str, "CI has none.")
}

func TestASeedOrItsPlanBecomesALesson(t *testing.T) {
	h, money := twoSeeds(t)
	useClaude(h, "write_plan good.md")
	term := openBrowser(h, "")
	term.Press(Ctrl('l'), "Money is rounded twice", "[gotchas]", "Totals drift by a penny.")
	term.Press(Enter, `New lesson "Money`, "Lessons 1")
	Equal(t, "lesson", h.Run("lesson", "list").Get("0.[summary,paths.0,sources.0.ref]").Raw, `["Totals drift by a penny.","src/cart.ts","`+money+`"]`)
	term.Send(Ctrl('z'))
	term.WaitGone("Lessons 1")
	term.Press(Enter, "Checked")
	term.Press(Ctrl('l'), "[gotchas]", "Round once.")
	Equal(t, "lessons before Enter", h.Run("lesson", "list").Get("#").Int(), 0)
	term.Press(Enter, `New lesson "Money`, "Checked")
	Equal(t, "lesson", h.Run("lesson", "list").Get("#.summary").Raw, `["Round once."]`)
}
