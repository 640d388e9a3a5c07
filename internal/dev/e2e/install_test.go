//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	. "mull/internal/dev/testkit"
)

func checkout(t *testing.T) string {
	t.Helper()
	dir, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// withoutMull is the home with no mull on its PATH.
func withoutMull(h *Home) *Home {
	for _, name := range []string{"sha256sum", "shasum"} {
		if path, err := exec.LookPath(name); err == nil {
			_ = os.Symlink(path, h.Path("bin/"+name))
		}
	}
	return h.WithEnv("PATH="+h.Path("bin"), "VISUAL=")
}

// withGo adds the toolchain, with the caches that this machine already has.
func withGo(h *Home) *Home {
	h.T.Helper()
	out, err := exec.CommandContext(h.T.Context(), "go", "env", "GOROOT", "GOMODCACHE", "GOCACHE").Output()
	h.Must(err)
	values := strings.Split(string(out), "\n")
	return h.WithEnv("PATH="+h.Path("bin")+":"+values[0]+"/bin", "GOMODCACHE="+values[1], "GOCACHE="+values[2], "GOFLAGS=-buildvcs=false", "GOPROXY=off")
}

func succeed(h *Home, name string, args ...string) string {
	h.T.Helper()
	out, err := h.Command(name, args...).CombinedOutput()
	if err != nil {
		h.T.Fatalf("%s %q: %v\n%s", name, args, err, out)
	}
	return string(out)
}

// findInTexts returns the pattern's group, from the texts of a request's messages.
func findInTexts(request, pattern string) string {
	var texts strings.Builder
	gjson.Get(request, "messages|@dig:text").ForEach(func(_, text gjson.Result) bool { texts.WriteString(text.Str + "\n"); return true })
	return regexp.MustCompile(pattern).FindStringSubmatch(texts.String())[1]
}

// followTheSkill plays a model that does what the nudge and then the skill say, word for word.
func followTheSkill(seed string) func(request string) step {
	return func(request string) step {
		find := func(pattern string) string { return findInTexts(request, pattern) }
		switch calls := strings.Count(request, `"type":"tool_use"`); {
		case !strings.Contains(request, "run the reflection skill") || calls > 3:
			return step{text: fmt.Sprintf("Understood %d.", strings.Count(gjson.Get(request, "messages").Raw, "message number"))}
		case calls == 0:
			return call("Skill", "skill", "reflection")
		case calls == 1:
			return call("Bash", "command", find("`([^`]+ seed list[^`]+)`"))
		case calls == 2:
			return call("Write", "file_path", find("Write tool to `([^`]+)`"), "content", seed)
		}
		return call("Bash", "command", find(`(?m)^ *(.+ seed write --file .+)$`))
	}
}

func TestFromAnEmptyHomeToAPlanAndBack(t *testing.T) {
	const title = `Quotes: {"a": '$(b)'} ~[c] # & more`
	finish := writePlan(plan)
	finish.gate = make(chan struct{})
	r := newEmptyRig(t, finish)
	r.api.converse = followTheSkill("Title: " + title + "\n\n# It came up `twice`.\n")
	r.Home = withoutMull(r.Home)
	const settings = "{\n  \"permissions\": {\n    \"deny\": []\n  }\n}\n"
	r.Write(".claude/settings.json", settings)
	prefix := r.Path("it's my (own) bin")
	r.Home = r.WithEnv("XDG_STATE_HOME=" + r.Path("my state"))
	r.Mull = prefix + "/mull"
	succeed(withGo(r.Home), checkout(t)+"/install.sh", "--yes", "--prefix", prefix)
	r.Run("config", "set", "editor", "cat")
	Lacks(t, succeed(r.Home, r.Mull, "doctor"), "warning")

	r.startClaude("--permission-mode", "manual")
	for turn := 1; turn <= 20; turn++ {
		r.say(fmt.Sprintf("message number %d", turn))
		r.Wait(fmt.Sprintf("Understood %d.", turn)) // which a permission prompt would hold up
		r.WaitGone("esc to interrupt")
	}
	_, main := r.api.lastRequests()
	Equal(t, "nudges", strings.Count(main, "run the reflection skill"), 1)
	seed := r.Run("seed", "list").Get("0")
	Equal(t, "rationale", seed.Get("rationale").Str, "# It came up `twice`.")

	r.Press(draft, draft)
	r.Press(Ctrl('g'), "mull · shop", title)
	r.Press(Ctrl('b'), "Running in the background")
	r.Send(Esc)
	Equal(t, "input box", r.inputBox(), draft)
	close(finish.gate)
	Eventually(t, r.Text, func() bool { return r.Run("seed", "list").Get("0.plan_status").Str == "waiting" })
	OpenTerminal(t, r.Command("claude"), 120, 50).Wait("mull: 1 plan ready")
	r.Press(Ctrl('g'), "enter review")
	r.Press(Enter, "Checked")
	Contains(t, r.takePlan(), "Round once")

	succeed(r.Home, checkout(t)+"/install.sh", "uninstall", "--yes")
	Equal(t, "settings", r.Read(".claude/settings.json"), settings)
	left, _ := os.ReadDir(prefix)
	Equal(t, "programs left", len(left), 0)
	Contains(t, r.Read(".claude/reflections/results/"+seed.Get("id").Str+"-result.md"), "Round once")
}

func TestEnhanceSendsALostImageBack(t *testing.T) {
	r := newRig(t, "interactive", writePlan(enhanced), step{text: "Written."}, writePlan(enhanced+" See [Image #1]."))
	r.Write("shop/.env", "KEY=made-up-secret\n")
	r.startClaude()
	r.Paste(draft + " [Image #1] as @.env says")
	r.Wait("says")
	r.Press(Ctrl('g'), "^R enhance")
	r.Press(Ctrl('r'), "Checked", "Before", "After")
	r.Press(Enter, "Request (from a draft): Fix `src/cart.ts`.", "See [Image #1].", "mode on")
	agent, _ := r.api.lastRequests()
	Contains(t, agent, "[Image #1] is missing")
	Lacks(t, agent, "made-up-secret")
}

func TestInstallFromAGitURLAndUpgrade(t *testing.T) {
	t.Parallel()
	h := withGo(withoutMull(NewHome(t, binary)))
	repository, mull := h.Path("mull.git"), h.Path(".local/bin/mull")
	git := func(args ...string) {
		succeed(h, "git", append([]string{"--git-dir", repository, "--work-tree", checkout(t), "-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
	}
	succeed(h, "git", "init", "-q", "--bare", repository)
	git("add", "-A")
	git("commit", "-qm", "first")
	succeed(h, checkout(t)+"/install.sh", "--yes", "--from", "file://"+repository)
	Contains(t, succeed(h, mull, "demo"), "Plan (from a seed)")

	// The next version has another skill, and the user has edited theirs.
	const skill = ".claude/skills/reflection/SKILL.md"
	blob := strings.TrimSpace(succeed(h, "git", "--git-dir", repository, "hash-object", "-w", h.Write("next.md", "the next skill")))
	git("update-index", "--cacheinfo", "100644,"+blob+",skill/reflection/SKILL.md")
	git("commit", "-qm", "second")
	git("tag", "v9.9")
	h.Write(skill, "my edit")
	succeed(h, mull, "upgrade")
	Contains(t, succeed(h, mull, "--version"), "v9.9")
	Equal(t, "skill", h.Read(skill), "the next skill")
	Equal(t, "the user's edit", h.Read(skill+".yours-1"), "my edit")
}

func TestInstallFromAnArchiveNeedsNoGo(t *testing.T) {
	t.Parallel()
	h := withoutMull(NewHome(t, binary))
	platform := runtime.GOOS + "_" + runtime.GOARCH
	if out, err := exec.CommandContext(t.Context(), "make", "-C", checkout(t), "dist", "VERSION=v1", "PLATFORMS="+platform, "DIST="+h.Path("dist")).CombinedOutput(); err != nil {
		t.Fatalf("make dist: %v\n%s", err, out)
	}
	archive := h.Path("dist/mull_v1_" + platform + ".tar.gz")
	Contains(t, succeed(h, checkout(t)+"/install.sh", "--from", archive), "To finish, run")
	Contains(t, succeed(h, h.Path(".local/bin/mull"), "demo"), "Plan (from a seed)")
	succeed(h, h.Path(".local/bin/mull"), "upgrade")
	Equal(t, "settings that nobody agreed to", h.Read(".claude/settings.json"), "")

	h.Write(archive, h.Read(archive)+"tampered")
	out, err := h.Command(checkout(t)+"/install.sh", "--from", archive).CombinedOutput()
	Equal(t, "a damaged archive is refused", err != nil, true)
	Contains(t, string(out), "does not match its checksum")
}
