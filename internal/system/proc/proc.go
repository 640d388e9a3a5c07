// Package proc finds and ends the processes that a child has started.
package proc

import (
	"os"
	"slices"
	"syscall"
	"time"
)

// process is a live process; zombies are left out.
type process struct {
	pid, parent, group int
}

// Ancestors returns up to limit process ids, the parent first.
func Ancestors(limit int) []int {
	var ancestors []int
	for pid := os.Getppid(); pid > 1 && len(ancestors) < limit; pid = parentOf(pid) {
		ancestors = append(ancestors, pid)
	}
	return ancestors
}

// EndTree ends the process group of leader, its descendants, and every process
// whose environment holds marker ("NAME=value"). The marker finds those that left
// the group and lost their parent. They get SIGTERM, and SIGKILL after grace.
func EndTree(leader int, marker string, grace time.Duration) {
	const (
		poll         = 10 * time.Millisecond
		killPatience = time.Second
	)
	members := tree(leader, marker, nil)
	signal(members, syscall.SIGTERM)
	signal(members, syscall.SIGCONT) // A stopped process acts on SIGTERM only once it runs again.
	start := time.Now()
	for len(members) > 0 && time.Since(start) < grace+killPatience {
		time.Sleep(poll)
		members = tree(leader, marker, members)
		if time.Since(start) > grace {
			signal(members, syscall.SIGKILL)
		}
	}
}

func signal(pids []int, sig syscall.Signal) {
	for _, pid := range pids {
		_ = syscall.Kill(pid, sig)
	}
}

// tree lists the live members. Those already known stay members even if their parent has ended.
func tree(leader int, marker string, known []int) []int {
	children := map[int][]int{}
	var members []int
	for _, p := range processes() {
		children[p.parent] = append(children[p.parent], p.pid)
		if p.group == leader || slices.Contains(known, p.pid) || hasInEnvironment(p.pid, marker) {
			members = append(members, p.pid)
		}
	}
	// The list grows as it is read, and so takes in the descendants at every depth.
	for i := 0; i < len(members); i++ {
		for _, child := range children[members[i]] {
			if !slices.Contains(members, child) {
				members = append(members, child)
			}
		}
	}
	return members
}
