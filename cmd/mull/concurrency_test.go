package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
)

func crowdedHome(t *testing.T) (h *Home, id string) {
	t.Helper()
	h = NewHome(t, binary)
	for i := range 1000 {
		id = h.PlantSeed(fmt.Sprint("n", i), fmt.Sprintf(`"Seed %d"`, i), time.Hour)
	}
	return h, id
}

func inParallel(count int, run func(i int) error) (succeeded int) {
	var group sync.WaitGroup
	var successes atomic.Int32
	for i := range count {
		group.Go(func() {
			if run(i) == nil {
				successes.Add(1)
			}
		})
	}
	group.Wait()
	return int(successes.Load())
}

func TestParallelWritersLoseAndRepeatNothing(t *testing.T) {
	t.Parallel()
	h, id := crowdedHome(t)
	concluded := inParallel(20, func(i int) error { return h.Command(binary, "seed", "conclude", id, fmt.Sprint("finding ", i)).Run() })
	Equal(t, "conclude calls that succeeded", concluded, 20)
	Equal(t, "conclusions", h.Run("seed", "get", id).Get("expansions.#").Int(), 20)

	written := inParallel(50, func(int) error { return h.Command(binary, "seed", "write", "The same", "why").Run() })
	Equal(t, "writes that succeeded", written, 1)
	Equal(t, "seeds", h.Run("seed", "list").Get("#").Int(), 1001)
}

// homeWithLargeSeed has a seed of a megabyte, which takes a while to write.
func homeWithLargeSeed(t *testing.T) (h *Home, id string) {
	t.Helper()
	h = NewHome(t, binary)
	file := h.Write("big.md", "A large seed\n\n"+strings.Repeat("many words ", 100_000))
	return h, h.Run("seed", "write", "--file", file).Get("seed.id").Str
}

func checkOneWholeSeed(h *Home) {
	h.T.Helper()
	files, _ := filepath.Glob(h.Path(".claude/reflections/seeds/*/*"))
	if len(files) != 1 || !json.Valid([]byte(h.Read(files[0]))) {
		h.T.Fatalf("the store holds %q, or a torn seed", files)
	}
}

func TestAWriteThatIsCutShortLeavesNoTornFile(t *testing.T) {
	t.Parallel()
	h, id := homeWithLargeSeed(t)
	out, err := h.Command("sh", "-c", `ulimit -f 200; mull seed conclude "$1" found`, "sh", id).CombinedOutput()
	Equal(t, "it failed", err != nil, true)
	Contains(t, string(out), "file too large")
	checkOneWholeSeed(h)
}

// Wherever a kill lands, the same must hold. The test above is the one that always stops a write in its middle.
func TestKilledWriterLeavesNoTornFile(t *testing.T) {
	t.Parallel()
	h, id := homeWithLargeSeed(t)
	staging := h.Path(".claude/reflections/tmp/mull")
	acknowledged := 0
	for range 5 {
		h.Must(os.RemoveAll(staging))
		cmd := h.Command(binary, "seed", "conclude", id, "found")
		h.Must(cmd.Start())
		ended := make(chan error, 1)
		go func() { ended <- cmd.Wait() }()
		// Kill it the moment that its temporary file appears.
		for len(ended) == 0 {
			if staged, _ := os.ReadDir(staging); len(staged) > 0 {
				_ = cmd.Process.Kill()
				break
			}
		}
		if <-ended == nil {
			acknowledged++
		}
		checkOneWholeSeed(h)
	}
	h.Run("seed", "conclude", id, "the lock was freed")
	if got := int(h.Run("seed", "get", id).Get("expansions.#").Int()); got <= acknowledged {
		t.Errorf("%d conclusions are stored, but %d were acknowledged", got, acknowledged+1)
	}
}
