package main

import (
	"os"
	"strings"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
	"mull/internal/files/jsondoc"
	"mull/internal/host/claude/scripted"
)

const changelogRule = "Update the changelog"

// changelogRequests ask for the same step in passing, after tasks that have nothing in common.
var changelogRequests = []string{
	"> Speed up the stock report\n< Done.\n> Nice. Please update the changelog",
	"> Translate the receipts\n< Shall I?\n> yes, and update the changelog",
	"> Drop the old banner, then update the changelog",
}

// asks has the changelog asked for in so many past sessions, and returns a new one.
func (p past) asks(sessions int) agentSession {
	for i, script := range changelogRequests[:sessions] {
		p.Session(p.Project+script, time.Duration(len(changelogRequests)-i)*time.Hour, script)
	}
	p.Run("history", "index")
	return agentSession{p, "new"}
}

func (p past) repeats(path string) string {
	p.T.Helper()
	return p.Run("history", "repeats", "--json").Get(path + "|@ugly").String()
}

func (p past) seedTitles() string { return p.Run("seed", "list").Get("#.title|@ugly").Raw }

func TestRepeatsAreListedWithTheirMessages(t *testing.T) {
	p := newPast(t)
	model := p.Model()
	Equal(t, "after two sessions", p.asks(2).repeats("#"), "0")
	p.asks(3)
	Equal(t, "repeats", p.repeats("#.[kind,sessions,messages.#.line]"), `[["rule",3,[1,3,3]]]`)
	Contains(t, p.repeats("0.messages.1"), scripted.IDFor(p.Project+changelogRequests[1]), `"uuid":"`, `"quote":"yes, and update the changelog"`)
	Equal(t, "seeds", p.seedTitles(), `["`+changelogRule+`"]`)
	Contains(t, p.Run("seed", "list").Get("0.rationale").Str, "in 3 sessions", `"Please update the changelog"`)
	Equal(t, "calls of a model", len(model.Calls()), 0)
}

func TestAllProjectsAreListedWithTheBestOfEachFirst(t *testing.T) {
	p := newPast(t)
	p.asks(3)
	for _, verb := range []string{"darken", "translate", "profile", "widen"} {
		p.Session(verb, time.Hour, "> "+verb+" the login page")
	}
	p.Project = p.Path("other")
	p.Must(os.Mkdir(p.Project, 0o700))
	for _, name := range strings.Fields("a b c d e") {
		p.Session(name, time.Hour, "> run the linter")
	}
	p.Run("history", "index", "--all")
	listed := p.Run("history", "repeats", "--all", "--json")
	Equal(t, "repeats", listed.Get("#.[sessions,loose]|@ugly").Raw, "[[5,false],[3,false],[4,true]]")
}

func TestARepeatIsAnnouncedOnceAndKeptWithOneKey(t *testing.T) {
	s := newPast(t).asks(2)
	Equal(t, "for another prompt", s.prompt("Make the footer blue").user, "")
	told := s.prompt("Rename the cart and then, update the changelog")
	Equal(t, "the notice", told, struct{ model, user string }{"", "mull: You have asked for this in 3 sessions. Ctrl+G, then Ctrl+L, keeps it."})
	Equal(t, "the next time", s.other("next").prompt("update the changelog").user, "")

	s.Seed("A newer seed")
	term := openBrowser(s.Home, "")
	term.Press(Ctrl('l'), "Rule    "+changelogRule, "[conventions]")
	term.Press(Enter, "Kept for every session")
	Equal(t, "seeds", s.seedTitles(), `["A newer seed"]`)
	Contains(t, s.briefed("startup"), "## Conventions\n", changelogRule)
	Contains(t, s.send("SubagentStart", jsondoc.Empty.Set("agent_id", "a1")).model, changelogRule)

	s.asks(3)
	Equal(t, "it is known as kept", s.repeats("0.kept_as"), s.learned("0.id"))
	Equal(t, "seeds at last", s.seedTitles(), `["A newer seed"]`)
}

func TestALongRuleIsBriefedWhole(t *testing.T) {
	s := agentSession{newPast(t), "new"}
	said := "From now on, delete " + strings.Repeat("the old logs and ", 20) + "the caches only when I ask."
	s.Session("past", time.Hour, "> "+said)
	s.Run("lesson", "add", "--said", said)

	repeated := "Rebuild " + strings.Repeat("the staging image and ", 11) + "the docs before a release"
	for _, name := range strings.Fields("a b c") {
		s.Session(name, time.Hour, "> Work on part "+name+"\n< Done.\n> "+repeated)
	}
	s.Run("history", "index")
	term := openBrowser(s.Home, "")
	term.Press(Ctrl('l'), "[conventions]")
	term.Press(Enter, "Kept for every session")
	Contains(t, s.briefed("startup"), said, repeated)
}

func TestNoNoticeForWhatIsKeptOrDismissed(t *testing.T) {
	t.Parallel()
	for name, decide := range map[string]func(past){
		"kept":      func(p past) { p.Run("lesson", "add", "Always update the changelog") },
		"archived":  func(p past) { p.Run("seed", "archive", p.Run("seed", "list").Get("0.id").Str) },
		"deleted":   func(p past) { p.Run("seed", "delete", p.Run("seed", "list").Get("0.id").Str) },
		"forgotten": func(p past) { p.Run("history", "forget", "--project=.", "--yes") },
	} {
		t.Run(name, func(t *testing.T) {
			s := newPast(t).asks(3)
			decide(s.past)
			Lacks(t, s.prompt("update the changelog").user, "You have asked")
			s.Run("history", "index")
			Equal(t, "seeds", s.seedTitles(), "[]")
		})
	}
}

func TestARuleOfSeveralProjectsIsKeptForAll(t *testing.T) {
	p := newPast(t)
	p.Must(os.Mkdir(p.Path("blog"), 0o700))
	p.Must(os.Mkdir(p.Path("new"), 0o700))
	p.in("blog").asks(3)
	p.asks(3)
	term := openBrowser(p.Home, "")
	term.Press(Ctrl('l'), "in 1 other project too")
	term.Press(Tab+" ", "[every project]")
	term.Press(Enter, "Kept for every project")

	Contains(t, p.in("new").briefed("startup"), changelogRule)
	p.in("blog").Run("history", "index")
	Equal(t, "the other project's seeds", p.in("blog").seedTitles(), "[]")
	Equal(t, "lessons of all projects", p.Run("lesson", "list", "--all").Get("#").Int(), 1)
}

func TestConventionsComeFirstAndNeverAge(t *testing.T) {
	p := newPast(t)
	p.Write("shop/.mull/format.yaml", "sections:\n  - name: Gotchas\n    recency: 14d\n")
	p.Write("shop/.mull/lessons/conventions/old.md", "---\nlast_seen: 2001-01-01\n---\n# Reply in French\n")
	p.Run("lesson", "add", "Mock the clock")
	before, after, _ := strings.Cut(p.briefed("startup"), "## Gotchas")
	Contains(t, before, "## Conventions", "Reply in French")
	p.Run("lesson", "add", "Reply in French", "--everywhere")
	Equal(t, "times that a rule of both kinds is given", strings.Count(p.briefed("startup"), "Reply in French"), 1)
	Contains(t, after, "Mock the clock")
	toSubagent := agentSession{p, "s"}.send("SubagentStart", jsondoc.Empty.Set("agent_id", "a1")).model
	Contains(t, toSubagent, "Reply in French")
	Lacks(t, toSubagent, "Mock the clock")
}
