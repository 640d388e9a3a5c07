package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
	"mull/internal/files/jsondoc"
	"mull/internal/host/claude/scripted"
	"mull/internal/instructions/tune"
)

const (
	agentsFile  = "shop/AGENTS.md"
	agentsRules = "# Rules\n\n- Run the tests.\n- Keep commits small.\n"
	tunedRule   = "- Never use floats for money."
	withCents   = "# Rules\n\n- Run the tests.\n" + tunedRule + "\n- Keep commits small.\n"
	floatsQuote = "don't use floats for money"
)

var testsEdit = tune.Edit{Type: "strengthen", Reason: "It was vague.", OldText: "Run the tests.", NewText: "Run make test."}

func addRule(rule string, quotes ...string) tune.Edit {
	edit := tune.Edit{Type: "add", Section: "Rules", AfterText: "Run the tests", NewText: rule}
	for _, quote := range quotes {
		edit.Evidence = append(edit.Evidence, tune.Quote{Quote: quote})
	}
	return edit
}

func editsJSON(edits ...tune.Edit) string {
	return string(jsondoc.Marshal(map[string]any{"edits": append([]tune.Edit{}, edits...)}))
}

func proposes(edits ...tune.Edit) Reply { return Answer(editsJSON(edits...)) }

// newTunable has an instruction file, and one correction in two sessions.
func newTunable(t *testing.T) past {
	t.Helper()
	p := newPast(t)
	p.Write(agentsFile, agentsRules)
	p.Session("a", 50*time.Hour, corrected)
	p.Session("b", 5*time.Minute, corrected)
	return p
}

// says runs mull, and checks its exit code and that it prints the parts.
func (p past) says(code int, command string, parts ...string) string {
	p.T.Helper()
	out, got := p.attempt(strings.Fields(command)...)
	Equal(p.T, "exit code of "+command+": "+out, got, code)
	Contains(p.T, out, parts...)
	return out
}

// applyEdits takes edits with no model.
func (p past) applyEdits(edits ...tune.Edit) {
	p.T.Helper()
	p.says(0, "tune --yes --edits "+p.Write("edits.json", editsJSON(edits...)), "Made ")
}

func (p past) rulesAre(want string) {
	p.T.Helper()
	Equal(p.T, "the file", p.Read(agentsFile), want)
}

// saveTarget makes AGENTS.md a target with more fields.
func (p past) saveTarget(fields string) {
	p.Write(".config/mull/config.json", `{"tune_targets": [{"path": "~/shop/AGENTS.md", `+fields+`}]}`)
}

// inTwoBatches adds evidence that does not fit the first request.
func (p past) inTwoBatches() {
	p.Write("shop/log.txt", strings.Repeat("a line of the log\n", 700)+"please keep the changelog\n")
	p.saveTarget(`"maxSessionBytes": 1, "transcripts": [{"type": "files", "paths": ["log.txt"]}]`)
}

func TestTuneShowsAppliesListsAndUndoes(t *testing.T) {
	p := newTunable(t)
	p.Session("old", 40*24*time.Hour, "> Add a banner\n< Done.\n> No, that's wrong, too long ago")
	p.Must(scripted.Session{ID: scripted.IDFor("other"), Dir: p.Path("blog"), Start: time.Now()}.Write(p.Path(".claude"), "> Another project's words"))
	reply := Answer(string(jsondoc.Doc(editsJSON(addRule(tunedRule, "user: No, "+floatsQuote))).Set("corrections_found", 99)))
	model := p.Model(reply, reply)

	p.says(1, "tune", "no terminal", "--yes")
	p.says(0, "tune --dry-run --yes", "+"+tunedRule, floatsQuote+" (session "+scripted.IDFor("a")[:8], "AGENTS.md is unchanged")
	p.rulesAre(agentsRules)
	Lacks(t, p.Everything(stateDir, "shop"), "mull/kept/tune", tunedRule)

	p.says(0, "tune --yes --model opus --max-cost 0.5", "opus read 2 corrections in 2 sessions, for $0.01", "Made 1 edit in AGENTS.md")
	p.rulesAre(withCents)
	call := model.Calls()[1]
	Equal(t, "model and cap", call.Flag("--model")+" "+call.Flag("--max-budget-usd"), "opus 0.5000")
	Contains(t, call.Input, agentsRules, "agent: Done, with floats.\nuser: No, "+floatsQuote, scripted.IDFor("b")[:8])
	Lacks(t, call.Input, "too long ago", "Another project")
	Equal(t, "corrections come first", strings.LastIndex(call.Input, floatsQuote) < strings.Index(call.Input, "Add rounding"), true)
	Equal(t, "mull's own counts, after a rerun", p.Run("stats", "--json", "--days", "30").Get("[corrections.total,cost.model_calls]").Raw, "[2,2]")

	p.applyEdits(testsEdit)
	p.says(0, "tune undo --dry-run", "Would put back AGENTS.md")
	p.says(0, "tune undo", "Put back AGENTS.md")
	p.rulesAre(withCents)
	Equal(t, "history", p.Run("tune", "history").Get("#.[edits.0.type,corrections,undone]|@ugly").Raw, `[["strengthen",0,true],["add",2]]`)
	p.Write(agentsFile, withCents+"- Mine.\n")
	p.says(1, "tune undo", "has changed since", "tune/backups/AGENTS_")
	p.Write(agentsFile, withCents)
	p.says(0, "tune undo AGENTS.md")
	p.rulesAre(agentsRules)
	p.says(1, "tune undo", "no tuning to undo")
}

func TestABadReplyChangesNothingAndSaysWhy(t *testing.T) {
	p := newTunable(t)
	p.inTwoBatches()
	model := p.Model()
	gutting := proposes(tune.Edit{Type: "remove", OldText: "Keep commits small."}, tune.Edit{Type: "remove", OldText: "# Rules\n\n"})
	for _, c := range []struct {
		reply Reply
		why   string
	}{
		{SchemaNeverMet, "malformed"}, {Answer(`{"edits": "none"}`), "malformed"}, {Answer(`{"summary": "Fine."}`), "malformed"},
		{APIError, "529"}, {OverBudget, "cost cap is reached"}, {"echo 'out of memory' >&2; exit 3", "out of memory"},
	} {
		model.Then(c.reply, proposes(testsEdit), c.reply)
		p.says(1, "tune --yes", "nothing was changed", c.why)
		p.says(1, "tune --yes", "nothing was changed", c.why) // in the second batch
	}
	model.Then(proposes(testsEdit), gutting, proposes(testsEdit), proposes())
	p.says(1, "tune --yes", "under half")
	p.says(0, "tune --dry-run", "+- Run make test.")
	p.rulesAre(agentsRules)
	Equal(t, "runs", p.Run("tune", "history").Get("#").Int(), 0)

	model.Then(proposes(testsEdit), proposes())
	p.says(1, "tune --yes --max-cost 0.015", "cost cap is reached", "mull tune --edits ~/"+stateDir+"/kept/tune/unapplied.json")
	p.rulesAre(agentsRules)
	p.says(0, "tune --yes --edits "+p.Path(stateDir+"/kept/tune/unapplied.json"), "Made 1 edit")
	p.Run("config", "set", "daily_max_cost_usd", "0.01")
	p.says(1, "tune --yes", "today's cap")
}

func TestANewRuleNeedsItsEvidence(t *testing.T) {
	p := newTunable(t)
	const once = "push that to the staging remote"
	p.fork(p.Session("c", time.Hour, "> Ship it, and mind the gap\n< Pushed to the main branch.\n> No, "+once), "fork", "> Add a footer")
	p.Session("d", time.Hour, "> Paint the footer blue. From now on, always squash the migrations.")
	model := p.Model()
	for _, c := range []struct {
		goal    string
		edit    tune.Edit
		skipped string
	}{
		{"behaviour", addRule("- A.", floatsQuote), ""},
		{"behaviour", addRule("- A.", "Don’t use  floats for money.", "made up entirely"), ""},
		{"behaviour", addRule("- A.", once, once, "mind the gap"), "two sessions"},
		{"behaviour", addRule("- A.", "always squash the migrations"), ""},
		{"behaviour", addRule("- A.", "footer blue. From now on, always squash the migrations"), ""},
		{"behaviour", addRule("- A.", "Paint the footer blue"), "not stated as lasting"},
		{"behaviour", addRule("- A.", "Done, with floats."), "quotes nothing"},
		{"behaviour", addRule("- A.", "use"), "quotes nothing"},
		{"behaviour", testsEdit, ""},
		{"behaviour", tune.Edit{Type: "strengthen", OldText: "Run the tests.", NewText: "Run the tests.\n- A."}, "quotes nothing"},
		{"memory", addRule("- A.", "Pushed to the main branch"), ""},
		{"memory", addRule("- A."), "quotes nothing"},
		{"identity", addRule("- A.", once), ""},
		{"identity", addRule("- A.", "made up entirely"), "quotes nothing"},
	} {
		model.Then(proposes(c.edit))
		got := p.Run("tune", "--json", "--goal", c.goal)
		Equal(t, fmt.Sprint(c, " is offered"), got.Get("edits.#").Int() == 1, c.skipped == "")
		Contains(t, got.Get("skipped.0.reason").Str, c.skipped)
	}

	p.inTwoBatches()
	model.Then(proposes(addRule("- A.", once), testsEdit), proposes(addRule("- A.", "keep the changelog"), addRule("- B.", "keep the changelog"), tune.Edit{Type: "remove", OldText: "the tests"}))
	got := p.Run("tune", "--json", "--yes")
	Equal(t, "across batches", got.Get("[batches,edits.0.evidence.#,skipped.#]").Raw, "[2,2,2]")
	p.rulesAre("# Rules\n\n- Run make test.\n- A.\n- Keep commits small.\n")
	Equal(t, "the backup", p.Read(got.Get("backup").Str), agentsRules)
}

func TestAProposalIsSavedAndAppliedWithNoModel(t *testing.T) {
	p := newTunable(t)
	model := p.Model(proposes(addRule(tunedRule, floatsQuote)))
	saved := p.Write("saved.json", p.Run("tune", "--json").Raw)
	p.rulesAre(agentsRules)
	p.says(0, "tune --dry-run --edits "+saved, "+"+tunedRule, floatsQuote)
	p.rulesAre(agentsRules)
	p.says(0, "tune --yes --edits "+saved, "Made 1 edit")
	p.says(0, "tune --yes --edits "+saved, "already says that", "is unchanged")
	p.rulesAre(withCents)
	Equal(t, "calls", len(model.Calls()), 1)

	notes := p.Write("notes.md", agentsRules)
	p.Write(saved, string(jsondoc.Doc(p.Read(saved)).Set("target", notes)))
	p.says(1, "tune --yes --edits "+saved, "outside this project")
	p.says(0, "tune --yes --edits "+saved+" "+notes, "Made 1 edit in ~/notes.md")
	p.says(1, "tune --yes --edits "+p.Write(saved, `{"edits": [{"type": 3}]}`), "saved.json: edit 1")
	p.says(1, "tune --yes --edits "+p.Write(saved, `{"edit": []}`), `no list named "edits"`)
}

func TestTuneKeepsLinksModesAndChangesMadeMeanwhile(t *testing.T) {
	p := newTunable(t)
	p.Must(os.Symlink("AGENTS.md", p.Path("shop/CLAUDE.md")))
	p.Must(os.Chmod(p.Path(agentsFile), 0o664))
	p.applyEdits(addRule(tunedRule))
	p.rulesAre(withCents)
	link, _ := os.Readlink(p.Path("shop/CLAUDE.md"))
	info, err := os.Stat(p.Path(agentsFile))
	p.Must(err)
	Equal(t, "link and mode", fmt.Sprint(link, " ", info.Mode()), "AGENTS.md -rw-rw-r--")

	p.Model(`echo '- Mine.' >> "$HOME/shop/AGENTS.md"` + "\n" + proposes(testsEdit))
	p.says(1, "tune --yes", "changed meanwhile", "unapplied.json")
	p.rulesAre(withCents + "- Mine.\n")
	p.Must(os.Chmod(p.Path(agentsFile), 0o444))
	p.says(1, "tune --yes --edits "+p.Path(stateDir+"/kept/tune/unapplied.json"), "read-only")
	Equal(t, "runs", p.Run("tune", "history").Get("#").Int(), 1)
}

func TestTuneCommitsItsFileAlone(t *testing.T) {
	p := newPast(t)
	const file = "docs/[a] RULES.md"
	p.Write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
	p.Write("shop/"+file, agentsRules)
	p.Git("init")
	tuned := func(flags ...string) string {
		p.Write("edits.json", editsJSON(addRule(fmt.Sprint("- Rule ", len(p.Read("shop/"+file))))))
		return p.Run(append([]string{"tune", file, "--yes", "--json", "--edits", p.Path("edits.json")}, flags...)...).Get("uncommitted").Str
	}
	Contains(t, tuned(), "does not track it")
	p.Git("add", ".")
	p.Git("commit", "-m", "Begin")
	p.Write("shop/staged.txt", "mine")
	p.Git("add", "staged.txt")
	p.Write("shop/untracked.txt", "mine")
	p.Script("hooks/pre-commit", `echo ran >> "$HOME/hook"; [ ! -e "$HOME/refuse" ] || { echo 'not today' >&2; exit 1; }`)
	p.Git("config", "core.hooksPath", p.Path("hooks"))
	const status = "A  staged.txt\n?? untracked.txt"

	Equal(t, "obstacle", tuned(), "")
	Equal(t, "the commit", p.Git("show", "--name-only", "--format=%s"), "Tune [a] RULES.md: 1 edit\n\n"+file)
	Equal(t, "status, and the hook", p.Git("status", "--short")+p.Read("hook"), status+"ran\n")
	p.says(0, "tune undo", "Committed as")
	Equal(t, "after undo", p.Git("diff", "HEAD~2", "HEAD")+p.Git("status", "--short"), status)

	head := p.Git("rev-parse", "HEAD")
	Equal(t, "with --no-commit", tuned("--no-commit"), "")
	p.says(0, "tune undo")
	p.Write("refuse", "")
	Contains(t, tuned(), "not today")
	p.says(0, "tune undo")
	Equal(t, "status", p.Git("status", "--short"), status)
	p.Must(os.Remove(p.Path("refuse")))
	p.Write("shop/"+file, withCents)
	Contains(t, tuned(), "uncommitted changes")
	p.Git("update-index", "--assume-unchanged", file)
	Contains(t, tuned(), "overlook")
	Equal(t, "HEAD", p.Git("rev-parse", "HEAD"), head)
}

func TestTheCommandsReviewAndItsOfferToSave(t *testing.T) {
	p := newTunable(t)
	model := p.Model(proposes(addRule(tunedRule, floatsQuote), testsEdit), proposes())
	term := OpenTerminal(t, p.Command(binary, "tune", "--days", "9"), 80, 50)
	term.Wait("Edit 1 of 2: add in Rules", "+"+tunedRule, "> "+floatsQuote, "Take it?")
	term.Press("y\r", "Edit 2 of 2", "It was vague.", "-- Run the tests.")
	term.Press("\r", "Made 1 edit", "Save AGENTS.md as this project's target")
	term.Send("y\r")
	term.Exit(0)
	p.rulesAre(withCents)

	p.Write("shop/CLAUDE.md", "# Not the saved one\n")
	Lacks(t, OpenTerminal(t, p.Command(binary, "tune"), 80, 50).Exit(0), "Save ")
	Contains(t, model.Calls()[1].Input, withCents)
	Contains(t, OpenTerminal(t, p.Command(binary, "tune", "config"), 80, 50).Exit(0), "~/shop/AGENTS.md  behaviour  sonnet  9")
	Contains(t, OpenTerminal(t, p.Command(binary, "tune", "history"), 80, 50).Exit(0), `add "- Never use`)
	Contains(t, OpenTerminal(t, p.Command("sh", "-c", "mull tune > out"), 80, 50).Exit(1), "no terminal to review")
}

func TestTheLessonsTabReviewsATuning(t *testing.T) {
	p := newTunable(t)
	p.Model(APIError, proposes(testsEdit, addRule(tunedRule, floatsQuote)))
	term := OpenTerminal(t, p.Command(binary), 80, 24)
	term.Wait("Lessons")
	term.Press(Tab+Ctrl('u'), "Propose edits to AGENTS.md")
	term.Press(Enter, "AGENTS.md is unchanged", "529")
	term.Press(Ctrl('u'), "Propose edits to AGENTS.md")
	term.Press(Enter, "edit 1 of 2", "+ - Run make test.")
	term.Press(Enter, "edit 2 of 2", floatsQuote+" (session")
	term.Press(Ctrl('z'), "edit 1 of 2")
	term.Press(Ctrl('d'), "edit 2 of 2")
	p.rulesAre(agentsRules)
	term.Press(Enter, "Made 1 edit in AGENTS.md")
	p.rulesAre(withCents)
	term.Press(Ctrl('z'), "AGENTS.md is as it was")
	p.rulesAre(agentsRules)
	backups, _ := filepath.Glob(p.Path(stateDir + "/kept/tune/backups/*"))
	Equal(t, "backups", len(backups), 1)
}

func TestRepeatsLeadTheEvidence(t *testing.T) {
	p := newTunable(t)
	for i, task := range []string{"Paint the footer", "Drop the coupons", "Rename the basket", "Sort the orders"} {
		p.Session(task, time.Duration(1+20*i)*24*time.Hour, "> "+task+"\n< Shall I start?\n> Yes, in a feature branch")
	}
	model := p.Model(proposes(addRule("- Work in a feature branch.", "in a feature branch")))
	p.says(0, "tune --yes", "read 1 repeat and 2 corrections", "Made 1 edit")
	input := model.Calls()[0].Input
	const saying = "repeat 1, said in 4 sessions]\nuser: Yes, in a feature branch"
	Equal(t, "sayings within the days", strings.Count(input, saying), 2)
	Equal(t, "repeats come first", strings.LastIndex(input, saying) < strings.Index(input, floatsQuote), true)
	Equal(t, "what stats follows", p.Run("stats", "--json").Get("relapses.0.before.count").Int(), 4)
}

// rewordsBadlyThenWell is an editor that first writes what the file has already, and then adds to that.
const rewordsBadlyThenWell = `if grep -q small "$1"; then echo '- And in cents.' >> "$1"; else echo '- Keep commits small.' > "$1"; fi`

func TestAProposalIsEditedInTheCommandsReview(t *testing.T) {
	p := newTunable(t)
	useEditor(p.Home, rewordsBadlyThenWell)
	p.Model(proposes(addRule(tunedRule, floatsQuote)))
	term := OpenTerminal(t, p.Command(binary, "tune"), 120, 120)
	term.Wait("e: edit it")
	term.Press("e\r", "cannot be used: the file already says that", "your edit is kept in")
	term.Press("e\r", "in your words", "+- And in cents.", "u: undo")
	p.rulesAre(agentsRules)
	term.Press("y\r", "Made 1 edit")
	term.Send("\r")
	term.Exit(0)
	p.rulesAre("# Rules\n\n- Run the tests.\n- Keep commits small.\n- And in cents.\n- Keep commits small.\n")
	p.says(0, "tune undo")
	p.rulesAre(agentsRules)
}

func TestAProposalIsEditedInTheBrowser(t *testing.T) {
	p := newTunable(t)
	useEditor(p.Home, `echo '- Count in cents.' > "$1"`)
	p.Model(proposes(addRule(tunedRule, floatsQuote)))
	term := OpenTerminal(t, p.Command(binary), 80, 24)
	term.Wait("Lessons")
	term.Press(Tab+Ctrl('u'), "Propose edits to AGENTS.md")
	term.Press(Enter, "edit 1 of 1", "+ "+tunedRule)
	term.Press(Ctrl('e'), "in your words", "+ - Count in cents.")
	term.Press(Ctrl('z'), "+ "+tunedRule, "among the drafts")
	Contains(t, p.Everything(stateDir), "- Count in cents.")
	term.Press(Ctrl('e'), "in your words")
	term.Press(Enter, "Made 1 edit in AGENTS.md")
	p.rulesAre(strings.Replace(withCents, tunedRule, "- Count in cents.", 1))
	term.Press(Ctrl('z'), "AGENTS.md is as it was")
	p.rulesAre(agentsRules)
}
