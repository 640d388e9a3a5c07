//go:build e2e

package e2e

import (
	"strings"
	"testing"

	. "mull/internal/dev/testkit"
)

func TestMCPToolsAskForNoPermission(t *testing.T) {
	r := newSetUpRig(t)
	r.Run("setup", "--mcp", "--yes")
	mcp := func(tool string, arguments ...string) func(string) step {
		return func(string) step { return call("mcp__mull__"+tool, arguments...) }
	}
	r.api.converse = inTurn("All noted.", mcp("choose_path", "strategy", "incremental"), mcp("write_seed", "title", `Quote {"a": '$(b)'}`), mcp("recall", "prompt", "tidy the cart"))
	r.startClaude("--permission-mode", "manual")
	r.say("tidy the cart")
	r.Wait("All noted.") // which a permission prompt would hold up
	_, main := r.api.lastRequests()
	for tool := range strings.FieldsSeq("recall search write_seed list_seeds add_lesson check_progress choose_path record_outcome explain") {
		Contains(t, main, "mcp__mull__"+tool)
	}
	Contains(t, main, "Recorded incremental", "Wrote seed", "Nothing is recalled")
	Equal(t, "seed", r.Run("seed", "list", "--json").Get("0.title").Str, `Quote {"a": '$(b)'}`)
	Equal(t, "the task, recalled for once", r.Run("task", "trace", "--json").Get("[strategy,recall.#]").Raw, `["incremental",1]`)

	// The server outlives /clear, and its calls then belong to the new session.
	r.api.mu.Lock()
	r.api.converse = inTurn("Gave up.", mcp("record_outcome", "outcome", "fail"))
	r.api.mu.Unlock()
	r.say("/clear")
	r.Until("an empty conversation", func(screen string) bool { return !strings.Contains(screen, "All noted.") })
	r.say("rename the coupons")
	r.Wait("Gave up.")
	Equal(t, "the next task", r.Run("task", "trace", "--json").Get("[prompt,outcome]").Raw, `["rename the coupons","fail"]`)
}
