//go:build e2e

package e2e

import (
	"strings"
	"testing"

	. "mull/internal/dev/testkit"
)

func (r *rig) keepRule(rule string, trigger ...string) {
	r.T.Helper()
	id := r.Run("lesson", "add", rule, "--json").Get("lesson.id").Str
	r.Run(append([]string{"lesson", "trigger", id}, trigger...)...)
}

func TestACommitIsHeldUntilTheTestsHaveRun(t *testing.T) {
	r := newSetUpRig(t)
	r.Script("bin/make", "echo ok")
	r.keepRule("Run the tests before you commit", "--command", "git commit", "--after-edit", "src/**", "--unless-ran", "make test")
	const commit = "git add . && git commit -m Banner"
	r.api.converse = inTurn("Committed.",
		func(string) step {
			return call("Write", "file_path", r.Project+"/src/banner.ts", "content", "export {}\n")
		},
		bash(commit), bash("make test"), bash(commit))
	r.startClaude("--permission-mode", "manual", "--allowedTools", "Bash,Write")
	r.say("add a banner")
	r.Wait("mull reminded the agent", "Committed.")
	_, main := r.api.lastRequests()
	Equal(t, "times that it was held", strings.Count(main, "mull held this call once"), 1)
	Contains(t, r.api.main[2], "mull held this call once", "have `make test` pass")
	Equal(t, "commits", r.Git("log", "--format=%s"), "Banner\nBegin")
	Equal(t, "stats", r.Run("stats", "--json").Get("triggers.#.[fired,complied]").Raw, "[[1,1]]")
	replay := r.Run("lesson", "trigger", "run-the-tests", "--dry-run", "--json")
	Equal(t, "the replay", replay.Get("[occasions,fired]").Raw, "[2,1]")
}

func TestAskAndBlockHoldInASubagentWithPermissionsSkipped(t *testing.T) {
	r := newSetUpRig(t)
	r.keepRule("Never tag a release", "--command", "git tag", "--action", "block")
	r.keepRule("Branches are mine to make", "--command", "git branch", "--action", "ask")
	bySubagent := inTurn("Tried.", bash("git tag v1"), bash("git -C . tag v1"), bash("git branch other"))
	byMain := inTurn("All done.", func(string) step {
		return call("Agent", "description", "Release", "prompt", "make a release", "subagent_type", "general-purpose")
	})
	r.api.converse = func(request string) step {
		if strings.Contains(request, "ship it") {
			return byMain(request)
		}
		return bySubagent(request)
	}
	r.Write(".claude/settings.json", strings.Replace(r.Read(".claude/settings.json"), "{", `{"skipDangerousModePermissionPrompt": true,`, 1))
	r.Env = append(r.Env, "IS_SANDBOX=1") // Without it, root may not skip permissions.
	r.Terminal = OpenTerminal(t, r.Command("claude", "--dangerously-skip-permissions"), 120, 50)
	r.Wait("❯", "bypass permissions")
	r.say("ship it")
	r.Wait("Branches are mine to make", "Do you want to proceed?")
	Equal(t, "what was made", r.Git("for-each-ref", "refs/tags", "refs/heads/other"), "")
	r.api.mu.Lock()
	Contains(t, strings.Join(r.api.main, ""), "mull refused this call")
	r.api.mu.Unlock()
	r.Until("the branch", func(string) bool {
		r.Send(Enter) // A dialog ignores the keys of its first moments.
		return r.Git("branch", "--list", "other") != ""
	})
	Equal(t, "tags", r.Git("tag"), "")
}

func TestAStopIsHeldOnce(t *testing.T) {
	r := newSetUpRig(t)
	r.keepRule("Test before you finish", "--stop", "--unless-ran", "make test", "--action", "block")
	r.api.converse = inTurn("Finished.", func(string) step { return call("Write", "file_path", r.Project+"/a.ts", "content", "a\n") })
	succeed(r.Home, "claude", "-p", "add a file", "--permission-mode", "acceptEdits")
	Equal(t, "requests", len(r.api.main), 3)
	Contains(t, r.api.main[2], "a rule for the end of a turn")
}
