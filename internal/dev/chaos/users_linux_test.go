//go:build chaos

package chaos

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	. "mull/internal/dev/testkit"
	"mull/internal/files/jsondoc"
	"mull/internal/host/claude/scripted"
)

// A user does one thing again and again. Each time has a number, and a word made of it.
type user struct {
	name string
	// act returns nil if mull said that it was done.
	act func(h *Home, n int) error
	// kept tells, once all is over, whether what was done that time is still there.
	kept func(h *Home) func(n int) bool
}

func word(n int) string { return fmt.Sprintf("w%dx", n) }

func mull(h *Home, args ...string) error {
	if out, err := h.Command(h.Mull, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("mull %q: %w\n%s", args, err, out)
	}
	return nil
}

func listedBy(args ...string) func(h *Home) func(int) bool {
	return func(h *Home) func(int) bool { return wordsOf(h.Run(args...).Raw) }
}

func wordsOf(text string) func(int) bool {
	return func(n int) bool { return strings.Contains(text, word(n)) }
}

func users(seedID string) []user {
	return []user{
		{"seed write", func(h *Home, n int) error {
			return mull(h, "seed", "write", "Seed "+word(n), strings.Repeat("Why. ", n%9*500))
		}, listedBy("seed", "list", "all")},
		{"seed conclude", func(h *Home, n int) error { return mull(h, "seed", "conclude", seedID, word(n)) }, listedBy("seed", "get", seedID)},
		{"lesson add", func(h *Home, n int) error {
			return mull(h, "lesson", "add", "Rule "+word(n), "--separate", fmt.Sprint("--share=", n%2 == 0))
		}, listedBy("lesson", "list")},
		{"config set", func(h *Home, n int) error { return mull(h, "config", "set", "budget_max_tokens", fmt.Sprint(n)) }, func(h *Home) func(int) bool {
			last := h.Run("config", "list").Get("budget_max_tokens").Int()
			return func(n int) bool { return int64(n) <= last }
		}},
		{"tune", tune, func(h *Home) func(int) bool { return wordsOf(h.Read(h.Project + "/AGENTS.md")) }},
		{"index", indexThenLoseTheTranscript, listedBy("history", "sessions")},
		{"outcome", recordOutcome, func(h *Home) func(int) bool {
			return func(n int) bool {
				return h.Run("task", "trace", "--json", "--session", scripted.IDFor(word(n))).Get("outcome").Str == "fail"
			}
		}},
		{"hooks", converse, listedBy("history", "sessions")},
		{"browser", parkDraft, listedBy("seed", "list", "all")},
		{"readers", read, nil},
	}
}

func tune(h *Home, n int) error {
	edits := h.Write("tmp/"+word(n)+".json", `{"edits": [{"type": "add", "after_text": "# Rules", "new_text": "- Mind `+word(n)+`."}]}`)
	return mull(h, "tune", "AGENTS.md", "--edits", edits, "--yes")
}

func story(n int) string {
	return "> Fix the rounding of the cart total in src/cart.ts, " + word(n) + "\n$ npm test\n! AssertionError: the total is off by a cent\n" +
		"edit src/cart.ts\n< Done.\n> No, that is wrong: never use floats for money\nedit src/money.ts\n$ npm test\n< It passes."
}

// Claude Code deletes old transcripts, and the index is then the only copy.
func indexThenLoseTheTranscript(h *Home, n int) error {
	session := h.Session(word(n), time.Hour, story(n))
	if err := mull(h, "history", "index"); err != nil {
		return err
	}
	return os.Remove(session.Path(h.Path(".claude")))
}

func recordOutcome(h *Home, n int) error {
	session := h.Session(word(n), time.Hour, story(n))
	if err := mull(h, "history", "index"); err != nil {
		return err
	}
	return mull(h, "task", "outcome", "fail", "--session", session.ID)
}

func converse(h *Home, n int) (err error) {
	session := h.Session(word(n), time.Hour, story(n))
	payload := jsondoc.Empty.Set("session_id", session.ID).Set("cwd", h.Project).Set("transcript_path", session.Path(h.Path(".claude"))).
		Set("source", "startup").Set("prompt", "Round the cart total in src/cart.ts once only").
		Set("tool_name", "Bash").Set("tool_input.command", "npm test").Set("error", "Exit code 1\nAssertionError: the total is off by a cent")
	for _, event := range []string{"SessionStart", "UserPromptSubmit", "PostToolUseFailure", "Stop"} {
		out, failure := h.Hook(string(payload.Set("hook_event_name", event)))
		if failure != nil && !wasKilled(failure) || out != "" && out[0] != '{' {
			h.T.Errorf("%s got in the way: %v\n%s", event, failure, out)
		}
		err = errors.Join(err, failure)
	}
	return err
}

func parkDraft(h *Home, n int) error {
	draft := "Draft " + word(n)
	prompt := h.Write("tmp/claude-prompt-"+word(n)+".md", draft)
	term := OpenTerminal(h.T, h.Command("sh", "-c", `mull "$1"; echo "ended with $?"`, "sh", prompt), 200, 30)
	showsOne := func(parts ...string) string {
		return term.Until(fmt.Sprint(parts), func(screen string) bool {
			return strings.Contains(screen, "ended with") || anyIn(screen, parts...)
		})
	}
	showsOne(draft)
	term.Send(Ctrl('s'))
	screen := showsOne(append(diskFaults, "Parked")...)
	term.Send(Esc)
	end := showsOne()
	if h.Read(prompt) == "" {
		return nil // The draft has left the prompt, so it must be a seed, whatever else happened.
	}
	Equal(h.T, "the draft that was not parked", h.Read(prompt), draft)
	return errors.New(strings.ReplaceAll(screen+end, "ended with 137", killSignal))
}

func read(h *Home, n int) error {
	commands := []string{"seed list", "lesson list", "context", "search rounding", "stats", "status", "history signals", "recall round the cart total", "tune history"}
	return mull(h, strings.Fields(commands[n%len(commands)])...)
}
