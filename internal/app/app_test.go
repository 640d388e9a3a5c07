package app_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"mull/internal/app"
	. "mull/internal/dev/testkit"
	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/host/claude/scripted"
	"mull/internal/lessons/ingest"
	"mull/internal/project/decisions"
	"mull/internal/recall"
	"mull/seeds"
)

func TestMain(m *testing.M) { os.Exit(RunIsolated(m)) }

const (
	// Each opens with a request that is too short to be a repeat itself.
	corrected = "> Rounding, please\n< Done, with floats.\n> No, don't use floats for money\n"
	failing   = "> Orders, please\n$ api get /orders\n! bash: api: command not found\n"
)

// shop is a project with an App on a clock that the test moves.
type shop struct {
	Scratch
	*app.App
	now      *time.Time
	warnings *warnings
}

type warnings struct{ all []string }

func (*warnings) Reading(_, _ int64) {}
func (*warnings) DoneReading()       {}
func (w *warnings) Warn(problems ...error) {
	for _, err := range problems {
		if err != nil {
			w.all = append(w.all, err.Error())
		}
	}
}

func newShop(t *testing.T) shop {
	t.Parallel()
	s := shop{Scratch: NewScratch(t), now: new(time.Now()), warnings: &warnings{}}
	var err error
	s.App, err = app.Open(s.Scratch.Dirs, s.Scratch.Project, func() time.Time { return *s.now })
	s.Must(err)
	s.Listener = s.warnings
	t.Cleanup(s.Close)
	return s
}

// say writes a session, and returns its transcript.
func (s shop) say(name, script string) string {
	id := s.Session(name, s.now.Add(-time.Hour).Truncate(time.Hour), script)
	return scripted.Session{ID: id, Dir: s.Scratch.Project}.Path(s.Scratch.Dirs.Claude)
}

// turn is what the updater does after a session's turn.
func (s shop) turn(name, script string) {
	s.T.Helper()
	s.Must(s.CatchUpWithTurns(s.T.Context(), []string{s.say(name, script)}))
}

func (s shop) sessions() (count int) {
	s.Must(s.History.Read(s.T.Context(), func(ix *history.Index) error {
		count = len(ix.Sessions(s.Scope(), time.Time{}))
		return nil
	}))
	return count
}

// suggested returns the waiting suggestions, by their titles.
func (s shop) suggested() map[string]seeds.Seed {
	listing, err := s.Seeds.Scan()
	s.Must(err)
	found := map[string]seeds.Seed{}
	for _, entry := range listing.Select(s.SeedScope(false), seeds.FilterAll, time.Now()) {
		if entry.Undecided() {
			found[entry.Title], err = entry.Load()
			s.Must(err)
		}
	}
	return found
}

func (s shop) decided(kind decisions.Kind) string {
	data, _ := os.ReadFile(s.Lessons.Decisions().Path(kind))
	return string(data)
}

func TestOnlyAPersonSharesALessonAsItIsWritten(t *testing.T) {
	s := newShop(t)
	add := func(title string, claims *ingest.Claims) ingest.Capture {
		lesson := app.NewLesson{Share: true, Claims: claims}
		lesson.Page.SetText(title, "")
		capture, err := s.AddLesson(t.Context(), lesson)
		s.Must(err)
		return capture
	}
	Equal(t, "a person's is shared", add("Keep money in cents", nil).Lesson.Shared, true)
	Equal(t, "warnings", len(s.warnings.all), 0)

	s.Actor = app.Actor{IsAgent: true}
	Equal(t, "an agent's with no claims", add("Mock the clock", nil).Result, "skipped")
	claims := &ingest.Claims{Reuse: []string{"general", "recurs"}, Cost: []string{"time"}}
	Equal(t, "an agent's is shared", add("Quote every field", claims).Lesson.Shared, false)
	Contains(t, strings.Join(s.warnings.all, "\n"), "stays private")
}

func TestATurnReadsItsOwnTranscriptAndNowAndThenAll(t *testing.T) {
	s := newShop(t)
	s.turn("live", "> Add a banner\n")
	s.say("without hooks", "> Add a footer\n")
	s.turn("live", "> Add a banner\n< Done.\n> Make it red\n")
	Equal(t, "sessions soon after", s.sessions(), 1)
	*s.now = s.now.Add(11 * time.Minute)
	s.Must(s.CatchUpWithTurns(t.Context(), []string{s.say("third", "> Add a header\n")}))
	Equal(t, "sessions later", s.sessions(), 3)
}

func TestTurnsSuggestAsSoonAsSomethingRecurs(t *testing.T) {
	for name, script := range map[string]string{"a correction": corrected, "an error": failing} {
		t.Run(name, func(t *testing.T) {
			turnByTurn := newShop(t)
			for i, session := range []string{"a", "b", "c", "d"} {
				turnByTurn.turn(session, "> Hello there\n< Hello.\n")
				turnByTurn.turn(session, "> Hello there\n< Hello.\n"+script)
				after := len(turnByTurn.suggested())
				_, err := turnByTurn.Index(t.Context(), false)
				turnByTurn.Must(err)
				Equal(t, "what a whole look adds after session "+session, len(turnByTurn.suggested()), after)
				if i == 0 || i == 2 {
					Equal(t, "suggestions after session "+session, after > 0, i == 2)
				}
			}
		})
	}
}

func TestATurnShowsThatARuleIsNotSticking(t *testing.T) {
	s := newShop(t)
	const opening = "> Add rounding to the cart\n< Done.\n"
	s.turn("live", opening)
	var lesson app.NewLesson
	lesson.Page.SetText("Don't use floats for money", "")
	*s.now = s.now.Add(-48 * time.Hour)
	_, err := s.AddLesson(t.Context(), lesson)
	s.Must(err)
	*s.now = s.now.Add(48 * time.Hour)

	const unrelated = opening + "> No, the banner should be red\n< Done.\n"
	s.turn("live", unrelated)
	Equal(t, "suggestions after another correction", len(s.suggested()), 0)
	s.turn("live", unrelated+"> No, don't use floats for money\n")
	Equal(t, "suggestions", fmt.Sprint(slices.Collect(maps.Keys(s.suggested()))), "[Not sticking: Don't use floats for money]")
}

func TestATurnFillsAPlaceThatTheUserHasFreed(t *testing.T) {
	s := newShop(t)
	script := "> Totals, please\n"
	for _, words := range []string{"don't use floats for money", "use pnpm instead of npm", "never edit generated files", "don't push to main"} {
		script += "< Done.\n> No, " + words + "\n"
	}
	for _, session := range []string{"a", "b", "c"} {
		s.say(session, script)
	}
	s.turn("live", "> Add a banner\n")
	for _, seed := range s.suggested() {
		_, err := s.Seeds.Archive(seed.ID)
		s.Must(err)
	}
	s.turn("live", "> Add a banner\n< Done.\n> Make it red\n")
	Equal(t, "suggestions", len(s.suggested()), 1)
}

func TestForgettingReachesEveryKindOfDecision(t *testing.T) {
	s := newShop(t)
	const edits = "> Round the total of the cart to whole cents\nedit src/cart.ts\n"
	s.say("kept", edits)
	s.say("doomed", edits)
	s.Must(s.CatchUp(t.Context()))
	tasks := map[string]string{}
	for _, name := range []string{"kept", "doomed"} {
		which := recall.Which{Session: scripted.IDFor(name)}
		task, err := s.DeclareOutcome(t.Context(), which, history.Declaration{Outcome: history.Passed})
		s.Must(err)
		tasks[name] = task.ID
	}
	s.Must(s.Lessons.Decisions().Write(decisions.Muted, []string{tasks["kept"], tasks["doomed"]}))

	// This fails for a kind of decision that Forget has no rule for.
	_, err := s.Forget(t.Context(), app.ForgetTarget{Session: scripted.IDFor("doomed")})
	s.Must(err)
	for _, kind := range []decisions.Kind{decisions.Declared, decisions.Muted} {
		Contains(t, s.decided(kind), tasks["kept"])
		Lacks(t, s.decided(kind), tasks["doomed"])
	}
	s.Must(s.CatchUp(t.Context()))
	Equal(t, "sessions", s.sessions(), 1)
}

// suggestAsOldRulesDid writes a suggestion as another version of mull would have.
func (s shop) suggestAsOldRulesDid(content seeds.Content, sources []seeds.Source) seeds.Seed {
	seed, err := s.Seeds.Write(s.SeedScope(false), content.Citing(sources, true), 72)
	s.Must(err)
	written := time.UnixMilli(seed.Since)
	s.Must(os.Chtimes(seed.Path, written, written))
	return seed
}

func (s shop) pretendOldRules() {
	record := jsondoc.Empty.Set("version", history.RulesVersion-1)
	s.Must(safefile.Write(s.App.Dirs.Paths().AppliedRules(s.App.Project.Identity), []byte(record)))
}

func TestNewRulesRedoOnlyTheSuggestionsThatNobodyTouched(t *testing.T) {
	s := newShop(t)
	for _, session := range []string{"a", "b", "c"} {
		s.say(session, failing)
	}
	s.Must(s.CatchUp(t.Context()))
	s.applyNewRules()
	title := s.titles()
	today := s.suggested()[title]
	_, err := s.Seeds.Purge(func(seeds.Seed) bool { return true })
	s.Must(err)

	noError := []seeds.Source{{Session: scripted.IDFor("a"), Line: 1}}
	reworded := s.suggestAsOldRulesDid(seeds.Content{Title: "In old words", Kind: today.Kind}, today.Sources())
	s.suggestAsOldRulesDid(seeds.Content{Title: "Noise"}, noError)
	edited := s.suggestAsOldRulesDid(seeds.Content{Title: "More noise"}, noError)
	_, err = s.Seeds.Edit(s.SeedScope(false), edited.ID, seeds.Content{Title: "My own words"})
	s.Must(err)
	s.Must(os.Chtimes(edited.Path, time.Time{}, time.UnixMilli(edited.Since).Add(time.Minute)))

	titles := func() string { return strings.Join(slices.Sorted(maps.Keys(s.suggested())), "; ") }
	_, err = s.ApplyNewRules(t.Context())
	s.Must(err)
	Equal(t, "under the same rules", titles(), "In old words; My own words; Noise")

	s.pretendOldRules()
	_, err = s.ApplyNewRules(t.Context())
	s.Must(err)
	Equal(t, "under new rules", titles(), strings.Join(slices.Sorted(slices.Values([]string{title, "My own words"})), "; "))
	Equal(t, "the reworded one's id", s.suggested()[title].ID, reworded.ID)
}
