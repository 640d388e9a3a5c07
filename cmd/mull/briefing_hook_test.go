package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	. "mull/internal/dev/testkit"
	"mull/internal/files/jsondoc"
	"mull/internal/text"
)

func (p past) startSession(id, source string) gjson.Result {
	p.T.Helper()
	out, err := p.Hook(string(jsondoc.Empty.Set("hook_event_name", "SessionStart").Set("session_id", id).Set("source", source).Set("cwd", p.Project)))
	p.Must(err)
	return gjson.Parse(out)
}

// briefed returns what the model is given at the start of a session.
func (p past) briefed(source string) string {
	p.T.Helper()
	return p.startSession("s", source).Get("hookSpecificOutput.additionalContext").Str
}

func TestTheHookGivesWholeItemsBestFirst(t *testing.T) {
	p := newPast(t)
	p.Write("shop/.mull/format.yaml", "sections:\n  - name: Gotchas\n    max_bullets: 1000\n    recency: all\nmax_lines: 2000\n")
	for i := range 498 {
		p.Write(fmt.Sprintf("shop/.mull/lessons/gotchas/a%d.md", i), fmt.Sprintf("---\norigin: agent\nsources: [file src/cart.ts]\n---\n# Rule %d\n\n%sThe end.\n", i, strings.Repeat("Mind 🌱. ", 20)))
	}
	p.Write("shop/.mull/lessons/gotchas/y.md", "---\nsources: [file src/cart.ts]\n---\n# Mine\n\nThe end.\n")
	p.Write("shop/.mull/lessons/gotchas/z.md", "# Mine, and long\n\n"+strings.Repeat("The end. ", 2300))

	briefing := p.briefed("startup")
	Equal(t, "it fills its room", text.UTF16Len(briefing)/1000, 9)
	items := strings.Split(briefing, "\n- ")[1:]
	for i, item := range items {
		Contains(t, item, "The end. (")
		Equal(t, "a person's come first", strings.HasPrefix(item, "**Mine"), i < 2)
	}
	Contains(t, briefing, fmt.Sprintf("\n%d more", 500-len(items)))
}

func TestTheHookSaysNothingTwiceOrInVain(t *testing.T) {
	p := newPast(t)
	Equal(t, "with no lessons", p.startSession("s", "startup").Raw, "")
	p.Run("lesson", "add", centsRule)
	Contains(t, p.briefed("startup"), centsRule)
	Equal(t, "resumed", p.briefed("resume"), "")
	Contains(t, p.briefed("compact"), centsRule)
	p.Run("lesson", "add", "Quote every field")
	Contains(t, p.briefed("resume"), "Quote every field")
	p.Run("config", "set", "briefing", "false")
	Equal(t, "turned off", p.briefed("startup"), "")
}

func TestARevertOutsideAnySessionIsInTheNextBriefing(t *testing.T) {
	p := newPast(t)
	commit := p.revert("Cache the totals")
	Contains(t, p.briefed("startup"), commit[:8])
}

func TestBriefingFromSubfoldersLeavesTheProjectAlone(t *testing.T) {
	p := newPast(t)
	p.revert("Cache the totals")
	p.Run("init", "--yes")
	p.Run("lesson", "ingest", "--no-model", "--share")
	p.Git("commit", "--amend", "-m", p.Git("log", "-1", "--format=%B")+"\n\nTotals went stale.")
	p.Write("shop/src/deep/.keep", "")
	before := p.Everything("shop")
	for _, folder := range []string{"src", "src/deep", ".mull"} {
		below := past{p.WithEnv()}
		below.Project += "/" + folder
		p.Must(below.hook("SessionEnd"))
		Contains(t, below.briefed("startup"), "Cache the totals")
	}
	Equal(t, "the project is unchanged", p.Everything("shop") == before, true)
}
