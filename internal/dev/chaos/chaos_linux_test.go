//go:build chaos

package chaos

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
	"mull/internal/files/safefile"
	"mull/internal/project/state"
	"mull/internal/system/clock"
)

var seed = flag.Uint64("seed", 1, "decides what goes wrong, and when")

const (
	killSignal = "signal: killed"
	// killRounds gives some sixty kills.
	killRounds = 8
)

var diskFaults = []string{"no space left", "read-only"}

func anyIn(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func wasKilled(err error) bool { return strings.Contains(err.Error(), killSignal) }

// weather is what goes wrong during one round.
type weather struct {
	kills, clockJumps bool
	// excuses are the causes that a failure may name.
	excuses []string
}

type storm struct {
	*Home
	users []user
	// acts counts those that have been handed out.
	acts            int
	kills, refusals atomic.Int32
	// By user: the numbers of what was acknowledged, and how long it last took.
	done [][]int
	took []time.Duration
}

// round has every user act twice, all at the same time.
func (s *storm) round(w weather) {
	var group sync.WaitGroup
	for i, u := range s.users {
		first, second := s.acts+1, s.acts+2
		s.acts += 2
		group.Go(func() {
			s.T.Run(u.name, func(t *testing.T) {
				s.act(t, i, first, w)
				s.act(t, i, second, w)
			})
		})
	}
	group.Wait()
}

// diceFor gives each act its own, so that its luck does not depend on which user got there first.
func diceFor(act int) *rand.Rand { return rand.New(rand.NewPCG(*seed, uint64(act))) }

// act has user i do the act with number n.
func (s *storm) act(t *testing.T, i, n int, w weather) {
	dice := diceFor(n)
	marker := "MULL_CHAOS_TURN=" + word(n)
	var jump time.Duration
	if w.clockJumps {
		jump = []time.Duration{-400 * 24, -25, -1, 2, 49, 400 * 24}[dice.IntN(6)] * time.Hour
	}
	h := s.WithEnv(marker, clock.OffsetVariable+"="+jump.String())
	h.T = t
	if w.kills && dice.IntN(3) > 0 {
		delay := time.Duration(dice.Float64() * float64(s.took[i]))
		defer time.AfterFunc(delay, func() {
			if killMull(marker) {
				s.kills.Add(1)
			}
		}).Stop()
	}
	start := time.Now()
	err := s.users[i].act(h, n)
	switch {
	case err == nil:
		s.done[i] = append(s.done[i], n)
		s.took[i] = time.Since(start)
	case !anyIn(err.Error(), w.excuses...) || anyIn(err.Error(), "goroutine ", "exit status 2"):
		t.Errorf("act %d, in %+v, with the clock off by %s: %v", n, w, jump, err)
	case !wasKilled(err):
		s.refusals.Add(1)
	}
}

func TestNothingAcknowledgedIsLost(t *testing.T) {
	t.Logf("to meet the same faults again, run: make chaos SEED=%d", *seed)
	h := NewHome(t, filepath.Join(os.Getenv(programsVariable), "mull"))
	// Claude Code's own files, the transcripts and the prompt, are on another disk.
	disk := mountDisk(h, h.Path("disk"))
	h = h.WithEnv("REFLECTION_BASE="+h.Path("disk/store"), "XDG_STATE_HOME="+h.Path("disk/state"), "XDG_CONFIG_HOME="+h.Path("disk/config"))
	h.Project = h.Path("disk/shop")
	h.Write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
	h.Write("disk/shop/AGENTS.md", "# Rules\n\n- Keep money in whole cents, and round once, at the very end of the sum.\n")
	h.Git("init")
	h.Git("add", ".")
	h.Git("commit", "-m", "Start")
	h.Run("init")
	s := &storm{Home: h, users: users(h.Seed("The seed that all conclude", "Why."))}
	s.done = make([][]int, len(s.users))
	s.took = slices.Repeat([]time.Duration{time.Second}, len(s.users))

	s.round(weather{})
	for range killRounds {
		s.round(weather{kills: true, excuses: []string{killSignal}})
	}
	Equal(t, "programs were killed at their work", s.kills.Load() >= killRounds, true)
	Contains(t, h.WithEnv(clock.OffsetVariable+"=100h").Run("seed", "list", "outdated").Raw, "The seed that all conclude")
	s.round(weather{clockJumps: true})
	s.round(weather{clockJumps: true})
	if disk != nil {
		dice := diceFor(0)
		for _, freePages := range []int{0, dice.IntN(8), 8 + dice.IntN(56), 64 + dice.IntN(192)} {
			undo := disk.fill(freePages)
			s.round(weather{excuses: diskFaults})
			undo()
		}
		undo := disk.makeReadOnly()
		s.round(weather{excuses: diskFaults})
		Contains(t, h.Run("seed", "list").Raw+h.Run("lesson", "list").Raw, "The seed that all conclude", "Rule w")
		undo()
		Equal(t, "the disk refused writes", s.refusals.Load() > 0, true)
	}
	s.round(weather{})

	t.Logf("%d acts, %d kills, %d refusals", s.acts, s.kills.Load(), s.refusals.Load())
	s.checkEveryFileOpens()
	for i, u := range s.users {
		if u.kept != nil {
			Equal(t, u.name+": acknowledged, and lost", fmt.Sprint(slices.DeleteFunc(s.done[i], u.kept(h))), "[]")
		}
	}
	if disk == nil {
		t.Skip("the full and the read-only disk were left out: this kernel lets no user mount a file system")
	}
}

func (s *storm) checkEveryFileOpens() {
	for _, command := range []string{"history index", "seed list all", "lesson list", "config list", "tune history", "stats", "context"} {
		var complaints strings.Builder
		cmd := s.Command(s.Mull, strings.Fields(command)...)
		cmd.Stderr = &complaints
		s.Must(cmd.Run())
		Lacks(s.T, complaints.String(), "warning", "damaged", "cannot")
	}
	s.Must(filepath.WalkDir(s.Path("disk"), func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".json") && !json.Valid([]byte(s.Read(path))) || strings.Contains(path, "damaged") {
			s.T.Errorf("%s is damaged", path)
		}
		return err
	}))
	sessions := s.Run("history", "sessions").Get("#").Int()
	corrections := s.Run("history", "signals", "--kind", "correction").Get("#").Int()
	Equal(s.T, "corrections, of which each session has one", corrections, sessions)
	paths := state.Folder(s.Path("disk/state/mull"))
	Lacks(s.T, s.Read(paths.HookLog()), "panic", "goroutine ")
	Equal(s.T, "the index is on the disk that failed", safefile.Exists(paths.Index()), true)
	for _, usual := range []string{".local", ".config", ".claude/reflections"} {
		Equal(s.T, "mull wrote to "+usual+", where nothing failed", safefile.Exists(s.Path(usual)), false)
	}
	s.Git("fsck")
}
