package seeds

import (
	"os"
	"syscall"
	"testing"

	. "mull/internal/dev/testkit"
)

func TestWatchPollsWhenDescriptorsRunOut(t *testing.T) {
	f := newFixture(t)
	f.write("first")
	var limit syscall.Rlimit
	Equal(t, "error", syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit), nil)
	Equal(t, "error", syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 1, Max: limit.Max}), nil)
	_, openErr := os.Open(os.DevNull)
	changes := f.Watch(t.Context())
	<-changes
	Equal(t, "error", syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit), nil)
	Equal(t, "descriptors had run out", openErr != nil, true)

	other := Open(f.dir, t.TempDir())
	f.must(other.Write(f.scope, Content{Title: "second"}, 72))
	Eventually(t, func() string { return "no signal came" }, func() bool { return len(changes) > 0 })
	listing, _ := f.Scan()
	Equal(t, "seeds", len(listing.entries), 2)
}
