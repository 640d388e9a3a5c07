package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	. "mull/internal/dev/testkit"
	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host/claude/scripted"
)

const (
	stateDir  = ".local/state/mull"
	storeDir  = ".claude/reflections"
	indexFile = stateDir + "/history/index.db"
	corrected = "> Add rounding to the cart\n< Done, with floats.\n> No, don't use floats for money\n"
	// oneRepeat opens with a request that is too short to be a repeat itself.
	oneRepeat = "> Rounding, please\n< Done, with floats.\n> No, don't use floats for money\n"
)

// past is a home with history in it.
type past struct{ *Home }

func newPast(t *testing.T) past {
	t.Helper()
	t.Parallel()
	p := past{NewHome(t, binary)}
	p.Must(os.MkdirAll(p.Path(storeDir), 0o700))
	return p
}

func (p past) file(s scripted.Session) string { return s.Path(p.Path(".claude")) }

func (p past) sessions(path string) string {
	p.T.Helper()
	return p.Run("history", "sessions").Get(path + "|@ugly").String()
}

func (p past) signals(kind string) gjson.Result {
	p.T.Helper()
	return p.Run("history", "signals", "--kind", kind)
}

// fork copies a session as Claude Code does, and goes on with the script.
func (p past) fork(parent scripted.Session, name, script string) scripted.Session {
	p.T.Helper()
	p.Must(os.Chtimes(p.file(parent), parent.Start, parent.Start)) // or both could be made in one tick of the clock
	fork := p.Session(name, time.Minute, script)
	p.Write(p.file(fork), strings.ReplaceAll(p.Read(p.file(parent)), parent.ID, fork.ID)+p.Read(p.file(fork)))
	return fork
}

func (p past) grow(path, more string) {
	p.T.Helper()
	file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	p.Must(err)
	defer file.Close()
	_, err = file.WriteString(more)
	p.Must(err)
}

func (p past) hook(event string) error {
	_, err := p.Hook(string(jsondoc.Empty.Set("hook_event_name", event).Set("session_id", "s").Set("cwd", p.Project)))
	return err
}

// keepsNo looks at every byte that mull has stored.
func (p past) keepsNo(words ...string) {
	p.T.Helper()
	all := strings.ToLower(p.Everything(stateDir, storeDir))
	for _, word := range words {
		if at := strings.Index(all, strings.ToLower(word)); at >= 0 {
			p.T.Errorf("%q is stored: %q", word, all[max(0, at-80):min(len(all), at+80)])
		}
	}
}

func TestAHugeLineAndAHalfWrittenOne(t *testing.T) {
	p := newPast(t)
	path := p.file(p.Session("a", time.Hour, corrected+"< Ok.\n> No, that's wrong, use cents\n< Ok.\n> No, I said cents, not euros"))
	lines := strings.SplitAfter(p.Read(path), "\n")
	p.Write(path, strings.Join(lines[:3], "")+`{"type":"user","message":{"content":"`+strings.Repeat("x", 70<<20)+"\"}}\n"+strings.Join(lines[3:6], "")+lines[6][:50])
	Equal(t, "skipped", p.Run("history", "index", "--json").Get("skipped|@ugly").Raw, `{"torn":0,"huge":1,"unknown":0}`)
	Equal(t, "lines", p.signals("correction").Get("#.line").Raw, "[6,3]")
	p.grow(path, lines[6][50:])
	Equal(t, "bytes read", p.Run("history", "index", "--json").Get("bytes").Int(), int64(len(lines[6])))
	Equal(t, "lines", p.signals("correction").Get("#.line").Raw, "[8,6,3]")
}

func TestWithNothingNewNoTranscriptIsOpened(t *testing.T) {
	p := newPast(t)
	path := p.file(p.Session("a", time.Hour, corrected))
	before := p.sessions("@this")
	// Whoever read this would find another session in it.
	info, err := os.Stat(path)
	p.Must(err)
	p.Write(path, strings.Repeat("?", int(info.Size())-1)+"\n")
	p.Must(os.Chtimes(path, info.ModTime(), info.ModTime()))
	Equal(t, "read", p.Run("history", "index", "--json").Get("[transcripts,bytes,skipped.torn]").Raw, "[0,0,0]")
	Equal(t, "sessions", p.sessions("@this"), before)
}

func TestAForkCountsOnlyWhatItAdds(t *testing.T) {
	p := newPast(t)
	parent := p.Session("parent", time.Hour, corrected)
	fork := p.fork(parent, "fork", "< Ok.\n> No, that's wrong, use cents")
	Equal(t, "sessions", p.sessions("#.[id,messages,corrections,forked_from]"), fmt.Sprintf(`[[%q,1,1,%q],[%[2]q,2,1]]`, fork.ID, parent.ID))
}

func TestASubagentWorksForItsParent(t *testing.T) {
	p := newPast(t)
	parent := p.Session("parent", time.Hour, "> Fix the cart total\nwait 10m\n< Done.")
	work, err := scripted.Session{ID: "helper", Dir: p.Project + "/src", Start: parent.Start.Add(time.Minute)}.
		Transcript("> Look at the total\n< Ok.\n> No, that's wrong\nedit cart.ts\n$ npm test\n! TypeError: round is not a function")
	p.Must(err)
	path := p.Write(strings.TrimSuffix(p.file(parent), ".jsonl")+"/subagents/agent-1.jsonl", string(work))
	Equal(t, "sessions", p.sessions("#.[messages,corrections,calls,outcome]"), `[[1,0,2,"fail"]]`)
	Equal(t, "files", p.Run("history", "sessions", parent.ID).Get("0.tasks.0.files|@ugly").Raw, `["src/cart.ts"]`)
	Equal(t, "source", p.signals("error").Get("0.[session,transcript]").Raw, fmt.Sprintf("[%q,%q]", parent.ID, path))
}

func TestJSONListsAreWhole(t *testing.T) {
	p := newPast(t)
	for i := range screenful + 5 {
		p.Session(fmt.Sprint(i), time.Duration(i+1)*24*time.Hour, corrected)
	}
	for _, command := range []string{"history sessions", "history signals", "history timeline --days 0", "search floats"} {
		Equal(t, command, p.Run(strings.Fields(command+" --json")...).Get("#").Int(), screenful+5)
	}
	Contains(t, OpenTerminal(t, p.Command(binary, "history", "sessions"), 100, 40).Exit(0), "Add rounding to the cart", "and 5 more")
}

func TestHooksIndexInTheBackground(t *testing.T) {
	p := newPast(t)
	for i, event := range []string{"SessionStart", "Stop", "SessionEnd"} {
		p.Session(event, time.Hour, oneRepeat)
		p.Must(p.hook(event))
		Equal(t, "left to do after "+event, p.Run("history", "index", "--json").Get("[transcripts,suggested]").Raw, "[0,0]")
		Equal(t, "sessions", p.sessions("#"), fmt.Sprint(i+1))
	}
	Equal(t, "suggested", p.Run("seed", "list").Get("#").Int(), 1)
}

func TestHooksAndCommandsAtOnceLoseAndRepeatNothing(t *testing.T) {
	p := newPast(t)
	const writers = 12
	done := inParallel(writers, func(i int) error {
		p.Session(fmt.Sprint(i), time.Hour, oneRepeat)
		if i%2 == 0 {
			return p.hook("Stop")
		}
		out, err := p.Command(binary, [][]string{{"history", "index"}, {"search", "floats"}, {"status"}}[i%3]...).CombinedOutput()
		Lacks(t, string(out), "warning:", "error:")
		return err
	})
	Equal(t, "succeeded", done, writers)
	Equal(t, "left to read", p.Run("history", "index", "--json").Get("transcripts").Int(), 0)
	Equal(t, "counts", p.Run("status", "--json").Get("[sessions,messages,signals.correction,seeds.suggested]").Raw, "[12,24,12,1]")
	Equal(t, "log", p.Read(stateDir+"/activity/hook.log"), "")
}

func TestAKilledUpdateIsTakenUpAgain(t *testing.T) {
	p := newPast(t)
	p.Git("init")
	p.Git("commit", "--allow-empty", "-m", "Begin")
	for i := range 20 {
		p.Session(fmt.Sprint(i), time.Hour, strings.Repeat(corrected, 10))
	}
	kill := func(moment func() bool) {
		cmd := p.Command(binary, "history", "index")
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		p.Must(cmd.Start())
		Eventually(t, func() string { return "no moment to kill" }, moment)
		_, _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL), cmd.Wait()
	}
	// A git that hangs keeps the update from ever finishing first.
	git, err := os.Readlink(p.Path("bin/git"))
	p.Must(err)
	p.Must(os.Remove(p.Path("bin/git")))
	p.Script("bin/git", `[ -e "$HOME/go" ] && exec `+git+` "$@"; echo >"$HOME/asked"; sleep 60`)
	kill(func() bool { return safefile.Held(p.Path(stateDir + "/history/lock")) })
	kill(func() bool { _, err := os.Stat(p.Path(indexFile + "-wal")); return err == nil })
	kill(func() bool { return p.Read("asked") != "" })
	p.Write("go", "")
	Equal(t, "counts", p.Run("status", "--json").Get("[sessions,messages,signals.correction,commits]").Raw, "[20,400,200,1]")
	p.keepsNo("index.damaged")
}

func TestADamagedIndexIsRebuilt(t *testing.T) {
	t.Parallel()
	const page = 4096
	for name, c := range map[string]struct {
		damage func([]byte) []byte
		// unseen is set if a session whose transcript went after the last update can be saved too.
		unseen bool
	}{
		"zeroed header": {func(db []byte) []byte { return append(make([]byte, 100), db[100:]...) }, true},
		"last page":     {func(db []byte) []byte { return db[:len(db)-page] }, true},
		"truncated":     {func(db []byte) []byte { return db[:page+100] }, false},
		"garbage pages": {func(db []byte) []byte { return append(db[:page], bytes.Repeat([]byte("junk"), len(db)/4-page/4)...) }, false},
		"empty":         {func([]byte) []byte { return nil }, false},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPast(t)
			p.Session("kept", time.Hour, corrected)
			gone := p.Session("gone", 2*time.Hour, corrected+"> Add the zanzibar report")
			p.Run("history", "index")
			p.Must(os.Remove(p.file(gone)))
			story := p.Run("history", "sessions", gone.ID).Raw
			unseen := p.Session("unseen", 3*time.Hour, corrected)
			p.Run("history", "index")
			p.Must(os.Remove(p.file(unseen)))
			p.Write(indexFile, string(c.damage([]byte(p.Read(indexFile)))))

			out, err := p.Command(binary, "history", "sessions").CombinedOutput()
			p.Must(err)
			Contains(t, string(out), "was damaged", "set aside as "+p.Path(stateDir), "Salvaged", map[bool]string{true: "Nothing was lost", false: "Lost"}[c.unseen])
			Equal(t, "corrections", p.sessions("#.corrections"), map[bool]string{true: "[1,1,1]", false: "[1,1]"}[c.unseen])
			Equal(t, "story", p.Run("history", "sessions", gone.ID).Raw, story)
			Equal(t, "found", p.Run("search", "zanzibar").Get("0.id").Str, gone.ID)
			out, _ = p.Command(binary, "history", "index").CombinedOutput()
			Equal(t, "afterwards", string(out), "The index is up to date.\n")
			aside, _ := filepath.Glob(p.Path(stateDir + "/history/index.damaged.*"))
			Equal(t, "set aside", len(aside) > 0, true)
		})
	}
}

func TestAKilledRepairIsTakenUpAgain(t *testing.T) {
	p := newPast(t)
	gone := p.Session("gone", time.Hour, corrected)
	p.Run("history", "index")
	p.Must(os.Remove(p.file(gone)))
	p.Write(stateDir+"/history/repairing", "index.damaged.1\nits pages do not add up")
	p.Must(os.Rename(p.Path(indexFile), p.Path(stateDir+"/history/index.damaged.1")))
	Equal(t, "corrections", p.sessions("#.corrections"), "[1]")
}

func TestSecretsAreStoredNowhere(t *testing.T) {
	p := newPast(t)
	const core = "Zq7Xw3Kp9Lm2Vb8N"
	key, address := "ghp_"+core+"c4Rt6Yh1Jd5Fs0GaUe3i", "postgres://app:"+core+"@db.internal/shop"
	script := "branch " + key + "\n> Connect with " + key + " to " + address + "\n"
	for _, limit := range []int{200, 300, 2000, 8000} {
		across := strings.Repeat("so ", limit)[:limit-22] + " " + key
		script += fmt.Sprintf("$ go test ./... %s\n! Error: %[1]s\nedit %s.go\n$ go test ./...\n< %[1]s\n> No, that's wrong %[1]s\n", across, key)
	}
	script += fmt.Sprintf("$ psql %s\n! psql: error: cannot connect to %[1]s\n$ PGSSLMODE=require psql %[1]s\n< Using %s\n> No, don't use %[1]s\ntodo Rotate %[2]s\nedit a.go\nreject Not with %[2]s\n", address, key)
	for _, name := range []string{"a", "b", "c"} {
		p.grow(p.file(p.Session(name, time.Hour, script)), strings.ReplaceAll(`{"type":"ai-title","aiTitle":"KEY"}
{"type":"queue-operation","operation":"enqueue","content":"use KEY"}
{"type":"assistant","message":{"content":[{"type":"tool_use","id":"open","name":"Bash","input":{"command":"curl -H 'Authorization: Bearer KEY'"}}]}}
`, "KEY", key))
	}
	p.Git("init")
	p.Git("commit", "--allow-empty", "-m", "Use "+key)
	p.Git("commit", "--allow-empty", "-m", `Revert "Use `+key+`"`, "-m", "It leaked "+address)
	p.Must(p.hook("Stop"))
	Equal(t, "suggested", p.Run("seed", "list").Get("#").Int(), 3)
	Contains(t, p.Run("search", "psql").Raw, "db.internal")
	p.keepsNo(core[:8])
}
