package state

import "mull/internal/project"

// HookLog holds the failures of hooks, which have nowhere else to report them.
func (f Folder) HookLog() string { return f.path("activity", "hook.log") }

// Learned records what a project's lessons and suggestions were last drawn from.
func (f Folder) Learned(identity string) string {
	return f.path("cache", "learned", project.Hash(identity))
}
