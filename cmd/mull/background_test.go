package main

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	. "mull/internal/dev/testkit"
	"mull/internal/files/safefile"
)

// slowClaude notes its arguments, says what it is doing, and writes its plan once the file "go" exists.
const slowClaude = `echo "$@" > "$HOME/arguments"; echo $$ > "$HOME/pid"; echo started >> "$HOME/starts"
echo '{"type":"assistant","message":{"content":[{"type":"tool_use","name":"Read","input":{"file_path":"src/cart.ts"}}]}}'
echo '{"type":"control_response","response":{"response":{"text":"Cost: $0.40"}}}'
until [ -e "$HOME/go" ] || [ ! -e "$HOME" ]; do sleep 0.02; done; write_plan good.md`

func waitForSeed(h *Home, id, field, want string) gjson.Result {
	h.T.Helper()
	var seed gjson.Result
	Eventually(h.T, func() string { return field + " should hold " + want + ": " + seed.Raw }, func() bool {
		seed = h.Run("seed", "get", id)
		return strings.Contains(seed.Get(field).String(), want)
	})
	return seed
}

func refusal(h *Home, args ...string) string {
	h.T.Helper()
	out, err := h.Command(h.Mull, args...).CombinedOutput()
	Equal(h.T, "it was refused", err != nil, true)
	return string(out)
}

func TestABackgroundRunOutlivesTheBrowser(t *testing.T) {
	t.Parallel()
	for name, keys := range map[string]string{"from the list": Ctrl('b'), "from an auto run": Enter} {
		t.Run(name, func(t *testing.T) {
			h, money := twoSeeds(t)
			useClaude(h, slowClaude)
			h.Run("config", "set", "mode", "auto")
			term := openBrowser(h, "my draft")
			term.Press(keys, "src/cart.ts", "$0.40")
			if keys == Enter {
				term.Send(Ctrl('b'))
			}
			term.Wait("Running in the background", "running")
			term.Send(Esc)
			term.Exit(0)

			term = openBrowser(h, "my draft")
			term.Wait("Read src/cart.ts")
			h.Write("go", "")
			term.Wait("enter review")
			term.Press(Enter, "Checked")
			Equal(t, "starts of claude", h.Read("starts"), "started\n")
			Equal(t, "a job is left", h.Run("seed", "get", money).Get("background").Exists(), false)
		})
	}
}

func TestBackgroundRunsNeverSkipPermissions(t *testing.T) {
	h, money := twoSeeds(t)
	useClaude(h, slowClaude)
	h.Run("config", "set", "mode", "auto")
	h.Run("config", "set", "skip_permissions", "true")
	term := openBrowser(h, "")
	term.Press(Enter, "$0.40")
	term.Press(Ctrl('b'), "cannot go to the background", "esc stop")
	term.Press(Esc, "you stopped")
	term.Press(Ctrl('b'), "Read src/cart.ts")
	Contains(t, h.Read("arguments"), "--permission-mode default", "--max-budget-usd 3.0000")

	term.Press(Enter, "Still running")
	term.Press(Down+Enter, "Cancelled")
	Equal(t, "claude is alive", alive(t, strings.TrimSpace(h.Read("pid"))), false)
	Equal(t, "a job is left", h.Run("seed", "get", money).Get("background").Exists(), false)
}

func TestBackgroundRunsAreLimited(t *testing.T) {
	h, money := twoSeeds(t)
	useClaude(h, slowClaude)
	h.Run("config", "set", "background_max_runs", "1")
	h.Run("expand", money, "--background")
	waitForSeed(h, money, "background.cost_usd", "0.4")
	Contains(t, refusal(h, "expand", money, "--background"), "is being expanded")
	Contains(t, refusal(h, "expand", money), "is being expanded")
	Contains(t, refusal(h, "expand", "stock", "--background"), "the background is full", "background_max_runs")
	h.Run("expand", money, "--cancel")

	h.Run("config", "set", "background_max_minutes", "0.001")
	h.Run("expand", money, "--background")
	waitForSeed(h, money, "background.failure", "limit of 0.001 minutes")
	h.Run("config", "set", "background_max_minutes", "10")

	h.Run("config", "set", "background_max_cost_usd", "0.25")
	h.Run("expand", money, "--background")
	waitForSeed(h, money, "background.failure", "budget of $0.25")

	h.Run("config", "set", "daily_max_cost_usd", "0.75")
	Contains(t, refusal(h, "expand", money, "--background"), "today's $0.75")
}

func TestABackgroundRunThatDiesIsNoticed(t *testing.T) {
	h, money := twoSeeds(t)
	useClaude(h, slowClaude)
	h.Run("expand", money, "--background")
	worker := waitForSeed(h, money, "background.step", "Read").Get("background.pid").Int()
	term := openBrowser(h, "")
	term.Wait("Running in the background")
	h.Must(syscall.Kill(int(worker), syscall.SIGKILL))
	term.Wait("failed", "it was killed")

	useClaude(h, "echo no such model >&2; exit 1")
	term.Press(Ctrl('b'), "no such model")
	useClaude(h, "write_plan good.md")
	term.Press(Enter, "Checked")
	Lacks(t, term.Press(Esc, "enter review", "A plan is waiting"), "failed")
}

func TestAnAutoRunDiesWithAKilledBrowser(t *testing.T) {
	h, _ := twoSeeds(t)
	useClaude(h, slowClaude)
	h.Run("config", "set", "mode", "auto")
	term := openBrowser(h, "")
	term.Press(Enter, "$0.40")
	h.Must(syscall.Kill(term.Pid(), syscall.SIGKILL))
	Eventually(t, func() string { return "claude is still running" }, func() bool { return !alive(t, strings.TrimSpace(h.Read("pid"))) })
}

func TestARunThatIsCutShortSaysSo(t *testing.T) {
	h, money := twoSeeds(t)
	useClaude(h, "write_plan good.md; echo out of memory >&2; exit 1")
	h.Run("expand", money, "--background")
	waitForSeed(h, money, "background.partial", "true")
	Contains(t, (&conversation{Home: h, extra: "{}"}).fire("SessionStart").Raw, "1 background run failed")
	term := openBrowser(h, "")
	term.Press(Enter, "Round once", "cut short", "out of memory")
	term.Send(Enter)
	term.Exit(0)
	Equal(t, "a job is left", h.Run("seed", "get", money).Get("background").Exists(), false)
}

func TestDeletingASeedStopsItsRun(t *testing.T) {
	h, money := twoSeeds(t)
	useClaude(h, slowClaude)
	h.Run("expand", money, "--background")
	waitForSeed(h, money, "background.step", "Read")
	h.Run("seed", "delete", money)
	Eventually(t, func() string { return "claude is still running" }, func() bool { return !alive(t, strings.TrimSpace(h.Read("pid"))) })
}

const (
	costsDir = stateDir + "/activity/costs"
	jobsDir  = stateDir + "/activity/background"
)

func TestAKilledRunsCostIsCountedOnce(t *testing.T) {
	h, money := twoSeeds(t)
	useClaude(h, slowClaude)
	h.Run("config", "set", "daily_max_cost_usd", "1")
	h.Run("expand", money, "--background")
	worker := waitForSeed(h, money, "background.cost_usd", "0.4").Get("background.pid")
	h.Must(syscall.Kill(int(worker.Int()), syscall.SIGKILL))
	Eventually(t, func() string { return "the worker is still running" }, func() bool { return !alive(t, worker.Raw) })
	waitForSeed(h, money, "background.failure", "it was killed")

	h.Run("expand", money, "--background")
	Equal(t, "the next run's budget", h.Run("seed", "get", money).Get("background.budget_usd").Num, 0.6)
	Equal(t, "entries in the ledger", strings.Count(h.Everything(costsDir), `"cost_usd":0.4`), 1)
	h.Run("expand", money, "--cancel")
}

// An earlier mull kept a run's share of the day in its job's file alone.
func TestRunsOfAnEarlierMullCountTowardsTheDay(t *testing.T) {
	h, money := twoSeeds(t)
	useClaude(h, slowClaude)
	h.Run("config", "set", "daily_max_cost_usd", "4")
	started := time.Now().Format(time.RFC3339)
	job := fmt.Sprintf(`{"running":true,"started_at":%q,"cost_usd":0.5,"budget_usd":2,"pid":1}`, started)
	h.Write(jobsDir+"/going.json", job)
	lock, err := safefile.Hold(h.Path(jobsDir + "/going.lock"))
	h.Must(err)
	defer lock.Close()
	// These two have no worker. Clearing the second moves its cost to the ledger.
	h.Write(jobsDir+"/killed.json", job)
	h.Write(jobsDir+"/"+money+".json", job)

	h.Run("expand", money, "--background")
	Equal(t, "the new run's budget", h.Run("seed", "get", money).Get("background.budget_usd").Num, 1.0)
	h.Run("expand", money, "--cancel")

	h.Run("config", "set", "daily_max_cost_usd", "3")
	Contains(t, refusal(h, "expand", money, "--background"), "today's $3.00 for unattended runs is spent or taken")
}
