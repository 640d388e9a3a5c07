package trigger

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"mull/internal/history/shell"
	"mull/internal/host/transcript"
	"mull/internal/project"
	"mull/internal/text"
)

// Act is a tool call or a stop, as a trigger sees it.
type Act struct {
	// Agent is "" for the main agent, and else names the subagent.
	Agent string
	// BranchIn returns the branch that is checked out in a folder, which is written as from the working folder.
	BranchIn func(dir string) string
	// Files are those of the project that it changes, from the root.
	Files []string

	isStop     bool
	workingDir string
	// reply is what the agent said last before a stop, if that is known.
	reply       string
	locate      func(paths []string) []string
	call        transcript.ToolCall
	command     shell.Command
	invocations func() []*shell.Invocation
}

// Locator returns those of the paths that lie in the project, from its root. dir is the working folder.
type Locator func(dir string, paths []string) []string

// Concerns reports whether a call is of a kind that a trigger can hold or must remember.
func Concerns(call transcript.ToolCall) bool {
	return call.Category == transcript.Shell || call.Category == transcript.Edit
}

// ActOf reads a call that is made in dir.
func ActOf(call transcript.ToolCall, dir string, locate Locator) Act {
	act := Act{call: call, invocations: sync.OnceValue(func() []*shell.Invocation { return shell.Invocations(call.Command) })}
	act.workingDir = dir
	act.locate = func(paths []string) []string { return locate(dir, paths) }
	act.Files = act.locate(call.Paths)
	if call.Category == transcript.Shell {
		act.command = shell.Parse(call.Command)
		act.Files = act.locate(act.command.Writes)
	}
	return act
}

// Stopping is the act of ending a turn.
func Stopping() Act { return Act{isStop: true} }

// Ended returns the act with how its call went.
func (a Act) Ended(result transcript.ToolCall) Act {
	a.call.Failed = result.Failed
	a.call.HiddenFailure = result.HiddenFailure
	a.call.Background = a.call.Background || result.Background
	a.call.Output = result.Output
	return a
}

// branch is the one that the act takes effect on, which a command may first switch to.
func (a Act) branch() string { return cmp.Or(a.command.SwitchesTo(), a.BranchIn(a.command.WorksIn())) }

func (a Act) text() string {
	if a.call.Added != nil {
		return a.call.Added()
	}
	return a.call.Command
}

func (a Act) output() string {
	if a.call.Output == nil {
		return ""
	}
	return a.call.Output()
}

// passed reports whether the command ran to its end without failing, even behind a pipe.
func (a Act) passed() bool {
	if a.call.Failed || a.call.HiddenFailure {
		return false
	}
	return !a.command.NeedsOutput() || !a.command.Judge(a.output(), false, false).Failure
}

// newCommit is what git prints of a commit that it has made.
var newCommit = text.Pattern(`(?m)^\[[^\]\n]+ [0-9a-f]{7,}\] `)

var gitCommit = patternOf("git commit")

// committed knows the commit of a line that failed later on, as at its push.
func (a Act) committed() bool {
	if !a.command.Commits() || a.runsOnlyElsewhere(gitCommit()) {
		return false
	}
	return !a.call.Failed || newCommit().MatchString(a.output())
}

// runsOnlyElsewhere reports whether the line runs a command only outside this checkout, as in a scratch repository.
// A folder that only the shell can work out, from "~" or a variable, is taken to be inside.
func (a Act) runsOnlyElsewhere(pattern shell.Pattern) bool {
	mayBeInside := func(dir string) bool {
		// The locator knows files, and follows no links.
		file := path.Join(dir, "any file")
		inside := a.locate([]string{file, project.Resolve(a.workingDir, file)})
		return strings.ContainsAny(dir, "~$") || len(inside) > 0
	}
	dirs := a.command.FoldersOf(pattern)
	return len(dirs) > 0 && !slices.ContainsFunc(dirs, mayBeInside)
}

// editsBetween returns the files that the line changes after one command and before another, which may be nil.
func (a Act) editsBetween(first, last shell.Pattern) []string {
	return a.locate(a.command.WritesBetween(first, last))
}

// surelyRan leaves out a command that the line may have skipped, or has not waited for.
func (a Act) surelyRan(pattern shell.Pattern) bool {
	return slices.ContainsFunc(a.invocations(), func(i *shell.Invocation) bool { return !i.Unsure && pattern.Matches(i) })
}

func (a Act) runs(pattern shell.Pattern) bool {
	return len(pattern) > 0 && a.call.Command != "" && slices.ContainsFunc(a.invocations(), pattern.Matches)
}
