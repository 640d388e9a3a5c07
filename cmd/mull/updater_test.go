package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/project/state"
)

func TestUpdatesThatPileUpWaitInOneProcess(t *testing.T) {
	p := newPast(t)
	paths := state.Folder(p.Path(stateDir))
	p.Must(p.hook("Stop"))
	busy, err := safefile.Hold(paths.RunningUpdaterLock())
	p.Must(err)
	defer busy.Close()
	stopOf := func(name string) string {
		session := p.Session(name, time.Hour, corrected)
		payload := jsondoc.Empty.Set("hook_event_name", "Stop").Set("session_id", session.ID).
			Set("transcript_path", p.file(session)).Set("cwd", p.Project)
		return string(payload)
	}

	// The first hook's updater holds the waiting lock from before that hook ends.
	first := p.Command(hookProgram())
	first.Stdin = strings.NewReader(stopOf("first"))
	alive, held, err := os.Pipe()
	p.Must(err)
	defer alive.Close()
	first.ExtraFiles = []*os.File{held}
	p.Must(first.Run())
	p.Must(held.Close())
	// Hook returns only when all that it started has ended, so none of these has left a process.
	for i := range 7 {
		_, err := p.Hook(stopOf(fmt.Sprint(i)))
		p.Must(err)
	}
	p.Must(busy.Close())
	p.Must(alive.SetReadDeadline(time.Now().Add(Patience)))
	_, err = io.Copy(io.Discard, alive)
	p.Must(err)

	left, _ := os.ReadDir(paths.UpdateRequests())
	Equal(t, "requests left", len(left), 0)
	Equal(t, "left to read", p.Run("history", "index", "--json").Get("transcripts").Int(), 0)
	Equal(t, "sessions", p.sessions("#"), "8")
	Equal(t, "log", p.Read(paths.HookLog()), "")
}
