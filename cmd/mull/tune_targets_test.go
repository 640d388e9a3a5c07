package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
)

func serve(t *testing.T, body string) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/slow":
			<-r.Context().Done()
		case "/gone":
			http.NotFound(w, r)
		default:
			fmt.Fprint(w, r.URL.RawQuery, " ", body)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestTuneReadsItsSources(t *testing.T) {
	p := newPast(t)
	p.Write("[notes]/MEMORY.md", agentsRules)
	for age, words := range map[int]string{0: "of today\n", 1: "of yesterday, cut here", 2: "past the cap", 9: "too old"} {
		p.Write("[notes]/log/"+time.Now().AddDate(0, 0, -age).Format(time.DateOnly)+".md", words)
	}
	p.Write("[notes]/2001-01-01.md", "too old")
	p.Write("[notes]/.env", "NAME=private")
	p.Write(".config/mull/config.json", strings.ReplaceAll(`{"tune_targets": [{"path": "~/[notes]/MEMORY.md", "lookbackDays": 3,
		"context": [{"type": "files", "label": "journal", "paths": ["log/*.md"], "maxBytes": 21}, {"type": "files", "paths": ["*", "missing.md"]}],
		"transcripts": [
			{"type": "command", "command": "printf '## Session 1\\nuse tabs in {lookbackDays} files\\n## Session 2\\nuse tabs in 3 files\\n'"},
			{"type": "command", "command": "while :; do echo endless; done", "maxBytes": 16},
			{"type": "command", "label": "sleeper", "command": "sleep 600", "timeoutSeconds": 0.05},
			{"type": "command", "label": "broken", "command": "echo half; echo 'no token' >&2; exit 4"},
			{"type": "url", "url": "URL/?days={lookbackDays}", "maxBytes": 15},
			{"type": "url", "label": "slow", "url": "URL/slow", "timeoutSeconds": 0.05},
			{"type": "url", "label": "gone", "url": "URL/gone"}]}]}`, "URL", serve(t, "from the web")))
	model := p.Model(proposes(addRule("- Use tabs.", "use tabs in 3 files")))
	p.says(0, "tune --yes", "Made 1 edit", `"sleeper": it gave no answer in 50ms`, `"slow": it gave no answer`, "exit status 4) no token", "404", "missing.md")
	input := model.Calls()[0].Input
	Contains(t, input, "of today", "of yesterday\n", "]\nendless\nendless\n\n", "days=3 from the\n")
	Lacks(t, input, "past the cap", "too old", "private", "half")
	Equal(t, "copies of the target", strings.Count(input, agentsRules), 1)
}

func TestAllThatTuneSendsIsRedacted(t *testing.T) {
	p := newPast(t)
	const tail = "A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8"
	const token = "ghp_" + tail
	p.Write(agentsFile, agentsRules+"- Log in with "+token+"\n")
	p.Write("shop/"+token+".txt", "in a file "+token+"\n"+strings.Repeat("a line of the log\n", 700))
	p.Session("a", time.Hour, "> Use "+token+"\n< I used "+token+"\n> No, that's wrong, never print "+token)
	p.saveTarget(strings.NewReplacer("TOKEN", token, "URL", serve(t, token)).Replace(`"prompt": "Mind TOKEN", "maxSessionBytes": 1,
		"transcripts": [{"type": "files", "label": "TOKEN", "paths": ["*.txt"]}, {"type": "url", "url": "URL"}],
		"context": [{"type": "command", "command": "echo TOKEN"}, {"type": "command", "command": "echo cut TOKEN", "maxBytes": 20}]`))
	model := p.Model(proposes(addRule("- Use "+token, "in a file"), addRule("- Use [redacted]", "a line of the log"), testsEdit), proposes())
	p.says(0, "tune --yes", "seems to hold a secret", "redaction mask", "Made 1 edit")
	for _, call := range model.Calls() {
		Contains(t, call.Input, "Log in with [redacted]")
		Lacks(t, fmt.Sprint(call), tail[:8])
	}
	Contains(t, p.Read(agentsFile), "Log in with "+token)
}

func TestAReflectJSONIsReadAsItIs(t *testing.T) {
	p := newTunable(t)
	config := p.Write(".pi/agent/reflect.json", `{"targets": [
		{"path": "AGENTS.md", "schedule": "daily", "model": "anthropic/claude-sonnet-4-5", "lookbackDays": 1, "maxSessionBytes": 614400,
		 "backupDir": "~/.pi/agent/reflect-backups", "transcriptSource": {"type": "pi-sessions"}, "context": [{"type": "command", "command": "echo background"}]},
		{"path": "~/SOUL.md", "model": "google/gemini-2.5-pro", "prompt": "Tune {fileName}: {targetContent} from {transcripts} and {context}.",
		 "transcriptSource": {"type": "command", "command": "echo 'be brief, $& {context}'"}}]}`)
	p.Write("SOUL.md", "{transcripts}")
	model := p.Model(proposes(testsEdit), proposes())
	p.says(2, "tune --yes --config "+config, "2 targets", "name one")
	p.says(0, "tune --yes AGENTS.md --config "+config, "1 correction in 1 session", "Made 1 edit")
	Contains(t, p.Everything(".pi/agent/reflect-backups"), "/AGENTS_", agentsRules)
	p.says(0, "tune --yes ~/SOUL.md --config "+config, "cannot run google/gemini-2.5-pro, so sonnet is asked")
	calls := model.Calls()
	Equal(t, "model", calls[0].Flag("--model"), "claude-sonnet-4-5")
	Contains(t, calls[0].Input, "background")
	Contains(t, calls[1].Input, "Tune SOUL.md: {transcripts} from [command 1]\nbe brief, $& {context}\n\n and None.")
	Lacks(t, calls[1].Input, floatsQuote)

	for content, why := range map[string]string{
		`{"targets": [`: "reflect.json", `{}`: `no "targets"`, `{"targets": [{"path": "a", "lookbackDays": "7"}]}`: "lookbackDays",
		`{"targets": [{"path": "a", "context": [{"type": "ftp"}]}]}`: `target 1: the source "ftp"`,
	} {
		p.says(1, "tune --yes --config "+p.Write(config, content), why)
	}
	p.Write(".config/mull/config.json", `{"tune_targets": [{`)
	p.says(1, "tune --yes", "config.json")
}

func TestTheTargetIsTheSavedOneOrTheInstructionFile(t *testing.T) {
	p := newPast(t)
	target := func(p past) string { return strings.TrimPrefix(p.Run("tune", "--json").Get("target").Str, p.Dir) }
	p.says(1, "tune --yes", "has no CLAUDE.md", "mull tune FILE")
	p.says(1, "tune config gone.md --save", "cannot read")
	p.says(2, "tune --yes AGENTS.md --goal fun", "behaviour, memory, identity")
	p.Write(agentsFile, agentsRules)
	p.says(0, "tune --yes", "no evidence from the last 30 days")
	p.Write("shop/CLAUDE.md", "@AGENTS.md\n")
	Equal(t, "through an import", target(p), "/shop/AGENTS.md")
	p.Write("shop/CLAUDE.md", agentsRules)
	Equal(t, "with both", target(p), "/shop/CLAUDE.md")

	p.Write("shop/MEMORY.md", agentsRules)
	p.Git("init")
	p.Git("add", ".")
	p.Git("commit", "-m", "Begin")
	p.Git("worktree", "add", "../branch")
	branch := past{p.WithEnv()}
	branch.Project = p.Path("branch")
	branch.Run("tune", "config", "MEMORY.md", "--goal", "memory", "--save")
	Equal(t, "saved in a worktree", target(p)+" "+target(branch), "/shop/MEMORY.md /branch/MEMORY.md")
	Equal(t, "its goal, when it is named", branch.Run("tune", "MEMORY.md", "--json").Get("goal").Str, "memory")
}
