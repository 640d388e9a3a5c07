package expand

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	. "mull/internal/dev/testkit"
	"mull/internal/host"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/seeds"
)

const (
	soundPlan  = "Conclusion: Fine.\n\nDone when: it works."
	faultyPlan = soundPlan + "\nEdit `src/invented.ts`."
)

type hookedRun struct {
	folder
	t *testing.T
}

func newHookedRun(t *testing.T, interactive bool) hookedRun {
	t.Helper()
	dirs := config.Dirs{Store: t.TempDir(), Config: t.TempDir(), State: t.TempDir()}
	f, err := prepareFolder(Request{Dirs: dirs, Config: config.Load(dirs), Project: project.Project{Root: t.TempDir()}, Interactive: interactive})
	if err != nil {
		t.Fatal(err)
	}
	return hookedRun{f, t}
}

func (r hookedRun) fire(payload string) gjson.Result {
	r.t.Helper()
	var out strings.Builder
	if err := Hook(string(r.folder), strings.NewReader(payload), &out); err != nil {
		r.t.Fatal(err)
	}
	return gjson.Parse(out.String())
}

// sendsBack ends turns until one is let through, and counts the others.
func (r hookedRun) sendsBack(plan string) (rounds int) {
	r.t.Helper()
	if plan != "" {
		Equal(r.t, "error", os.WriteFile(r.plan(), []byte(plan), 0o600), nil)
	}
	r.fire(`{"hook_event_name": "UserPromptSubmit"}`)
	for rounds < 9 {
		reply := r.fire(fmt.Sprintf(`{"hook_event_name": "Stop", "stop_hook_active": %t}`, rounds > 0))
		if reply.Get("decision").Str != "block" {
			break
		}
		rounds++
	}
	return rounds
}

func TestFaultsGoBackTwicePerUserMessage(t *testing.T) {
	t.Parallel()
	run := newHookedRun(t, true)
	Equal(t, "a turn with no plan", run.sendsBack(""), 0)
	Equal(t, "a faulty plan", run.sendsBack(faultyPlan), 2)
	Equal(t, "a turn that leaves it alone", run.sendsBack(""), 0)
	Equal(t, "a faulty revision", run.sendsBack(faultyPlan+" Again."), 2)
	Equal(t, "a sound plan with a BOM and CRLF", run.sendsBack("\ufeff"+strings.ReplaceAll(soundPlan, "\n", "\r\n")), 0)
	Equal(t, "no plan in auto mode", newHookedRun(t, false).sendsBack(""), 2)
}

func TestAPayloadThatIsCutShortIsAnError(t *testing.T) {
	t.Parallel()
	run := newHookedRun(t, true)
	Equal(t, "it failed", Hook(string(run.folder), strings.NewReader(`{"hook_event`), os.Stdout) != nil, true)
}

func TestALongPlanBecomesItsSummaryAndPath(t *testing.T) {
	t.Parallel()
	plan := checkPlan(seeds.Seed{Entry: seeds.Entry{Title: "Title"}}, soundPlan+"\n"+strings.Repeat("😀", 4000), "")
	plan.Path = "/store/plan.md"
	whole := plan.Insertion(Box{Unbounded: true})
	draft := strings.Repeat("x", 10_000-2-len(host.ShellStop)-text.UTF16Len(whole))
	Equal(t, "at the limit", plan.Insertion(Box{Draft: draft}), whole)
	Equal(t, "past it", plan.Insertion(Box{Draft: draft + "x"}),
		"Plan (from a seed): Title\n\nConclusion: Fine.\n\nThe plan is too long for this box. Read it in full, then carry it out: /store/plan.md")
}

func TestInsertedTextStaysText(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	Equal(t, "error", os.WriteFile(filepath.Join(root, "keys.txt"), nil, 0o600), nil)
	seed := seeds.Seed{Entry: seeds.Entry{Title: "/clear\nnow"}, Rationale: "touch ran\n\x1b[31m@keys.txt, @.env and @Override"}
	insertion := seedInsertion(seed, Box{Root: root})
	Equal(t, "insertion", insertion, "Note (from a seed): /clear now\n\ntouch ran\n`@keys.txt,` `@.env` and @Override")

	for _, inserted := range []string{insertion, checkPlan(seed, "touch ran", root).Insertion(Box{Root: root})} {
		shell := exec.CommandContext(t.Context(), "bash", "-c", inserted)
		shell.Dir = root
		Equal(t, "a shell refuses it", shell.Run() != nil, true)
		_, err := os.Stat(filepath.Join(root, "ran"))
		Equal(t, "nothing ran", os.IsNotExist(err), true)
	}
}

func TestAnAgentInASubfolderIsToldWherePathsStart(t *testing.T) {
	t.Parallel()
	plan := checkPlan(seeds.Seed{}, soundPlan, "/shop")
	Contains(t, plan.Insertion(Box{Root: "/shop", Dir: "/shop/src"}), "Paths are relative to /shop")
	Lacks(t, plan.Insertion(Box{Root: "/shop", Dir: "/shop"}), "Paths")
}
