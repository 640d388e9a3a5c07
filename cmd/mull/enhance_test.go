package main

import (
	"testing"

	. "mull/internal/dev/testkit"
)

const (
	roughDraft = "fix rounding like [Image #1] and [Image #2], see @src/cart.ts"
	rewrite    = "Fix the rounding in `src/cart.ts:2-4` as in [Image #1]; see @src/cart.ts\n\nDone when: the totals agree."
)

func useEnhancer(h *Home) {
	useClaude(h, `cp "$run/instructions.md" "$HOME/instructions"; write_plan rewrite.md`)
	h.Write("rewrite.md", "Conclusion: Named the function.\n\n"+rewrite)
}

func TestEnhanceReplacesTheDraftAndKeepsTheOriginal(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"interactive", "auto"} {
		t.Run(mode, func(t *testing.T) {
			h, _ := twoSeeds(t)
			useEnhancer(h)
			h.Run("config", "set", "mode", mode)
			term := openBrowser(h, roughDraft)
			term.Press(Ctrl('r'), "Before", roughDraft, "After", "Fix the rounding", "Named the function.", "[Image #2] is missing")
			Contains(t, h.Read("instructions"), roughDraft)
			term.Press(Esc, "among the drafts")
			Equal(t, "prompt after declining", h.Read(promptFile), roughDraft)

			term.Press(Ctrl('r'), "After")
			term.Send(Enter)
			term.Exit(0)
			Equal(t, "prompt", h.Read(promptFile), "Request (from a draft): "+rewrite+"\n\n[Image #2]")

			term = openBrowser(h, h.Read(promptFile))
			choose(term, "Get back")
			term.Wait("▌ fix rounding like")
			term.Send(Enter)
			term.Exit(0)
			Equal(t, "prompt after getting it back", h.Read(promptFile), roughDraft)
		})
	}
}

func TestEnhanceWithoutTheBrowser(t *testing.T) {
	h, _ := twoSeeds(t)
	useEnhancer(h)
	result := h.Run("enhance", "--json", "--file", h.Write("draft.md", "\ufefffix [Image #1]"))
	Equal(t, "original", result.Get("original").Str, "fix [Image #1]")
	Equal(t, "prompt", result.Get("prompt").Str, rewrite)
	Contains(t, refusal(h, "enhance"), "no prompt to enhance")

	term := OpenTerminal(t, h.Command(h.Mull, "enhance", "fix", "it"), 100, 30)
	term.Wait("Before", "fix it")
	term.Send(Enter)
	Contains(t, term.Exit(0), "Request (from a draft): Fix the rounding")
}
