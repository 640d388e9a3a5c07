package main

import (
	"testing"

	. "mull/internal/dev/testkit"
)

func TestAShallowCloneIsReadAsItDeepens(t *testing.T) {
	p := newPast(t)
	p.Git("init")
	p.commit("a", "Begin")
	p.commit("b", "Add coupons")
	p.commit("a", "Cache the totals")
	p.Git("revert", "--no-edit", "HEAD")
	p.Git("clone", "--depth=1", "file://"+p.Project, p.Path("clone"))
	clone := past{p.WithEnv()}
	clone.Project = p.Path("clone")

	atBoundary := clone.signals("revert")
	Equal(t, "reverts", atBoundary.Get("#").Int(), 1)
	Equal(t, "files at the boundary", len(atBoundary.Get("0.files").Array()), 0)

	clone.Git("fetch", "--deepen=1")
	Equal(t, "deepened", clone.commits(), 2)
	Equal(t, "files", clone.signals("revert").Get("#.files|@ugly").Raw, `[["a"]]`)
	clone.Git("fetch", "--unshallow")
	Equal(t, "whole", clone.commits(), 4)

	clone.Git("fetch", "--depth=1")
	Equal(t, "shallow again", clone.commits(), 4)
	Equal(t, "files that were known", clone.signals("revert").Get("#.files|@ugly").Raw, `[["a"]]`)
}
