package history

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mull/internal/files/safefile"
	"mull/internal/system/git"
)

const (
	eventfulScript = failingTurn + fixingTurn + `< It was the rounding.
		> No, don't round there, that's wrong
		read tax.go
		> Refactor the tax table
		edit tax.go
		$ go test ./...
		! tax.go:9:1: undefined: rate
		`

	// misjudgedText is what worse rules could have made of the words that are stored.
	misjudgedText = `
		UPDATE messages SET class = 'test';
		UPDATE signals SET signature = 'worse' WHERE signature != '';
		DELETE FROM signals WHERE kind = 'unfinished';
		UPDATE tasks SET outcome = 'unknown';
		INSERT INTO signals SELECT key, '/home/dev/shop', session, 'correction', time, line, uuid, text, '', '', 0, '{}'
			FROM messages WHERE text = 'Refactor the tax table';`
	// misjudgedOutput is what only the transcript can put right.
	misjudgedOutput = `
		UPDATE calls SET failed = '';
		UPDATE signals SET text = 'worse' WHERE kind = 'error';
		DELETE FROM signals WHERE kind IN ('fix', 'correction');`
)

func (s *Store) plant(t *testing.T, sql string) {
	t.Helper()
	must(t, s.write(t.Context(), func(ix *Index) error {
		ix.script(sql)
		return nil
	}))
}

func (s *Store) hasOldRules(t *testing.T) bool {
	t.Helper()
	return ask(t, s, func(ix *Index) bool { return ix.HasOldRules(shop) })
}

func (s *Store) rederive(t *testing.T, scope Scope) Report {
	t.Helper()
	report, err := s.Rederive(t.Context(), scope, func(Moves) error { return nil })
	must(t, err)
	return report
}

// improveRules derives all again, as the next version of the rules would.
func (s *Store) improveRules(t *testing.T) {
	t.Helper()
	s.rules++
	equal(t, "old rules before", s.hasOldRules(t), true)
	before := s.revision(t, shop)
	report := s.rederive(t, shop)
	equal(t, "problems", report.Problems, nil)
	equal(t, "old rules after", s.hasOldRules(t), false)
	equal(t, "the changes", s.changesSince(t, before), Changes{Everything: true})
}

func (s *Store) allSignals(t *testing.T, kinds ...Kind) []Signal {
	t.Helper()
	return ask(t, s, func(ix *Index) []Signal { return ix.Signals(shop, kinds...) })
}

func TestBetterRulesPutOldJudgementsRight(t *testing.T) {
	t.Parallel()
	lines := strings.SplitAfter(scriptedSession(t, eventfulScript), "\n")
	whole := strings.Join(lines, "")
	for name, c := range map[string]struct{ remains, planted string }{
		"the transcript remains":  {whole, misjudgedText + misjudgedOutput},
		"it is gone":              {"", misjudgedText},
		"its end is cut off":      {strings.Join(lines[:6], ""), misjudgedText},
		"its start is cut off":    {strings.Join(lines[6:], ""), misjudgedText},
		"its first line is gone":  {strings.Join(lines[1:], ""), misjudgedText},
		"its first line is torn":  {lines[0][:len(lines[0])-9] + "\n" + strings.Join(lines[1:], ""), misjudgedText},
		"a call's line is spoilt": {lines[0] + "{\n" + strings.Join(lines[2:], ""), misjudgedText},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newStore(t)
			s.index(t, whole)
			if c.remains == "" {
				must(t, os.Remove(s.transcriptPath("a")))
				s.update(t, Request{Scope: shop})
			} else {
				s.index(t, c.remains)
			}
			must(t, s.Declare(t.Context(), s.tasksOf(t, "a")[0], Declaration{Outcome: Failed}))
			stories := s.stories(t)
			signals := s.allSignals(t, Kinds...)

			s.plant(t, c.planted)
			s.improveRules(t)
			equal(t, "the stories", s.stories(t), stories)
			equal(t, "the signals with their keys", s.allSignals(t, Kinds...), signals)
		})
	}
}

func TestACorrectionIsFoundWithoutItsTranscript(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	s.index(t, scriptedSession(t, eventfulScript))
	must(t, os.Remove(s.transcriptPath("a")))
	s.plant(t, "DELETE FROM signals WHERE kind = 'correction'")
	s.improveRules(t)
	equal(t, "the corrections", describe(s.allSignals(t, Correction)), "correction: No, don't round there, that's wrong")
}

func TestASignalKeepsItsKeyWhenItsSignatureChanges(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	s.index(t, scriptedSession(t, failingTurn+fixingTurn))
	s.plant(t, "UPDATE signals SET signature = 'worse', key = iif(kind = 'fix', 7, 8), fix = iif(fix = 0, 0, 7)")
	s.improveRules(t)
	var got []string
	for _, signal := range s.allSignals(t, Error, Fix) {
		got = append(got, fmt.Sprint(signal.Key, " ", signal.FixedBy, " ", signal.Signature))
	}
	equal(t, "keys, fixes and signatures", got, []string{"7 0 undefined: round", "8 7 undefined: round"})
}

func TestAMessageThatBetterRulesPassOverIsDropped(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	transcript := scriptedSession(t, "> Fix the total\n> Add zanzibar\n> Add tax")
	s.index(t, transcript)
	// To the reader, a record that is marked as the host's own is what a newly recognised one would be.
	lines := strings.SplitAfter(transcript, "\n")
	lines[1] = `{"isMeta":true,` + lines[1][1:]
	s.writeTranscript(t, "a", strings.Join(lines, ""))
	s.improveRules(t)
	equal(t, "tasks", len(s.tasksOf(t, "a")), 2)
	equal(t, "hits", ask(t, s, func(ix *Index) []Hit { return ix.Search(Query{Scope: shop, Text: "zanzibar"}) }), []Hit{})
}

func TestAForkAndItsParentKeepWhatIsTheirOwn(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*testing.T, *Store){
		"both remain":        func(*testing.T, *Store) {},
		"the parent is gone": func(t *testing.T, s *Store) { must(t, os.Remove(s.transcriptPath("a"))) },
		"the fork is gone":   func(t *testing.T, s *Store) { must(t, os.Remove(s.transcriptPath("fork"))) },
		"the parent is forgotten": func(t *testing.T, s *Store) {
			_, err := s.Forget(t.Context(), ForgetTarget{Session: "a"})
			must(t, err)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newStore(t)
			s.index(t, scriptedSession(t, failingTurn))
			s.writeTranscript(t, "fork", forkOf(t, "a", failingTurn+"> Repair the rounding\nedit total.go\n$ go test ./..."))
			s.update(t, Request{Scope: shop})
			change(t, s)
			s.update(t, Request{Scope: shop})
			stories := s.stories(t)
			signals := s.allSignals(t, Kinds...)

			s.improveRules(t)
			equal(t, "the stories", s.stories(t), stories)
			equal(t, "the signals with their links", s.allSignals(t, Kinds...), signals)
		})
	}
}

func TestRevertsAreFoundAgainInStoredCommits(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	u, err := s.newUpdate(Request{Scope: shop})
	must(t, err)
	must(t, s.write(t.Context(), func(ix *Index) error {
		u.Index = ix
		ix.transact(func() {
			for i, subject := range []string{"Add tax", `Revert "Add tax"`, "Add gifts", `Revert "Add gifts"`, `Reapply "Add gifts"`} {
				u.saveCommit(shop.Project, git.Commit{ID: fmt.Sprint("c", i), Time: time.Unix(int64(1e9+i), 0), Subject: subject}, 0)
			}
		})
		return nil
	}))
	reverts := s.allSignals(t, Revert)
	equal(t, "the reverts", describe(reverts), `revert: Revert "Add tax"; revert: Revert "Add gifts"`)

	s.plant(t, `DELETE FROM signals;
		INSERT INTO signals SELECT key, project, 0, 'revert', time, 0, '', subject, '', '', 0, '{}' FROM commits WHERE id = 'c0'`)
	s.improveRules(t)
	equal(t, "the reverts", s.allSignals(t, Revert), reverts)
}

func TestAnOlderMullLeavesNewerWorkAlone(t *testing.T) {
	t.Parallel()
	older := newStore(t)
	newer := Open(older.dirs, nil)
	older.index(t, scriptedSession(t, failingTurn))
	newer.improveRules(t)

	revision := older.revision(t, shop)
	older.rederive(t, shop)
	older.update(t, Request{Scope: shop})
	equal(t, "the revision", older.revision(t, shop), revision)

	older.index(t, scriptedSession(t, failingTurn+fixingTurn))
	equal(t, "old rules once the older mull has added a turn", newer.hasOldRules(t), true)
}

func TestAStoppedRederivationGoesOn(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	for i := range stepSessions + 2 {
		id := fmt.Sprint("s", i)
		s.writeTranscript(t, id, scriptedAs(t, id, failingTurn))
	}
	s.update(t, Request{Scope: shop})
	stories := s.stories(t)
	s.plant(t, misjudgedText)
	s.rules++

	// The first step is done whole. The second fails after it has replaced its sessions' facts.
	full := errors.New("the disk is full")
	var afterOneStep string
	steps := 0
	_, err := s.Rederive(t.Context(), shop, func(Moves) error {
		steps++
		if steps == 1 {
			return nil
		}
		afterOneStep = Open(s.dirs, nil).stories(t)
		return full
	})
	equal(t, "the second step's error", err, full)
	equal(t, "the stories after half a step", s.stories(t), afterOneStep)

	// The next is cancelled in the middle of its first session, which it keeps.
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	u, err := s.newUpdate(Request{Scope: shop, Progress: func(int64, int64) { stop() }})
	must(t, err)
	r := &rederivation{update: u, moved: func(Moves) error { return nil }}
	_, err = r.lockAndStep(ctx)
	must(t, err)

	equal(t, "the sessions that were left", s.rederive(t, shop).Sessions, 1)
	equal(t, "the stories", s.stories(t), stories)
}

func TestATranscriptThatCannotBeReadIsTriedAgainOnAnotherDay(t *testing.T) {
	t.Parallel()
	for name, obstruct := range map[string]func(path string) error{
		"it cannot be found":  func(path string) error { return os.Symlink(path, path) },
		"it cannot be opened": func(path string) error { return os.Mkdir(path, 0o700) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newStore(t)
			now := time.Now()
			s.clock = func() time.Time { return now }
			s.index(t, scriptedSession(t, eventfulScript))
			stories := s.stories(t)
			s.plant(t, misjudgedText+misjudgedOutput)
			s.rules++

			path := s.transcriptPath("a")
			must(t, os.Rename(path, path+".aside"))
			must(t, obstruct(path))
			for range 2 {
				equal(t, "problems", len(s.rederive(t, shop).Problems), 1)
				equal(t, "old rules, which would hold up the project", s.hasOldRules(t), false)
				equal(t, "sessions tried again at once", s.rederive(t, shop).Sessions, 0)
				now = now.Add(24 * time.Hour)
			}

			must(t, os.Remove(path))
			must(t, os.Rename(path+".aside", path))
			s.rederive(t, shop)
			equal(t, "the stories", s.stories(t), stories)
			now = now.Add(24 * time.Hour)
			equal(t, "sessions tried once it has been read", s.rederive(t, shop).Sessions, 0)
		})
	}
}

func TestOnlyAFailedReadingIsTriedAgain(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	for _, id := range []string{"cut", "gone", "failing"} {
		s.writeTranscript(t, id, scriptedAs(t, id, failingTurn+fixingTurn))
	}
	s.update(t, Request{Scope: shop})
	s.writeTranscript(t, "cut", scriptedAs(t, "cut", failingTurn))
	must(t, os.Remove(s.transcriptPath("gone")))
	s.rules++

	u, err := s.newUpdate(Request{Scope: shop})
	must(t, err)
	u.walk()
	// The file has been listed, and is a folder by the time it is read.
	must(t, os.Remove(s.transcriptPath("failing")))
	must(t, os.Mkdir(s.transcriptPath("failing"), 0o700))
	r := &rederivation{update: u, moved: func(Moves) error { return nil }}
	_, err = r.lockAndStep(t.Context())
	must(t, err)

	s.clock = func() time.Time { return time.Now().Add(48 * time.Hour) }
	equal(t, "the sessions that are tried again", s.rederive(t, shop).Sessions, 1)
}

func TestTheLaterPartOfAMergedTaskSaysHowItEnded(t *testing.T) {
	t.Parallel()
	declared := map[string]Declaration{"a": {Outcome: Failed, Strategy: "test-first"}, "b": {Outcome: Passed}}
	// The second half of a becomes one task with b.
	moves := []TaskMove{{From: "a", To: []string{"a", "new"}}, {From: "b", To: []string{"new"}}}
	want := map[string]Declaration{"a": declared["a"], "new": {Outcome: Passed, Strategy: "test-first"}}
	for _, run := range []string{"once", "again, as after a kill"} {
		moveDeclarations(declared, moves, []string{"a", "b"})
		equal(t, run, declared, want)
	}
}

func TestASessionIsReadAgainFromItsCheckpoint(t *testing.T) {
	t.Parallel()
	repo, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for name, content := range map[string]string{
		"metadata.json": `{"checkpoint_id": "aa01", "session_id": "a", "created_at": "2001-09-09T02:00:00Z"}`,
		"full.jsonl":    scriptedSession(t, eventfulScript),
	} {
		must(t, safefile.WriteUnsynced(filepath.Join(repo, "aa/01/0", name), []byte(content)))
	}
	for _, arguments := range []string{
		"init -b entire/checkpoints/v1", "add .", "-c user.name=T -c user.email=t@example.com commit -m Checkpoint",
	} {
		command := exec.CommandContext(t.Context(), "git", strings.Fields(arguments)...)
		command.Dir = repo
		command.Env = []string{"HOME=" + repo, "GIT_CONFIG_NOSYSTEM=1"}
		must(t, command.Run())
	}
	s := newStore(t)
	scope := Scope{Project: repo}
	equal(t, "the sessions read", s.update(t, Request{Scope: scope}).Sessions, 1)
	stories := s.stories(t)

	s.plant(t, misjudgedText+misjudgedOutput)
	s.rules++
	s.rederive(t, scope)
	equal(t, "the stories", s.stories(t), stories)
}
