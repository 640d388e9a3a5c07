//go:build e2e

package e2e

import (
	"testing"

	. "mull/internal/dev/testkit"
)

func TestAFixThatWorkedTwiceHelpsTheNextSession(t *testing.T) {
	r := newSetUpRig(t)
	const first = "The coupon discount test fails at checkout, please fix the rounding"
	r.Script("bin/npm", `grep -q cents src/rates.ts && echo "Tests: 1 passed, 1 total" && exit
echo "TypeError: Cannot read properties of undefined (reading 'couponRate')"; echo "Tests: 1 failed, 1 total"; exit 1`)
	session := func(prompt string, calls ...func(string) step) (requests []string) {
		r.Write("shop/src/rates.ts", "export const unit = 'euros';\n")
		r.api.mu.Lock()
		r.api.converse, r.api.main = inTurn("That is all.", calls...), nil
		r.api.mu.Unlock()
		r.startClaude("--permission-mode", "manual", "--allowedTools", "Bash,Read,Edit")
		r.say(prompt)
		r.Wait("That is all.")
		if len(calls) == 1 {
			r.Wait("mull recalled 1 past task", "mull recalled a known fix")
		}
		r.say("/exit")
		r.Exit(0)
		r.awaitUpdaters()
		return r.api.main
	}
	rates := r.Path("shop/src/rates.ts")
	read := func(string) step { return call("Read", "file_path", rates) }
	edit := func(string) step {
		return call("Edit", "file_path", rates, "old_string", "euros", "new_string", "cents")
	}
	var requests []string
	// A cure is told only once it has worked in two sessions.
	for _, prompt := range []string{first, "Get the suite green"} {
		requests = session(prompt, bash("npm test"), read, edit, bash("npm test"))
		Lacks(t, requests[len(requests)-1], "Recalled by mull", "this error was fixed")
	}

	for _, check := range []string{"npm test", "npm test 2>&1 | head -20"} {
		requests = session("Rounding of the coupon discount is failing at checkout again", bash(check))
		Contains(t, requests[0], "Recalled by mull", first, "editing src/rates.ts", "passed `npm test`")
		Lacks(t, requests[0], "this error was fixed")
		Contains(t, requests[1], "this error was fixed here", "by editing src/rates.ts")
	}
	Lacks(t, session("Write a haiku about the weather in Lisbon")[0], "Recalled by mull")
	Equal(t, "counts", r.Run("status", "--json").Get("recall.[tasks,tasks_helped,known_fixes]").Raw, "[5,2,2]")
}
