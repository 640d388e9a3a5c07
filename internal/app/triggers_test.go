package app_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"mull/internal/app"
	. "mull/internal/dev/testkit"
	"mull/internal/files/jsondoc"
	"mull/internal/lessons/trigger"
)

// randomSession returns a script, and the payloads that Claude Code would send its hooks in that session.
func randomSession(random *rand.Rand, root string) (script string, payloads []jsondoc.Doc) {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	event := func(name string) jsondoc.Doc { return jsondoc.Empty.Set("hook_event_name", name) }
	for range 1 + random.IntN(4) {
		prompt := pick("Add a banner", "yes", "Fix the label")
		script += "> " + prompt + "\n"
		payloads = append(payloads, event("UserPromptSubmit").Set("prompt", prompt))
		for range random.IntN(8) {
			command := pick("git commit", "npm test", "npm test && git commit", "npm test | tail", "echo x > src/b.ts", "echo git commit",
				"cd ../other && git commit", "", "")
			call := event("PreToolUse").Set("tool_name", "Bash").Set("tool_input.command", command)
			if command == "" {
				file := pick("src/a.ts", "CHANGELOG.md", "docs/a.md")
				script += "edit " + file + "\n"
				call = event("PreToolUse").Set("tool_name", "Edit").Set("tool_input", map[string]string{"file_path": root + "/" + file})
			} else {
				script += "$ " + command + "\n"
			}
			payloads = append(payloads, call)
			const failures = "Tests: 1 failed, 3 passed"
			switch end := pick("passes", "passes", "fails", "prints failures", "is refused"); {
			case end == "is refused":
				script += "reject\n"
			case end == "fails" && command != "":
				script += "! Error: no\n"
				payloads = append(payloads, call.Set("hook_event_name", "PostToolUseFailure").Set("error", "Error: no"))
			case end == "prints failures" && command != "":
				script += "| " + failures + "\n"
				payloads = append(payloads, call.Set("hook_event_name", "PostToolUse").Set("tool_response.stdout", failures))
			default:
				payloads = append(payloads, call.Set("hook_event_name", "PostToolUse"))
			}
		}
		if random.IntN(5) == 0 {
			script += "interrupt\n"
		} else {
			script += "< Done.\n"
			payloads = append(payloads, event("Stop"))
		}
	}
	return script, payloads
}

func TestTheReplayAndTheHookAgree(t *testing.T) {
	s := newShop(t)
	var all []trigger.Trigger
	for _, flags := range []string{
		`--command "git commit" --after-edit 'src/**' --unless-ran "npm test"`, `--command "git commit" --unless-edited CHANGELOG.md`,
		`--edit '*.ts' --unless-ran "npm test"`, `--edit docs`, `--stop --unless-ran "npm test"`, `--stop --after-edit '*.md'`,
	} {
		for _, action := range []string{"remind", "block"} {
			written, err := trigger.Parse(flags + " --action " + action)
			s.Must(err)
			lesson := app.NewLesson{Separate: true}
			lesson.Page.SetText(fmt.Sprint("Rule ", len(all)), "")
			lesson.Page.Trigger = &written
			_, err = s.AddLesson(t.Context(), lesson)
			s.Must(err)
			all = append(all, written)
		}
	}

	fired := map[trigger.Trigger]int{}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 40 {
		script, payloads := randomSession(random, s.App.Project.Root)
		s.say(fmt.Sprint(i), script)
		for _, payload := range payloads {
			payload = payload.Set("session_id", fmt.Sprint(i)).Set("cwd", s.App.Project.Root)
			event, err := s.Host.ReadHook(strings.NewReader(string(payload)))
			s.Must(err)
			firings, err := s.Triggers().Follow(event)
			s.Must(err)
			for _, firing := range firings {
				fired[*firing.Lesson.Trigger]++
			}
		}
		replays, err := s.ReplayTriggers(t.Context(), all...)
		s.Must(err)
		for _, replay := range replays {
			if replay.Fired != fired[replay.Trigger] {
				t.Fatalf("%s: the replay has %d, and the hook %d, after:\n%s", replay.Trigger.Flags(), replay.Fired, fired[replay.Trigger], script)
			}
		}
	}
	Equal(t, "triggers that fired", len(fired), len(all))
}
