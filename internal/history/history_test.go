package history

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host/claude/scripted"
	"mull/internal/project/config"
)

var (
	everywhere = Scope{All: true}
	shop       = Scope{Project: "/home/dev/shop"}
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newStore has no home folder, so that no variable leads it to real transcripts.
func newStore(t testing.TB) *Store {
	t.Helper()
	dir := t.TempDir()
	dirs := config.Dirs{State: dir + "/state", Claude: dir + "/claude", Store: dir + "/store", Config: dir + "/config"}
	return Open(dirs, nil)
}

func (s *Store) transcriptPath(id string) string {
	return filepath.Join(s.dirs.Claude, "projects/shop", id+".jsonl")
}

func (s *Store) writeTranscript(t testing.TB, id, transcript string) {
	t.Helper()
	must(t, safefile.WriteUnsynced(s.transcriptPath(id), []byte(transcript)))
}

func (s *Store) update(t testing.TB, request Request) Report {
	t.Helper()
	report, err := s.Update(t.Context(), request)
	must(t, err)
	return report
}

// index makes the transcript that of session "a", and reads it.
func (s *Store) index(t testing.TB, transcript string) {
	t.Helper()
	s.writeTranscript(t, "a", transcript)
	s.update(t, Request{Scope: everywhere})
}

// ask returns the answer to one query.
func ask[T any](t testing.TB, s *Store, query func(*Index) T) (answer T) {
	t.Helper()
	must(t, s.Read(t.Context(), func(ix *Index) error {
		answer = query(ix)
		return nil
	}))
	return answer
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func (s *Store) stories(t testing.TB) string {
	t.Helper()
	var stories []Story
	must(t, s.Read(t.Context(), func(ix *Index) error {
		for _, session := range ix.Sessions(everywhere, time.Time{}) {
			stories = append(stories, ix.Story(session))
		}
		return nil
	}))
	return strings.ReplaceAll(string(jsondoc.Marshal(stories)), s.dirs.Claude, "")
}

func scriptedSession(t testing.TB, script string) string {
	t.Helper()
	return scriptedAs(t, "a", script)
}

func scriptedAs(t testing.TB, id, script string) string {
	t.Helper()
	data, err := scripted.Session{ID: id, Dir: shop.Project, Start: time.Unix(1e9, 0)}.Transcript(script)
	must(t, err)
	return string(data)
}

func TestPiecesAddUpToTheWhole(t *testing.T) {
	t.Parallel()
	transcripts := map[string]string{"scripted": scriptedSession(t, `
		> Fix the total
		$ cd /home/dev/shop && go test ./...
		! total_test.go:4: got 1, want 2
		$ cat > total.go <<EOF\npackage cart\nEOF\ngo test ./...
		< It is rounded now.
		> No, don't round there
		$ echo `+strings.Repeat("long ", 300)+`&& go vet ./...
		! total.go:1:1: unreachable code
		edit tax.go
		reject Leave the tax alone
		reject Leave the tax alone
		>> and use cents
		todo Use cents
		interrupt`)}
	samples, _ := filepath.Glob("../../testdata/transcripts/*.jsonl")
	more, _ := filepath.Glob("../../testdata/claude-code/transcripts/*.jsonl")
	for _, path := range append(samples, more...) {
		data, err := os.ReadFile(path)
		must(t, err)
		transcripts[filepath.Base(path)] = string(data)
	}
	for name, transcript := range transcripts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			whole, pieces := newStore(t), newStore(t)
			whole.index(t, transcript)
			end, lines := 0, 0
			for line := range strings.Lines(transcript) {
				// The cuts fall in turn before a line's break, after it, and inside the next line.
				// A long sample, which is mostly bookkeeping, gets fewer.
				end += len(line)
				lines++
				if len(transcript) < 20_000 || lines%8 == 0 {
					pieces.index(t, transcript[:min(len(transcript), end+[]int{-1, 0, 20}[lines%3])])
				}
			}
			pieces.index(t, transcript)
			if got, want := pieces.stories(t), whole.stories(t); got != want || !strings.Contains(want, "prompt") {
				t.Errorf("in pieces: %s\nat once:   %s", got, want)
			}
		})
	}
}

func TestALongLivedReaderFollowsOtherProcesses(t *testing.T) {
	t.Parallel()
	reader := newStore(t)
	other := Open(reader.dirs, nil)
	expect := func(word string, want bool) {
		t.Helper()
		if got := reader.stories(t); strings.Contains(got, word) != want {
			t.Errorf("%q should be there: %t, in %s", word, want, got)
		}
	}
	other.index(t, scriptedSession(t, "> Add zanzibar"))
	expect("zanzibar", true)
	must(t, os.Rename(other.Path(), other.Path()+".old"))
	other.index(t, scriptedSession(t, "> Add a quagga"))
	expect("quagga", true)

	_, err := other.Forget(t.Context(), ForgetTarget{Session: "a"})
	must(t, err)
	must(t, other.Scrub(t.Context()))
	for _, suffix := range []string{"", "-wal"} {
		if data, _ := os.ReadFile(other.Path() + suffix); strings.Contains(string(data), "quagga") {
			t.Errorf("index.db%s keeps what was forgotten", suffix)
		}
	}
	expect("quagga", false)
}

func FuzzSearch(f *testing.F) {
	for _, query := range []string{"", " ", `"`, `a"b`, "'; --", "a AND", "NOT", "NEAR(a b)", "title:x", "{a}: ^b*", "-x", "%_\\", "🎙️", "\u0301", "\xff\x00", "İK", "ﷺ", "整数 x整", strings.Repeat("a b整", 3000)} {
		f.Add(query)
	}
	s := newStore(f)
	s.index(f, scriptedSession(f, "> İ a b x K 整数 🎙️"))
	f.Fuzz(func(t *testing.T, text string) {
		for _, q := range []Query{{}, {Phrase: true}, {Every: true}} {
			q.Scope, q.Text = everywhere, text
			if err := s.Read(t.Context(), func(ix *Index) error { ix.Search(q); return nil }); err != nil {
				t.Errorf("%+v: %v", q, err)
			}
		}
	})
}
