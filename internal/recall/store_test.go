package recall

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"mull/internal/dev/testkit"
	"mull/internal/files/jsondoc"
	"mull/internal/history"
	"mull/internal/host/claude/scripted"
)

var (
	areas     = []string{"coupon", "invoice", "login", "search", "upload"}
	errorsMet = []string{couponError, "Error: connect ECONNREFUSED 127.0.0.1:5432"}
)

func requestAbout(area string) string {
	return "Make the " + area + " page load faster in " + area + ".ts"
}

// workshop changes a shop's history at random.
type workshop struct {
	*shop
	random *rand.Rand
	// sessions names those that have not been forgotten.
	sessions []string
	starts   map[string]time.Time
	scripts  map[string]string
}

func (w *workshop) pick(choices []string) string { return choices[w.random.IntN(len(choices))] }

func (w *workshop) turn() string {
	area := w.pick(areas)
	return w.pick([]string{"", "branch main\n", "branch speed\n"}) +
		"> " + requestAbout(area) + "\nread src/" + w.pick(areas) + ".ts\n" +
		w.pick([]string{"", "$ npm test\n! " + w.pick(errorsMet) + "\n"}) +
		w.pick([]string{"", "edit src/" + w.pick(areas) + ".ts\n"}) +
		"edit src/" + area + ".ts\n" +
		w.pick([]string{"", "$ npm test\n| 3 passed\n"}) + "< Done.\n" +
		w.pick([]string{"", "", "> No, don't cache it in there\nedit src/cache.ts\n"}) + "wait 50m\n"
}

func (w *workshop) transcript(name string) string {
	return scripted.Session{ID: scripted.IDFor(name), Dir: w.Project}.Path(w.Dirs.Claude)
}

func (w *workshop) start() string {
	name := fmt.Sprint("session ", len(w.starts))
	w.sessions = append(w.sessions, name)
	// There are few times to start at, so that some tasks begin in the same millisecond.
	w.starts[name] = noon.Add(-time.Duration(24+w.random.IntN(3)) * time.Hour)
	w.goOn(name)
	return name
}

func (w *workshop) goOn(name string) {
	w.scripts[name] += w.turn()
	w.Session(name, w.starts[name], w.scripts[name])
}

// fork starts a session whose transcript begins with another's records. It is never continued.
func (w *workshop) fork(parent string) {
	name := w.start()
	w.sessions = w.sessions[:len(w.sessions)-1]
	copied, err := os.ReadFile(w.transcript(parent))
	w.Must(err)
	own, err := os.ReadFile(w.transcript(name))
	w.Must(err)
	renamed := strings.ReplaceAll(string(copied), scripted.IDFor(parent), scripted.IDFor(name))
	w.Must(os.WriteFile(w.transcript(name), append([]byte(renamed), own...), 0o600))
}

func (w *workshop) change() {
	ctx := w.T.Context()
	switch dice := w.random.IntN(12); {
	case dice < 3 || len(w.sessions) < 2:
		w.start()
	case dice < 8:
		w.goOn(w.pick(w.sessions))
	case dice < 9:
		w.fork(w.pick(w.sessions))
	case dice < 11:
		which := Which{Session: scripted.IDFor(w.pick(w.sessions))}
		_, err := w.recaller.Declare(ctx, which, history.Declaration{Outcome: history.Failed})
		w.Must(err)
	default:
		_, err := w.recaller.History.Forget(ctx, history.ForgetTarget{Session: scripted.IDFor(w.sessions[0])})
		w.Must(err)
		w.sessions = w.sessions[1:]
	}
}

// compareWithFullBuild returns how many of the answers recalled a task.
func (w *workshop) compareWithFullBuild() (spoke int) {
	ctx := w.T.Context()
	whole, err := w.recaller.build(ctx)
	w.Must(err)
	built := whole.memory()
	updated, loaded := w.recaller.loadMemory(ctx)
	testkit.Equal(w.T, "loaded", loaded, true)
	for _, area := range areas {
		q := Query{Prompt: requestAbout(area), Session: scripted.IDFor(w.pick(w.sessions)), Now: noon, Replay: true}
		got := w.recaller.Ask(ctx, updated, q)
		want := w.recaller.Ask(ctx, built, q)
		testkit.Equal(w.T, "answer", string(jsondoc.Marshal(got)), string(jsondoc.Marshal(want)))
		if len(want.Tasks) > 0 {
			spoke++
		}
	}
	for _, failure := range errorsMet {
		_, signature := history.ErrorOf(w.Project, failure)
		got := w.recaller.loadFixes(ctx, signature)
		want := joinFixes(whole.fixes[signature], recentPart{}, signature)
		testkit.Equal(w.T, "fixes", fmt.Sprint(got), fmt.Sprint(want))
	}
	return spoke
}

func TestUpdatesAnswerAsAFullBuildDoes(t *testing.T) {
	t.Parallel()
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			w := workshop{
				shop:    newShop(t),
				random:  rand.New(rand.NewPCG(seed, 0)),
				starts:  map[string]time.Time{},
				scripts: map[string]string{},
			}
			for range 4 {
				w.start()
			}
			w.update()
			spoke, withRecent := 0, 0
			for range 20 {
				w.change()
				w.update()
				spoke += w.compareWithFullBuild()
				if w.recentSessions() > 0 {
					withRecent++
				}
			}
			if spoke < 20 || withRecent < 10 {
				t.Errorf("too little was compared: %d answers, %d memories with a recent part", spoke, withRecent)
			}
		})
	}
}

func (s *shop) recentSessions() int {
	s.T.Helper()
	recent, ok := s.recaller.recentFile().Load()
	testkit.Equal(s.T, "there is a recent part", ok, true)
	return len(recent.Sessions)
}

// rewrites reports whether an update writes the file anew.
func (s *shop) rewrites(path string) bool {
	s.T.Helper()
	s.Must(os.Chtimes(path, noon, noon))
	s.update()
	info, err := os.Stat(path)
	s.Must(err)
	return !info.ModTime().Equal(noon)
}

func TestAnUpdateWritesOnlyWhatIsNew(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.past("coupon", 48*time.Hour, couponTask)
	s.update()
	testkit.Equal(t, "with nothing new", s.rewrites(s.recaller.recentFile().Path), false)

	settled := s.recaller.tasksFile().Path
	manyTasks := strings.Repeat("> "+unrelated+"\n< Done.\n", 410)
	s.past("long", 24*time.Hour, manyTasks)
	testkit.Equal(t, "one long session rebuilds", s.rewrites(settled), false)
	testkit.Equal(t, "recent sessions", s.recentSessions(), 1)

	for i := range 8 {
		s.past(fmt.Sprint(i), time.Hour, couponTask)
	}
	testkit.Equal(t, "many sessions rebuild", s.rewrites(settled), true)
	testkit.Equal(t, "recent sessions", s.recentSessions(), 0)
	testkit.Equal(t, "similar tasks", s.ask("new", couponPrompt).Similar, mostSimilar)
}

func TestOtherRulesRebuildTheMemory(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.past("coupon", time.Hour, couponTask)
	s.update()
	file := s.recaller.recentFile()
	recent, _ := file.Load()
	file.Format = strings.Replace(file.Format, fmt.Sprint("rules ", history.RulesVersion), "rules 0", 1)
	s.Must(file.Save(recent))
	testkit.Equal(t, "rebuilt", s.rewrites(s.recaller.tasksFile().Path), true)
}

func TestAFailedCallDoesNotReadTheTasks(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.past("coupon", time.Hour, toolTask)
	s.update()
	// Whoever read this file would find it damaged, and rebuild it.
	tasks := s.recaller.tasksFile().Path
	s.Must(os.Truncate(tasks, 0))
	testkit.Contains(t, s.call("new", failing("pytest", toolError)).ToModel, "uv run pytest")
	data, err := os.ReadFile(tasks)
	s.Must(err)
	testkit.Equal(t, "the tasks' size", len(data), 0)
}
