package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
	"mull/internal/host/claude/scripted"
)

func (p past) commit(file string, message ...string) string {
	p.T.Helper()
	p.Write(p.Project+"/"+file, strings.Join(message, "\n"))
	p.Git("add", file)
	p.Git("commit", "-m", strings.Join(message, "\n\n"))
	return p.Git("rev-parse", "HEAD")
}

func (p past) commits() int64 {
	p.T.Helper()
	return p.Run("status", "--json").Get("commits").Int()
}

func TestTheLogIsFollowedThroughRewritesAndWorktrees(t *testing.T) {
	p := newPast(t)
	p.Git("init")
	out, err := p.Command(binary, "history", "index").CombinedOutput()
	p.Must(err)
	Equal(t, "with no commit", string(out), "The index is up to date.\n")

	p.commit("a", "Begin")
	p.Git("worktree", "add", "-b", "topic", p.Path("tree"))
	tree := past{p.WithEnv()}
	tree.Project = p.Path("tree")
	tree.commit("b", "Cache the totals")
	tree.Session("in the worktree", time.Hour, "> Cache the totals\nedit b")
	p.commit("c", "Move on")
	Equal(t, "commits", p.commits(), 3)
	Equal(t, "sessions", p.sessions("#.project"), fmt.Sprintf("[%q]", p.Project))

	tree.Git("rebase", "main")
	Equal(t, "after a rebase", tree.commits(), 3)
	tree.Git("commit", "--amend", "-m", "Cache the sums")
	Equal(t, "after an amendment", tree.Run("search", "sums").Get("#.id").Raw, fmt.Sprintf("[%q]", tree.Git("rev-parse", "HEAD")))
	Equal(t, "commits", p.commits(), 3)

	tree.Git("switch", "--detach")
	Equal(t, "detached", p.commits(), 3)
	tree.commit("d", "Try a queue")
	Equal(t, "on no branch", p.commits(), 4)
	p.Git("worktree", "remove", tree.Project)
	Equal(t, "with the worktree gone", p.commits(), 4)
}

func TestRevertsAreSignalsAndSuggestions(t *testing.T) {
	p := newPast(t)
	p.Git("init")
	p.commit("a", "Begin")
	p.commit("b", "Add coupons (#7)", `* Revert "Try floats"`, "This reverts commit 0123456789abcdef.")
	p.commit("c", "Cache the totals")
	p.Git("revert", "--no-edit", "HEAD")
	Equal(t, "reverts", p.signals("revert").Get("#.undone").Raw, `["Cache the totals"]`)
	p.Git("revert", "--no-edit", "HEAD")
	Equal(t, "put back", p.signals("revert").Get("#.restored").Raw, "[true]")
	Equal(t, "suggested", p.Run("history", "index", "--json").Get("suggested").Int(), 0)

	undone := p.commit("d", "Retry webhooks")
	p.commit("d", `chore: revert "Retry webhooks"`, "It charged people twice.")
	p.Run("history", "index")
	seeds := p.Run("seed", "list")
	Equal(t, "seeds", seeds.Get("#.title").Raw, `["Reverted: Retry webhooks"]`)
	Contains(t, seeds.Get("0.rationale").Str, undone[:8], "charged people twice")
}

func TestEntireCheckpoints(t *testing.T) {
	p := newPast(t)
	p.Git("init")
	checkpoint := func(folder, session, metadata string, files ...string) {
		p.Write("shop/"+folder+"/metadata.json", `{"sessions": null}`)
		p.Write("shop/"+folder+"/0/metadata.json", fmt.Sprintf(`{"checkpoint_id": %q, "session_id": %q, "created_at": %q%s}`,
			strings.ReplaceAll(folder, "/", ""), session, time.Now().Format(time.RFC3339), metadata))
		for i := 0; i < len(files); i += 2 {
			p.Write("shop/"+folder+"/0/"+files[i], files[i+1])
		}
		p.Git("symbolic-ref", "HEAD", "refs/heads/entire/checkpoints/v1")
		defer p.Git("symbolic-ref", "HEAD", "refs/heads/main")
		p.Git("add", ".")
		p.Git("commit", "-m", "Checkpoint")
	}
	both := p.Session("both", time.Hour, corrected)
	theirs := scripted.Session{ID: scripted.IDFor("theirs"), Dir: "/Users/kim/shop", Start: time.Now().Add(-2 * time.Hour)}
	short, _ := theirs.Transcript(corrected)
	long, _ := theirs.Transcript(corrected + "edit cart/total.go\n$ go test ./...")
	checkpoint("aa/01", both.ID, "", "full.jsonl", p.Read(p.file(both)))
	checkpoint("bb/02", theirs.ID, "", "full.jsonl", string(short))
	Equal(t, "sessions", p.sessions("#.[source,messages,corrections]"), `[["claude",2,1],["entire",2,1]]`)

	checkpoint("cc/03", theirs.ID, `, "summary": {"open_items": ["Round the tax"], "friction": null}`,
		"full.jsonl", strings.TrimSpace(string(short)), "full.jsonl.001", string(long[len(short):]))
	checkpoint("dd/04", "prompts-only", `, "agent": "Gemini CLI"`, "prompt.txt", "Add a banner\n\n---\n\nAdd a footer")
	p.Git("update-ref", "refs/entire/checkpoints/04/dd04", "entire/checkpoints/v1:dd/04")
	p.commit("a", "Begin", "Entire-Checkpoint: aa01")
	sources := p.Everything("shop", ".claude/projects")
	p.Run("history", "index")
	Equal(t, "sources are unchanged", p.Everything("shop", ".claude/projects") == sources, true)

	p.Must(os.Remove(p.file(both)))
	p.rebuilt(func() {
		Equal(t, "sessions", p.sessions("#.[messages,corrections,calls]"), `[[2,0,0],[2,1,0],[2,1,2]]`)
		story := p.Run("history", "sessions", theirs.ID).Get("0")
		Equal(t, "story", story.Get("[checkpoints.#,outcome,tasks.1.files,signals.1.text]|@ugly").Raw, `[2,"pass",["cart/total.go"],"Left open: Round the tax"]`)
		Equal(t, "commits", p.commits(), 1)
	})
	p.Run("history", "forget", theirs.ID, "--yes")
	p.rebuilt(func() {
		Equal(t, "sessions", p.sessions("#"), "2")
		p.keepsNo("Round the tax")
	})
}
