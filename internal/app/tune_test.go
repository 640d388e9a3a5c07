package app

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
	"mull/internal/host"
	"mull/internal/instructions/tune"
	"mull/internal/text/hint"
)

func TestSavedEditsPickNoFileOutsideTheProject(t *testing.T) {
	b := startBrowsing(t, "")
	inside := filepath.Join(b.Project.Root, "AGENTS.md")
	outside := filepath.Join(b.dir, ".profile")
	for name, test := range map[string]struct {
		targets              []tune.Target
		named, madeFor, want string
	}{
		"the project's":     {madeFor: inside, want: inside},
		"the user's":        {madeFor: outside},
		"git's":             {madeFor: filepath.Join(b.Project.Root, ".git", "config")},
		"named by the user": {named: outside, madeFor: inside, want: outside},
		"a saved target":    {targets: []tune.Target{{Path: outside, Saved: true}}, madeFor: outside, want: outside},
	} {
		file, allowed := b.FileForEdits(test.targets, test.named, test.madeFor)
		Equal(t, name, file, test.want)
		Equal(t, name+" is allowed", allowed, test.want != "")
	}
}

func TestATuningCountsAgainstTheDayOnlyIfNobodyIsThere(t *testing.T) {
	t.Setenv("CODEX_HOME", t.TempDir())
	t.Setenv("PI_CODING_AGENT_DIR", t.TempDir())
	for name, test := range map[string]struct{ takesAll, atTerminal, counts bool }{
		"from a scheduler":   {takesAll: true, counts: true},
		"with a typed --yes": {takesAll: true, atTerminal: true},
		"only shown":         {},
	} {
		b := startBrowsing(t, "")
		b.must(os.WriteFile(filepath.Join(b.Project.Root, "AGENTS.md"), []byte("# Rules\n\n- Be brief.\n"), 0o600))
		target, err := b.UsualTuneTarget()
		b.must(err)
		b.Host = costlyModel{Host: b.Host, reply: `{"edits": []}`}
		request := TuneRequest{Target: target, TakesAll: test.takesAll, AtTerminal: test.atTerminal, Step: func(int, int) {}}
		_, err = b.ProposeTuning(t.Context(), request)
		Equal(t, name+" reached its cap", errors.Is(err, host.ErrOverBudget), true)
		calls := b.Budget().Calls(b.Clock.Now().Add(-time.Minute))
		Equal(t, name, calls[len(calls)-1].Unattended, test.counts)
	}
}

func TestOnlyEditsThatWerePaidForAreKept(t *testing.T) {
	b := startBrowsing(t, "")
	cause := errors.New("the disk is full")
	edits := []tune.Edit{{NewText: "- Be brief."}}
	proposal := &tune.Proposal{Target: filepath.Join(b.Project.Root, "AGENTS.md")}
	Equal(t, "edits from a file", b.KeepUnapplied(proposal, edits, cause), cause)
	proposal.Batches = 1
	Contains(t, hint.Of(b.KeepUnapplied(proposal, edits, cause)), "mull tune --edits")
}
