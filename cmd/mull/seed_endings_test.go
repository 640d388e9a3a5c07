package main

import (
	"path/filepath"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
)

const planPrompt = `> my draft\n\nPlan (from a seed): Money is rounded twice\n\nConclusion: Round once.` + "\n"

// reviewing has the first seed expanded with a plan, and its review on screen.
func reviewing(h *Home, plan string) *Terminal {
	useClaude(h, "write_plan plan.md; fire Stop; "+waitForEver)
	h.Write("plan.md", plan)
	term := openBrowser(h, "my draft")
	term.Press(Enter, "Checked")
	return term
}

func TestNothingToDoArchivesTheSeedAndOffersToCloseTheLesson(t *testing.T) {
	h, money := twoSeeds(t)
	lesson := h.Run("lesson", "add", "Totals drift", "--json").Get("lesson.id").Str
	term := reviewing(h, "Conclusion: `src/cart.ts:2-4` rounds once.\n\nVerdict: nothing\nDisproves: `"+lesson+"`\n")
	term.Press(Enter, "disproves a lesson", "Totals drift")
	term.Press(Down+Enter, `Closed "Totals drift`)
	term.Send(Esc)
	term.Exit(0)
	Equal(t, "the prompt", h.Read(promptFile), "my draft")
	Equal(t, "the seed", h.Run("seed", "get", money).Get("[status,outcome,outcome_note]").Raw, "[\"archived\",\"settled\",\"`src/cart.ts:2-4` rounds once.\"]")
	Equal(t, "the lesson", h.Run("lesson", "list").Get("0.status").Str, "abandoned")
}

func TestAQuestionComesFirstInThePrompt(t *testing.T) {
	h, _ := twoSeeds(t)
	term := reviewing(h, goodPlan+"\n\nVerdict: decide\nQuestion: Round up, or to even?\n")
	term.Send(Enter)
	term.Exit(0)
	Contains(t, h.Read(promptFile), "rounded twice\n\nBefore you change anything, have the user decide, unless they have done so above: Round up, or to even?\n\nConclusion")
}

func TestASeedIsDoneWhenItsTaskEndsWell(t *testing.T) {
	t.Parallel()
	for work, evidence := range map[string]string{
		"edit src/cart.ts\n$ npm test\n| 4 passed\n< Done.":              "`npm test` passed, in session ",
		"edit src/cart.ts\n< Shall I?\n> yes\n$ git commit -am x\n< Ok.": "a commit, in session ",
		"edit src/cart.ts\n$ npm test\n| 4 passed":                       "",
		"edit src/cart.ts\n$ npm test\n! 1 failed\n< It fails.":          "",
		"$ git commit -am x\nedit src/cart.ts\n< Half done.":             "",
		"$ npm test\n| 4 passed\n< Shall I start?":                       "",
	} {
		t.Run(work, func(t *testing.T) {
			h, money := twoSeeds(t)
			term := reviewing(h, goodPlan)
			term.Send(Enter)
			term.Exit(0)
			h.Session("work", time.Minute, planPrompt+work)
			h.Must(past{h}.hook("Stop"))
			seed := h.Run("seed", "get", money)
			Equal(t, "it is done", seed.Get("outcome").Str == "done" && seed.Get("status").Str == "archived", evidence != "")
			Contains(t, seed.Get("outcome_note").Str, evidence)

			h.Run("seed", "unarchive", money)
			h.Run("history", "index")
			Equal(t, "once it is brought back", h.Run("seed", "get", money).Get("status").Str, "active")
			// Enter shows the plan again, and starts no agent.
			h.Script("bin/claude", "exit 1")
			openBrowser(h, "").Press(Enter, "Checked")
		})
	}
}

func TestAPlanThatTheBrowserHasShownIsNotAnnounced(t *testing.T) {
	h, _ := twoSeeds(t)
	useClaude(h, "write_plan good.md")
	h.Run("expand", h.Run("seed", "list").Get("1.id").Str, "--background")
	Eventually(t, func() string { return "the run has not ended" }, func() bool {
		words, _ := filepath.Glob(h.Path(".local/state/mull/activity/announced/*.plans"))
		return len(words) > 0
	})
	term := openBrowser(h, "")
	term.Wait("Stock can go below zero")
	term.Send(Esc)
	term.Exit(0)
	Equal(t, "the notice", agentSession{past{h}, "live"}.prompt("yes").user, "")
}

func TestAFinishedBackgroundPlanIsAnnouncedAndOpenedOn(t *testing.T) {
	h, _ := twoSeeds(t)
	useClaude(h, "write_plan good.md")
	stock := h.Run("seed", "list").Get("1.id").Str
	h.Run("expand", stock, "--background")
	s := agentSession{past{h}, "live"}
	var told string
	Eventually(t, func() string { return "no notice" }, func() bool {
		told = s.prompt("yes").user
		return told != ""
	})
	Equal(t, "the notice", told, `mull: The plan for "Stock can go below zero" is ready. Ctrl+G, then Enter, opens it.`)
	Equal(t, "the next prompt", s.prompt("yes").user, "")
	term := openBrowser(h, "")
	term.Wait("enter review")
	term.Press(Enter, "Checked")
	term.Send(Enter)
	term.Exit(0)
	Contains(t, h.Read(promptFile), "Plan (from a seed): Stock can go below zero")
}
