package recall

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"mull/internal/dev/testkit"
	"mull/internal/project/config"
	"mull/internal/project/decisions"
)

func titlesOf(answer Answer) string {
	var titles []string
	for _, lesson := range answer.Lessons {
		titles = append(titles, lesson.Title)
	}
	return strings.Join(titles, "; ")
}

func TestWhichLessonsBearOnAPrompt(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.Write(".mull/lessons/gotchas/cents.md", "# Keep money amounts in whole cents\n")
	s.Write(".mull/lessons/gotchas/migrate.md", "# Run database migrations inside a transaction\n")
	s.Write(".mull/lessons/gotchas/pure.md", "---\npaths: [src/cart.ts]\n---\n# Never log here\n")
	s.Write(".mull/lessons/gotchas/stripe.md", "# Mock Stripe\n")
	s.Write(".mull/lessons/gotchas/retry.md", "---\ntags: [webhook]\n---\n# Retry twice\n")
	for _, c := range []struct{ name, prompt, want string }{
		{"several words of a title", "store the refund amounts in cents", "Keep money amounts in whole cents"},
		{"one word of a long title", "which database does the newsletter use", ""},
		{"an unusual word of a short title", "charge the card through Stripe", "Mock Stripe"},
		{"a path", "tidy up cart.ts", "Never log here"},
		{"a tag", "the webhook arrives late", "Retry twice"},
		{"a path before words", "cart.ts has amounts in cents", "Never log here; Keep money amounts in whole cents"},
		{"nothing", unrelated, ""},
	} {
		testkit.Equal(t, c.name, titlesOf(s.ask("new", c.prompt)), c.want)
	}
}

func TestWhyRecallIsSilent(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ mode, prompt, want string }{
		{config.RecallAll, " ", "it is empty"},
		{config.RecallAll, "yes, go ahead", "it is an acknowledgement"},
		{config.RecallAll, "/review " + couponPrompt, "it is a command"},
		{config.RecallAll, unrelated, "nothing bears on it closely enough"},
		{config.RecallAll, couponPrompt, ""},
		{"lessons", couponPrompt, "nothing bears on it closely enough"},
		{config.RecallOff, couponPrompt, "recall is off in this project"},
	} {
		t.Run(c.mode+" "+c.prompt, func(t *testing.T) {
			t.Parallel()
			s := newShop(t, config.Recall, c.mode)
			s.past("coupon", time.Hour, couponTask)
			s.update()
			testkit.Equal(t, "reason", s.ask("new", c.prompt).Silent, c.want)
		})
	}
}

func TestAdviceFollowsTheOutcomes(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		outcomes []string
		want     Option
	}{
		{[]string{"| 12 passed"}, Option{Name: "test-first", Success: 0.67, Tasks: 1}},
		{[]string{"| 12 passed", "| 12 passed", "! 1 failed"}, Option{Name: "test-first", Success: 0.6, Tasks: 3}},
		{[]string{"! 1 failed", "! 1 failed"}, Option{Name: "inspect-first", Success: 0.5}},
	} {
		t.Run(fmt.Sprint(c.outcomes), func(t *testing.T) {
			t.Parallel()
			s := newShop(t)
			for i, outcome := range c.outcomes {
				script := strings.NewReplacer("| 12 passed", outcome, "> The", "> Fix this bug. The").Replace(couponTask)
				s.past(fmt.Sprint(i), time.Duration(i+1)*time.Hour, script)
			}
			s.update()
			advice := s.ask("new", couponPrompt).Advice
			testkit.Equal(t, "strategy", advice.Strategy, c.want)
			testkit.Equal(t, "verified", advice.Verified, len(c.outcomes))
		})
	}
}

func TestMuting(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.past("coupon", time.Hour, couponTask)
	s.past("tool", time.Hour, toolTask)
	s.Write(".mull/lessons/gotchas/round.md", "# Round the coupon discount once\n")
	s.update()
	first := s.ask("new", couponPrompt)
	fix := s.recaller.cureOf(t.Context(), toolError, "")[0]
	sessions := 0
	told := func() string {
		sessions++
		name := fmt.Sprint(sessions)
		return s.prompt(name, couponPrompt).ToModel + s.call(name, failing("pytest", toolError)).ToModel
	}
	for _, c := range []struct{ id, what, line string }{
		{first.Tasks[0].ID, `the task "` + couponPrompt + `"`, "Past task"},
		{first.Lessons[0].ID, `the lesson "Round the coupon discount once"`, "Round the coupon"},
		{fix.ID, "the fix " + fix.ID, "this error was fixed"},
	} {
		what, err := s.recaller.Mute(t.Context(), c.id, true)
		s.Must(err)
		testkit.Equal(t, "what is muted", what, c.what)
		testkit.Lacks(t, told(), c.line)
		_, err = s.recaller.Mute(t.Context(), c.id, false)
		s.Must(err)
		testkit.Contains(t, told(), c.line)
	}
	_, err := s.recaller.Mute(t.Context(), "nothing", true)
	testkit.Contains(t, fmt.Sprint(err), "no task, fix or lesson")
	_, err = s.recaller.Mute(t.Context(), fix.ID, false)
	testkit.Contains(t, fmt.Sprint(err), "is not muted")
}

func TestUnmuteWritesOnlyToDropAnID(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	store := s.recaller.Lessons.Decisions()
	s.Must(s.recaller.Unmute([]string{"a"}))
	_, err := os.Stat(store.Path(decisions.Muted))
	testkit.Equal(t, "no file is made", os.IsNotExist(err), true)

	s.Must(store.Write(decisions.Muted, []string{"a", "b", "c"}))
	s.Must(s.recaller.Unmute([]string{"c", "a", "z"}))
	muted, err := s.recaller.Muted()
	s.Must(err)
	testkit.Equal(t, "muted", fmt.Sprint(muted), "[b]")
}
