package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
)

const (
	cheapTask  = "> Fix the label\nedit a.go\n< Fixed.\n"
	costlyTask = "> Find the drift\nfetch https://example.com/floats\n< Found.\n"
	centsRule  = "Keep money in whole cents"
	reusable   = "--reuse=general,recurs"
)

// learned returns a part of the list of all lessons.
func (p past) learned(path string) string {
	p.T.Helper()
	return p.Run("lesson", "list", "--json").Get(path + "|@ugly").String()
}

// attempt runs mull, and returns all that it printed and its exit code.
func (p past) attempt(args ...string) (string, int) {
	cmd := p.Command(binary, args...)
	out, _ := cmd.CombinedOutput()
	return string(out), cmd.ProcessState.ExitCode()
}

// capture adds a lesson from the shell of a session's agent, and returns what that printed.
func (p past) capture(session string, args ...string) string {
	p.T.Helper()
	out, code := past{p.WithEnv("CLAUDE_CODE_SESSION_ID=" + session)}.attempt(append([]string{"lesson", "add"}, args...)...)
	Equal(p.T, "exit code of "+out, code, 0)
	return out
}

func TestTheGateComputesTheCost(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ under, over, reason string }{
		"time":     {"wait 19m\n< Done.", "wait 21m\n< Done.", "21 minutes"},
		"files":    {"edit a\nedit b\nedit c\nedit d", "edit a\nedit b\nedit c\nedit d\nedit e", "edits to 5 files"},
		"calls":    {strings.Repeat("read a\n", 7), strings.Repeat("read a\n", 8), "8 tool calls"},
		"research": {"search floats", "fetch https://example.com", "outside research"},
		"rounds":   {"read a\n>> as CSV", "read a\n>> as CSV\nread b\n>> with totals", "2 rounds of clarification"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPast(t)
			under, over := p.Session("under", time.Hour, "> Add a report\n"+c.under), p.Session("over", time.Hour, "> Add a report\n"+c.over)
			Contains(t, p.capture(under.ID, "Quote every field", reusable, "--cost=time"), "Memory capture: temporary")
			Contains(t, p.capture(over.ID, centsRule, reusable), c.reason, "Memory capture: done")
		})
	}
}

func TestTheGateNeedsTwoReuseChecks(t *testing.T) {
	p := newPast(t)
	session := p.Session("s", time.Hour, costlyTask).ID
	Contains(t, p.capture(session, centsRule), "Memory capture: skipped (it meets 0 of the 4")
	Contains(t, p.capture(session, centsRule, "--reuse=recurs,recurring"), "Memory capture: skipped (it meets 1 of the 4")
	out, code := p.attempt("lesson", "add", centsRule, "--reuse=general,shiny")
	Equal(t, out, code, 2)
	Equal(t, "lessons", p.learned("#"), "0")

	// Nothing that the page says of itself counts, and the repository is not the agent's to write in.
	page := p.Write("page.md", "---\nreuse: [general, decisive]\norigin: person\npromoted: 2020-01-01\n---\n# "+centsRule+"\n")
	Contains(t, p.capture(session, "--file", page, "--share"), "stays private", "Memory capture: done")
	Equal(t, "lesson", p.learned("0.[origin,promoted,shared,sources]"), fmt.Sprintf(`["agent",false,[{"kind":"session","ref":%q,"line":1}]]`, session))
	Lacks(t, p.Everything("shop"), ".mull")
}

func TestTheGateWeighsTheCitedTask(t *testing.T) {
	p := newPast(t)
	session := p.Session("s", time.Hour, costlyTask+cheapTask+"> Rename the column\nedit b.go\n").ID
	for i, c := range []struct{ source, want string }{
		{"file a.go", "temporary"}, // the last two tasks
		{"session " + session[:8] + ":2", "done"},
		{"session " + session[:8] + ":6", "temporary"},
		{"session " + session, "done"},
		{"session 00000000", "temporary"},
	} {
		Contains(t, p.capture(session, fmt.Sprint("Rule ", i), reusable, "--cost=time", "--source", c.source), "Memory capture: "+c.want)
	}
	Contains(t, p.capture("not-on-disk", "Rule 10", reusable), "Memory capture: temporary")
	Contains(t, p.capture("not-on-disk", "Rule 11", reusable, "--cost=research"), "by its writer's word", "Memory capture: done")
}

func TestATemporaryLessonIsPromotedWhenItRecurs(t *testing.T) {
	p := newPast(t)
	first, second := p.Session("first", 2*time.Hour, cheapTask).ID, p.Session("second", time.Hour, cheapTask).ID
	Contains(t, p.capture(first, centsRule, reusable), "Memory capture: temporary")
	Contains(t, p.capture(first, centsRule, reusable), "near-duplicate", "Memory capture: temporary")
	Contains(t, p.capture(first, centsRule, reusable, "--source=session 00000000"), "Memory capture: temporary")
	Contains(t, p.capture(second, "Never keep money in whole cents", reusable), "Memory capture: temporary")
	Equal(t, "briefing", p.briefed("startup"), "")

	Contains(t, p.capture(second, "Always keep the money in whole cents", reusable), "made active", "Memory capture: done")
	Equal(t, "lessons", p.learned("#.[title,status,sources.#]"), `[["Keep money in whole cents","active",2],["Never keep money in whole cents","temporary",1]]`)
	Contains(t, p.briefed("startup"), centsRule, first[:8], second[:8])
}
