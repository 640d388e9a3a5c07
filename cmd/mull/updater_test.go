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

// startHook returns when the hook has ended. awaitRest returns when all that it left behind has too.
func startHook(h *Home, payload string) (awaitRest func()) {
	alive, held, err := os.Pipe()
	h.Must(err)
	hook := h.Command(hookProgram())
	hook.Stdin = strings.NewReader(payload)
	hook.ExtraFiles = []*os.File{held}
	h.Must(hook.Run())
	h.Must(held.Close())
	return func() {
		defer alive.Close()
		h.Must(alive.SetReadDeadline(time.Now().Add(Patience)))
		_, err := io.Copy(io.Discard, alive)
		h.Must(err)
	}
}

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
	awaitUpdater := startHook(p.Home, stopOf("first"))
	// Hook returns only when all that it started has ended, so none of these has left a process.
	for i := range 7 {
		_, err := p.Hook(stopOf(fmt.Sprint(i)))
		p.Must(err)
	}
	p.Must(busy.Close())
	awaitUpdater()

	left, _ := os.ReadDir(paths.UpdateRequests())
	Equal(t, "requests left", len(left), 0)
	Equal(t, "left to read", p.Run("history", "index", "--json").Get("transcripts").Int(), 0)
	Equal(t, "sessions", p.sessions("#"), "8")
	Equal(t, "log", p.Read(paths.HookLog()), "")
}

func TestAnUnattendedIngestWaitsForAnotherProjects(t *testing.T) {
	p := newTaught(t)
	model := p.Model(wantsGotcha, writesGotcha)
	p.Run("config", "set", "auto_ingest", "true")
	busy, err := safefile.Hold(state.Folder(p.Path(stateDir)).RunningIngesterLock())
	p.Must(err)
	defer busy.Close()

	awaitIngester := startHook(p.Home, `{"hook_event_name": "SessionEnd", "session_id": "s", "cwd": "`+p.Project+`"}`)
	// This one finds the first waiting, and so leaves no ingester that it would have to wait for.
	p.Must(p.hook("SessionEnd"))
	Equal(t, "calls while the other is at work", len(model.Calls()), 0)
	p.Must(busy.Close())
	awaitIngester()
	Equal(t, "calls", len(model.Calls()), 2)
}
