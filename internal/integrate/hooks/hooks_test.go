package hooks

import (
	"context"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"mull/internal/project/config"
	"mull/internal/project/state"
)

func TestAPanicBecomesAnError(t *testing.T) {
	_, err := guarded(time.NewTimer(time.Hour), func() ([]byte, error) { panic("a fault") })
	if err == nil || !strings.Contains(err.Error(), "a fault") {
		t.Errorf("got %v", err)
	}
}

func TestWaitingRequestsMerge(t *testing.T) {
	own, other := config.Dirs{Store: "/own"}, config.Dirs{Store: "/other"}
	got := merge([]request{
		{Dirs: own, Project: "/shop", Transcript: "a.jsonl"},
		{Dirs: own, Project: "/blog", Transcript: "b.jsonl"},
		{Dirs: own, Project: "/shop", Transcript: "c.jsonl", Replied: true},
		{Dirs: other, Project: "/shop", Transcript: "d.jsonl"},
		{Dirs: own, Project: "/blog", Ended: "b"},
	})
	want := []update{
		{dirs: own, project: "/shop", transcripts: []string{"a.jsonl", "c.jsonl"}, replied: []string{"c.jsonl"}},
		{dirs: own, project: "/blog", transcripts: []string{"b.jsonl"}, everything: true, ended: []string{"b"}},
		{dirs: other, project: "/shop", transcripts: []string{"d.jsonl"}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestARequestIsTakenOnce(t *testing.T) {
	paths := state.Folder(t.TempDir())
	turn := request{Project: "/shop", Transcript: "a.jsonl"}
	for range 3 {
		if err := turn.leave(paths); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(paths.UpdateRequests()+"/torn.json", []byte(`{"proj`), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := takeRequests(paths); !reflect.DeepEqual(got, []request{turn}) {
		t.Errorf("got %+v", got)
	}
	if left, _ := os.ReadDir(paths.UpdateRequests()); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestLongWorkGivesWayToARequest(t *testing.T) {
	paths := state.Folder(t.TempDir())
	ctx, stop := untilRequested(t.Context(), paths)
	defer stop()
	if err := (request{Project: "/shop"}).leave(paths); err != nil {
		t.Fatal(err)
	}
	<-ctx.Done()
	if cause := context.Cause(ctx); !errors.Is(cause, errRequested) {
		t.Errorf("it ended with %v", cause)
	}
}
