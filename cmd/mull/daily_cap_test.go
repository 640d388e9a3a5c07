package main

import (
	"strings"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
)

// thriftlessClaude notes the budget that it is given, and spends all of it once the file "go" exists.
const thriftlessClaude = `while [ "$1" != --max-budget-usd ]; do shift; done
echo "$2" >> "$HOME/budgets"
until [ -e "$HOME/go" ] || [ ! -e "$HOME" ]; do sleep 0.02; done
echo '{"type":"result","subtype":"error_max_budget_usd","is_error":true,"total_cost_usd":'"$2"'}'`

func TestAllUnattendedWorkSharesOneDailyCap(t *testing.T) {
	t.Parallel()
	h := NewHome(t, binary)
	useClaude(h, thriftlessClaude)
	h.Write("shop/AGENTS.md", "# Rules\n\n- Run the tests.\n")
	h.Session("taught", 2*time.Hour, costlyTask)
	h.Session("a", 50*time.Hour, corrected)
	h.Session("b", time.Hour, corrected)
	first := h.Seed("Money is rounded twice", "Totals drift by a penny.")
	second := h.Seed("Stock can go below zero", "Nothing checks an order against it.")
	h.Run("config", "set", "daily_max_cost_usd", "1")
	h.Run("config", "set", "background_max_cost_usd", "0.5")
	h.Run("config", "set", "auto_ingest", "true")
	awaitBudgets := func(want string) {
		t.Helper()
		budgets := func() string { return strings.Join(strings.Fields(h.Read("budgets")), " ") }
		Eventually(t, func() string { return "the budgets are " + budgets() }, func() bool { return budgets() == want })
	}

	// All three are at work at once, and none has been charged for anything yet.
	h.Run("expand", first, "--background")
	awaitBudgets("0.5000")
	tune := h.Command(h.Mull, "tune", "--yes", "--max-cost", "0.375")
	h.Must(tune.Start())
	awaitBudgets("0.5000 0.3750")
	ingested := make(chan error)
	go func() {
		_, err := h.Hook(`{"hook_event_name": "SessionEnd", "session_id": "s", "cwd": "` + h.Project + `"}`)
		ingested <- err
	}()
	awaitBudgets("0.5000 0.3750 0.1250")
	Contains(t, refusal(h, "expand", second, "--background"), "today's $1.00 for unattended runs is spent or taken")

	h.Write("go", "")
	Equal(t, "tune stopped at its cap", tune.Wait() != nil, true)
	h.Must(<-ingested)
	waitForSeed(h, first, "background.running", "false")
	Contains(t, h.Everything(costsDir), `"cost_usd":0.5,`, `"cost_usd":0.375,`, `"cost_usd":0.125,`)

	Contains(t, refusal(h, "expand", second, "--background"), "today's $1.00")
	Contains(t, refusal(h, "tune", "--yes"), "today's")
	awaitBudgets("0.5000 0.3750 0.1250")
}
