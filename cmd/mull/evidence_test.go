package main

import (
	"testing"
	"time"

	. "mull/internal/dev/testkit"
)

const keepInstructions = `cp "$run/instructions.md" "$HOME/next"; mv "$HOME/next" "$HOME/instructions"`

// instructionsFor runs an agent that writes no plan, and returns what it was told.
func instructionsFor(h *Home, seedID string) string {
	h.T.Helper()
	h.Write("instructions", "")
	_ = h.Command(binary, "expand", seedID).Run()
	return h.Read("instructions")
}

func TestTheAgentGetsTheCitedTurnsUnlessTheyAreHidden(t *testing.T) {
	p := newPast(t)
	useClaude(p.Home, keepInstructions)
	const day = 24 * time.Hour
	const token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	var ids []string
	for i, request := range []string{"Rounding, please", "Refunds, please " + token, "Invoices, please"} {
		script := "> " + request + "\nedit src/cart.ts\n< Done, with floats.\n> No, don't use floats for money"
		ids = append(ids, p.Session(request, time.Duration(1+5*i)*day, script).ID)
	}
	p.Run("history", "index")
	seed := p.Run("seed", "list").Get("0.id").Str

	told := instructionsFor(p.Home, seed)
	Contains(t, told, "### Session "+ids[0][:8]+", line ", "User: Rounding, please", "User: Refunds, please", "User: Invoices, please",
		"src/cart.ts", "Agent: Done, with floats.\n[cited] User: No, don't use floats for money")
	Lacks(t, told, token)

	p.Run("config", "set", "retention_days", "8")
	told = instructionsFor(p.Home, seed)
	Contains(t, told, "User: Rounding, please")
	Lacks(t, told, "Invoices")
}

func TestEveryKindOfRunGetsARevertsDiffAndItsLessons(t *testing.T) {
	p := newPast(t)
	useClaude(p.Home, keepInstructions)
	p.Write(".claude/settings.json", `{"permissions": {"deny": ["Read(vault/**)"]}}`)
	p.Git("init")
	p.commit("a", "Begin")
	p.Write(p.Project+"/.env.local", "hidden words")
	p.Write(p.Project+"/vault/key.txt", "denied words")
	p.Git("add", "-f", ".env.local", "vault")
	p.commit("retry.go", "Retry webhooks")
	p.Git("revert", "--no-commit", "HEAD")
	p.Git("commit", "-m", `Revert "Retry webhooks"`, "-m", "It charged people twice.\n\nThis reverts commit "+p.Git("rev-parse", "HEAD")+".")
	p.Run("history", "index")
	p.Run("lesson", "add", "Retry webhooks only with an idempotency key")
	p.Run("lesson", "add", "Pin the locale in CI")
	lesson := p.Run("lesson", "show", "idempotency", "--json").Get("id").Str
	seed := p.Run("seed", "list").Get("0.id").Str

	expectEvidence := func(told string) {
		t.Helper()
		Contains(t, told, "with 2 files left out", "+++ /dev/null", "-Retry webhooks", "### Lesson "+lesson)
		Lacks(t, told, "hidden words", "denied words", "Pin the locale")
	}
	expectEvidence(instructionsFor(p.Home, seed))

	p.Write("instructions", "")
	openBrowser(p.Home, "").Press(Enter, "without writing a plan")
	expectEvidence(p.Read("instructions"))

	p.Write("instructions", "")
	p.Run("expand", seed, "--background")
	describe := func() string { return "the background run got no instructions" }
	Eventually(t, describe, func() bool { return p.Read("instructions") != "" })
	expectEvidence(p.Read("instructions"))
}
