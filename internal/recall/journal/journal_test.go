package journal

import (
	"fmt"
	"testing"
	"time"

	"mull/internal/project/state"
)

var noon = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)

func TestWhichTaskAnEntryBelongsTo(t *testing.T) {
	t.Parallel()
	starts := []time.Time{noon, noon.Add(time.Minute), noon.Add(61 * time.Second)}
	for _, c := range []struct {
		name string
		kind Kind
		at   time.Duration
		want string
	}{
		{"long before the first", Prompt, -time.Minute, "0 0 0"},
		{"a prompt just before its record", Prompt, -time.Second, "1 0 0"},
		{"a prompt with its record", Prompt, time.Minute, "0 1 0"},
		{"a prompt well before the next", Prompt, 57 * time.Second, "1 0 0"},
		{"an alert just before the next", Loop, 59 * time.Second, "1 0 0"},
		{"a prompt nearer to the last", Prompt, 60200 * time.Millisecond, "0 1 0"},
		{"a prompt nearer to the next", Prompt, 60800 * time.Millisecond, "0 0 1"},
		{"after all", Fix, time.Hour, "0 0 1"},
	} {
		assigned := Assign([]Entry{{Kind: c.kind, Time: noon.Add(c.at)}}, starts)
		if got := fmt.Sprint(len(assigned[0]), len(assigned[1]), len(assigned[2])); got != c.want {
			t.Errorf("%s: the tasks have %s entries, want %s", c.name, got, c.want)
		}
	}
}

func TestWhatIsLeftAfterForgetting(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ project, session, want string }{
		{"shop", "a", "bc"},
		{"shop", "", "c"},
		{"", "c", "ab"},
		{"", "", ""},
	} {
		paths := state.Folder(t.TempDir())
		for _, logged := range [][2]string{{"shop", "a"}, {"shop", "b"}, {"blog", "c"}} {
			if err := Add(paths, logged[0], logged[1], Entry{Kind: Fix, Fix: logged[1]}, noon); err != nil {
				t.Fatal(err)
			}
		}
		if err := Forget(paths, c.project, c.session); err != nil {
			t.Fatal(err)
		}
		left := ""
		for _, entry := range Read(paths, "", time.Time{}) {
			left += entry.Fix
		}
		if left != c.want {
			t.Errorf("forgetting %q of %q leaves %q, want %q", c.session, c.project, left, c.want)
		}
	}
}
