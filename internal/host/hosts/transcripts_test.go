package hosts

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mull/internal/host/claude"
	"mull/internal/host/codex"
	"mull/internal/host/pi"
	"mull/internal/host/transcript"
	"mull/internal/host/transcript/transcripttest"
)

const sessionID = "5d0c7e52-91ab-4f36-b2d8-7a41c6e09f13"

// libraryIn is Transcripts for a folder, whatever the environment says.
func libraryIn(dir string) transcript.Library {
	return transcript.NewLibrary(claude.New(dir+"/claude"), codex.Host{Dir: dir + "/codex"}, pi.Host{Dir: dir + "/pi"})
}

func writeTranscript(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func sampleTranscript(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("../../../testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestFollowJoinsAnyHostsSessionHalfWay(t *testing.T) {
	t.Parallel()
	const correction = "prompt: No, don't use floats for money. Keep it in integer cents."
	for _, c := range []struct {
		agent                transcript.Agent
		sample, folder, want string
	}{
		{"claude", "claude-code/transcripts/slash-command-compaction.jsonl", "claude/projects", "prompt: Thanks, carry on"},
		{"codex", "transcripts/codex.jsonl", "codex/sessions", correction},
		{"pi", "transcripts/pi.jsonl", "pi/sessions", correction},
	} {
		for _, folder := range []string{c.folder, "elsewhere"} {
			dir := t.TempDir()
			path := writeTranscript(t, filepath.Join(dir, folder, "s.jsonl"), sampleTranscript(t, c.sample))
			cursor := transcript.Cursor{Offset: 500}
			var events []string
			err := libraryIn(dir).Follow(path, &cursor, 1<<20, func(event transcript.Event) {
				events = append(events, transcripttest.Describe(event))
			})
			if err != nil || cursor.Agent != c.agent || !slices.Contains(events, c.want) {
				t.Errorf("%s in %s: read as %q, error %v, events %q", c.agent, folder, cursor.Agent, err, events)
			}
		}
	}
}

func TestFollowLeavesNoWordsInTheCursor(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	path := writeTranscript(t, dir+"/s.jsonl", `{"type":"queue-operation","operation":"enqueue","content":"private"}`+"\n")
	var cursor transcript.Cursor
	err := libraryIn(dir).Follow(path, &cursor, 1<<20, func(transcript.Event) {})
	if err != nil || cursor.Lines != 1 || strings.Contains(string(cursor.State), "private") {
		t.Errorf("%d lines, state %s, error %v", cursor.Lines, cursor.State, err)
	}
}

func TestLastTurnsOfOtherHosts(t *testing.T) {
	t.Parallel()
	want := []transcript.Turn{
		{
			Prompt: "The cart total is a cent short when a coupon applies. Please fix it.",
			Reply:  "The total is now rounded, and the test passes.",
		},
		{Prompt: "No, don't use floats for money. Keep it in integer cents."},
	}
	for _, sample := range []string{"codex.jsonl", "pi.jsonl"} {
		for count, want := range map[int][]transcript.Turn{1: want[1:], 5: want} {
			got, err := libraryIn("/none").LastTurns("../../../testdata/transcripts/"+sample, count)
			if err != nil || !slices.Equal(got, want) {
				t.Errorf("%d turns of %s: got %q, error %v", count, sample, got, err)
			}
		}
	}
}

func TestFilesOf(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	session := dir + "/claude/projects/shop/" + sessionID
	want := []string{
		writeTranscript(t, session+".jsonl", "{}\n"),
		writeTranscript(t, session+"/subagents/agent-a.jsonl", "{}\n"),
	}
	writeTranscript(t, session+"/tool-results/output.jsonl", "{}\n")
	writeTranscript(t, dir+"/claude/projects/shop/other.jsonl", "{}\n")
	library := libraryIn(dir)
	var got []string
	for _, file := range library.FilesOf(session + ".jsonl") {
		got = append(got, file.Path)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if all, _ := library.Places()[0].Find(); len(all) != 3 {
		t.Errorf("the place holds %v", all)
	}
	if header, _, _ := library.Peek(want[1]); header.Session != sessionID || !header.Subagent {
		t.Errorf("the subagent's header is %+v", header)
	}
	if stray := library.FilesOf(writeTranscript(t, dir+"/stray.jsonl", "{}\n")); stray != nil {
		t.Errorf("a file in no place gives %v", stray)
	}
}

func TestProjectPath(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		relative, want string
		isProjectFile  bool
	}{
		{"cart/total.go", "cart/total.go", true},
		{".worktrees/fix/cart/total.go", "cart/total.go", true},
		{".claude/worktrees/fix/cart/total.go", "cart/total.go", true},
		{".claude/worktrees/notes.md", ".claude/worktrees/notes.md", true},
		{".claude/settings.json", ".claude/settings.json", true},
		{".claude/plans/a.md", ".claude/plans/a.md", false},
		{".claude/worktrees/fix/.claude/plans/a.md", ".claude/plans/a.md", false},
	} {
		got, isProjectFile := libraryIn("/none").ProjectPath(c.relative)
		if got != c.want || isProjectFile != c.isProjectFile {
			t.Errorf("%s: got %s, %t", c.relative, got, isProjectFile)
		}
	}
}

func TestResumeCommand(t *testing.T) {
	t.Setenv("HOME", "/me")
	t.Setenv("CODEX_HOME", "")
	for _, c := range []struct {
		agent          transcript.Agent
		path, variable string
		want           string
	}{
		{"claude", "/me/.claude/projects/shop/id.jsonl", "", "claude --resume id"},
		{"claude", "/me/projects/job/projects/shop/id.jsonl", "", "CLAUDE_CONFIG_DIR=/me/projects/job claude --resume id"},
		{"claude", "/me/.claude/projects/shop/id.jsonl", "/me/job", "env -u CLAUDE_CONFIG_DIR claude --resume id"},
		{"codex", "/me/.codex/sessions/2026/id.jsonl", "", "codex resume id"},
		{"codex", "/me/job/archived_sessions/id.jsonl", "", "CODEX_HOME=/me/job codex resume id"},
		{"pi", "/s.jsonl", "", "pi --session /s.jsonl"},
		{transcript.Client, "", "", ""},
		{"unheard-of", "", "", ""},
	} {
		t.Setenv("CLAUDE_CONFIG_DIR", c.variable)
		if got := strings.Join(libraryIn("/me").ResumeCommand(c.agent, "id", c.path), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.path, got, c.want)
		}
	}
}
