package app

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"mull/editor"
	"mull/expand"
	"mull/internal/app/demo"
	. "mull/internal/dev/testkit"
	"mull/internal/history"
	"mull/internal/host"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/system/clock"
	"mull/internal/text/hint"
	"mull/seeds"
)

// browsing is the demo project with a prompt file, as the browser sees it.
type browsing struct {
	*App
	t      *testing.T
	dir    string
	scope  seeds.Scope
	prompt editor.Prompt
}

func startBrowsing(t *testing.T, draft string) *browsing {
	t.Helper()
	dir := project.RealPath(t.TempDir())
	dirs := config.Dirs{
		Home:   dir,
		Claude: filepath.Join(dir, "claude"),
		Store:  filepath.Join(dir, "store"),
		Config: filepath.Join(dir, "config"),
		State:  filepath.Join(dir, "state"),
	}
	b := &browsing{t: t, dir: dir}
	root := filepath.Join(dir, "shop")
	now := time.Now()
	b.must(demo.Create(root, dirs, now))

	var err error
	b.App, err = Open(dirs, root, clock.At(now))
	b.must(err)
	t.Cleanup(b.Close)
	b.scope = b.SeedScope(false)
	b.prompt = editor.Prompt{Path: filepath.Join(dir, "prompt.md"), Drafts: b.Drafts()}
	b.must(os.WriteFile(b.prompt.Path, []byte(draft), 0o600))
	return b
}

func (b *browsing) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *browsing) draft() string {
	b.t.Helper()
	draft, err := b.prompt.Draft()
	b.must(err)
	return draft
}

// planned returns the seed that has a plan, as it is now.
func (b *browsing) planned() *seeds.Entry {
	b.t.Helper()
	seed, err := b.Seeds.Get(demo.PlannedSeed)
	b.must(err)
	return &seed.Entry
}

func (b *browsing) plan() *expand.Plan {
	b.t.Helper()
	plan, err := b.OpenPlan(b.planned())
	b.must(err)
	return plan
}

// editorThat returns an editor that runs a line of shell on the file "$1".
func (b *browsing) editorThat(script string) editor.Command {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), "edit.sh")
	b.must(os.WriteFile(path, []byte(script+"\n"), 0o600))
	command, err := editor.Find("sh "+path, "")
	b.must(err)
	return command
}

func TestDeliverMarksAPlanOnlyIfItIsTheLatest(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name string
		// agentHas is the plan that the agent holds when it is stopped.
		agentHas     func(taken *expand.Plan) *expand.Plan
		wantInserted bool
	}{
		{"the same plan", func(taken *expand.Plan) *expand.Plan { return taken }, true},
		{"no plan of its own", func(*expand.Plan) *expand.Plan { return nil }, true},
		{"a late revision", func(*expand.Plan) *expand.Plan { return &expand.Plan{Text: "newer"} }, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			b := startBrowsing(t, "mine")
			plan := b.plan()
			insertion := PlanInsertion(plan, expand.Box{})
			stopAgent := func() expand.Outcome { return expand.Outcome{Plan: c.agentHas(plan)} }

			b.must(b.Deliver(b.prompt, insertion, stopAgent))
			Equal(t, "prompt", b.draft(), "mine\n\n"+insertion.Text)
			Equal(t, "inserted", b.planned().PlanInserted, c.wantInserted)
			Equal(t, "waiting", b.planned().PlanWaiting, !c.wantInserted)
		})
	}
}

func TestDeliverWithNoPromptFileStillMarksThePlan(t *testing.T) {
	t.Parallel()
	b := startBrowsing(t, "mine")
	insertion, err := b.SeedInsertion(b.planned(), expand.Box{Unbounded: true})
	b.must(err)
	b.must(b.Deliver(editor.Prompt{}, insertion, nil))
	Equal(t, "inserted", b.planned().PlanInserted, true)
}

func TestDeliverPutsARewriteInTheDraftsPlace(t *testing.T) {
	t.Parallel()
	b := startBrowsing(t, "mine")
	b.must(b.Deliver(b.prompt, Insertion{Text: "better", Plan: &expand.Plan{Original: "mine"}}, nil))
	Equal(t, "prompt", b.draft(), "better")
	Equal(t, "kept draft", b.Drafts().List()[0].Text, "mine")
}

func TestAFailedDeliveryLeavesTheAgentAndThePlan(t *testing.T) {
	t.Parallel()
	b := startBrowsing(t, "mine")
	notAFile := editor.Prompt{Path: b.dir, Drafts: b.Drafts()}
	err := b.Deliver(notAFile, PlanInsertion(b.plan(), expand.Box{}), func() expand.Outcome {
		t.Error("the agent was stopped")
		return expand.Outcome{}
	})
	Contains(t, hint.Of(err), "the text is saved in")
	Equal(t, "waiting", b.planned().PlanWaiting, true)
}

func TestUndoingAParkDeletesOnlyASeedThatItMade(t *testing.T) {
	t.Parallel()
	b := startBrowsing(t, "a thought")
	first, undoFirst, err := b.ParkDraft(b.scope, b.prompt, "a thought")
	b.must(err)
	Equal(t, "prompt", b.draft(), "")
	second, undoSecond, err := b.ParkDraft(b.scope, b.prompt, "a thought")
	b.must(err)
	Equal(t, "the same seed", second.ID, first.ID)

	b.must(undoSecond())
	Equal(t, "prompt", b.draft(), "a thought")
	_, err = b.Seeds.Get(first.ID)
	b.must(err)

	b.must(undoFirst())
	_, err = b.Seeds.Get(first.ID)
	Contains(t, hint.Of(err), "it is in the trash")
}

func TestAPlanWhoseFileIsGoneStopsWaiting(t *testing.T) {
	t.Parallel()
	b := startBrowsing(t, "")
	b.must(os.Remove(b.Seeds.PlanPath(b.planned().ID)))
	_, err := b.OpenPlan(b.planned())
	Equal(t, "no plan", errors.Is(err, seeds.ErrNoPlan), true)
	Equal(t, "waiting", b.planned().PlanWaiting, false)
}

func TestDismissingAPlanCanBeUndone(t *testing.T) {
	t.Parallel()
	b := startBrowsing(t, "")
	undo, err := b.DismissPlan(b.planned().ID)
	b.must(err)
	Equal(t, "dismissed", b.planned().PlanDismissed, true)
	b.must(undo())
	Equal(t, "waiting", b.planned().PlanWaiting, true)
}

func TestAPersonWritesASeedWhileMullIsTurnedOff(t *testing.T) {
	t.Parallel()
	b := startBrowsing(t, "")
	b.Config = b.Config.With(config.Enabled, "false").With(config.TTLHours, "5")
	seed, err := b.WriteSeedByHand(b.scope, seeds.Content{Title: "Still wanted"})
	b.must(err)
	Equal(t, "hours to live", seed.TTLHours, 5)
}

func TestALessonByHandNeedsOnlyARule(t *testing.T) {
	t.Parallel()
	b := startBrowsing(t, "")
	_, err := b.KeepLesson(t.Context(), LessonDraft{Rule: " ", Section: "gotchas", Why: "Because."})
	Equal(t, "refused", err != nil, true)

	draft := LessonDraft{Rule: "Deploy only from main", Section: "gotchas", Why: "Branches skip the checks."}
	capture, err := b.KeepLesson(t.Context(), draft)
	b.must(err)
	Equal(t, "section", capture.Lesson.Section, "gotchas")
	insertion, err := b.LessonInsertion(*capture.Lesson, expand.Box{})
	b.must(err)
	Contains(t, insertion.Text, "Deploy only from main", "Branches skip the checks.")
}

func TestALessonFromAPlanHasItsConclusion(t *testing.T) {
	t.Parallel()
	b := startBrowsing(t, "")
	draft, err := b.DraftLesson(b.planned(), "Round once, at the very end.")
	b.must(err)
	capture, err := b.KeepLesson(t.Context(), draft)
	b.must(err)
	page, err := b.Lessons.Read(*capture.Lesson)
	b.must(err)
	Contains(t, page.Text(), "Round once, at the very end")
}

// This is not parallel, since each editor takes the terminal if there is one.
func TestRevisingInTheEditor(t *testing.T) {
	b := startBrowsing(t, "")
	idle := b.editorThat("true")
	writer := b.editorThat(`echo "One more line." >> "$1"`)

	t.Run("seed", func(t *testing.T) {
		_, undo, err := b.ReviseSeed(idle, b.scope, b.planned())
		Equal(t, "nothing to undo", undo == nil && err == nil, true)
		_, undo, err = b.ReviseSeed(writer, b.scope, b.planned())
		Equal(t, "error", err, nil)
		seed, _ := b.planned().Load()
		Contains(t, seed.Rationale, "One more line.")
		Equal(t, "undo's error", undo(), nil)
		seed, _ = b.planned().Load()
		Lacks(t, seed.Rationale, "One more line.")
	})
	t.Run("lesson", func(t *testing.T) {
		capture, _ := b.KeepLesson(t.Context(), LessonDraft{Rule: "Deploy only from main", Section: "gotchas"})
		_, undo, err := b.ReviseLesson(idle, *capture.Lesson)
		Equal(t, "nothing to undo", undo == nil && err == nil, true)
		_, undo, err = b.ReviseLesson(writer, *capture.Lesson)
		Equal(t, "error", err, nil)
		page, _ := b.ReadLesson(capture.Lesson.ID)
		Contains(t, page.Body, "One more line.")
		Equal(t, "undo's error", undo(), nil)
		page, _ = b.ReadLesson(capture.Lesson.ID)
		Lacks(t, page.Body, "One more line.")
	})
	t.Run("plan", func(t *testing.T) {
		plan := b.plan()
		same, err := b.RevisePlan(idle, plan)
		Equal(t, "the same plan", same == plan && err == nil, true)
		_, err = b.RevisePlan(writer, plan)
		Equal(t, "error", err, nil)
		Contains(t, b.plan().Text, "One more line.")
	})
}

func TestAPastSessionBecomesASeedOrANote(t *testing.T) {
	t.Setenv("CODEX_HOME", t.TempDir())
	t.Setenv("PI_CODING_AGENT_DIR", t.TempDir())
	b := startBrowsing(t, "")
	unknown := []lessons.Source{{Kind: lessons.Session, Ref: "elsewhere", Line: 1}}
	Equal(t, "quote with no index", b.QuoteSources(t.Context(), unknown)[0], "")

	var session history.Session
	b.must(b.ReadHistory(t.Context(), false, func(ix *history.Index, scope history.Scope) error {
		session = ix.Sessions(scope, time.Time{})[0]
		return nil
	}))
	Equal(t, "quote", b.QuoteSources(t.Context(), unknown)[0], "not on this machine")

	seed, err := b.SeedFromSession(t.Context(), b.scope, session.ID)
	b.must(err)
	Equal(t, "source", seed.Sources()[0].Session, session.ID)
	Equal(t, "suggested", seed.Suggested, false)

	insertion, err := b.SessionInsertion(t.Context(), session.ID, expand.Box{})
	b.must(err)
	Contains(t, insertion.Text, session.Title)
}

// costlyModel is a host whose model gives one reply, for more than any cap.
type costlyModel struct {
	host.Host
	reply string
}

func (m costlyModel) ModelAt(host.Place) host.Model { return m }

func (m costlyModel) Ask(_ context.Context, _ host.Question, _ host.Limits, answer any) (host.Usage, error) {
	return host.Usage{Started: true, CostUSD: 1000}, json.Unmarshal([]byte(m.reply), answer)
}

func TestEditsThatOvershootTheCapAreStillReviewed(t *testing.T) {
	t.Setenv("CODEX_HOME", t.TempDir())
	t.Setenv("PI_CODING_AGENT_DIR", t.TempDir())
	b := startBrowsing(t, "")
	b.must(os.WriteFile(filepath.Join(b.Project.Root, "AGENTS.md"), []byte("# Rules\n\n- Be brief.\n- Use tabs.\n- Test first.\n- Ask early.\n"), 0o600))
	target, err := b.UsualTuneTarget()
	b.must(err)

	b.Host = costlyModel{Host: b.Host, reply: `{"edits": []}`}
	_, err = b.ProposeForReview(t.Context(), target, false)
	Equal(t, "over the cap with no edit", errors.Is(err, host.ErrOverBudget), true)
	Contains(t, hint.Of(err), config.TuneCost)

	b.Host = costlyModel{Host: b.Host, reply: `{"edits": [{"type": "strengthen", "old_text": "- Be brief.", "new_text": "- Be brief, always."}]}`}
	proposal, err := b.ProposeForReview(t.Context(), target, false)
	b.must(err)
	Equal(t, "edits", len(proposal.Edits), 1)
	Equal(t, "the cap is a problem", errors.Is(errors.Join(proposal.Problems...), host.ErrOverBudget), true)
}
