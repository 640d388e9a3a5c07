// Package setup wires mull into its host, other agents and projects, checks that wiring, and takes it out again.
//
// Start at Machine. Its methods only work out a Plan, and nothing changes until that is applied.
// What goes into a host's own settings is for its host.Installer to say. This package does
// what is the same for every host: the plan, the backups, the lock and the record.
package setup

import (
	"os"
	"path/filepath"
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"mull/editor"
	"mull/internal/host"
	"mull/internal/host/hosts"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/system/clock"
	"mull/skill"
)

// Machine is what setup works on.
type Machine struct {
	Dirs  config.Dirs
	Clock clock.Clock
	// Program is the absolute path of mull.
	Program string
	// OnlyHost is set if the user has named the host in Dirs, so that other agents are left alone.
	OnlyHost bool
	// WithServer makes Install register the MCP server in the host too.
	WithServer bool
	// KeepSandbox makes it add no exception to the host's sandbox, and take out those that it has added.
	KeepSandbox bool
	// Project is where the user is, whose settings may turn that sandbox on.
	Project project.Project
}

// The parts that are not a host's to install.
const (
	ownEditorPart host.Part = "your editor"
	lessonsPart   host.Part = "lessons"
	agentsPart    host.Part = "other agents"
	serverPart    host.Part = "MCP"
)

func (m Machine) host() host.Host { return hosts.Default(m.Dirs) }

func (m Machine) site() host.Site { return m.host().Site(m.Dirs.Home) }

// BackupsDir holds a copy of each file from before mull changed it.
func (m Machine) BackupsDir() string { return m.Dirs.Paths().Backups() }

// installation describes this mull to the host.
func (m Machine) installation() host.Installation {
	command := shellWord(m.Program)
	inbox := project.RealPath(m.Dirs.Inbox())
	var skills []host.Skill
	for _, each := range skill.All(command, inbox, shellWord(inbox)) {
		skills = append(skills, host.Skill(each))
	}
	return host.Installation{
		Dirs:        m.Dirs,
		Project:     m.Project,
		Program:     m.Program,
		Command:     command,
		HookCommand: m.hookCommand(),
		Inbox:       inbox,
		Plans:       filepath.Join(project.RealPath(m.Dirs.Store), "results"),
		Skills:      skills,
		// Only a task's budget needs to count every call.
		EveryTool: config.Load(m.Dirs).Bool(config.BudgetAlerts),
		Server:    m.serverState(m.hostAgent()),
		IsMull:    editor.IsMull,
	}
}

func (m Machine) hookProgram() string { return filepath.Join(filepath.Dir(m.Program), "mull-hook") }

// hookCommand prefers mull-hook, which starts faster than mull.
func (m Machine) hookCommand() string {
	if _, err := os.Stat(m.hookProgram()); err != nil {
		return shellWord(m.Program) + " hook"
	}
	return shellWord(m.hookProgram())
}

// shellWord quotes only when it must, since permission rules match the text of a command.
func shellWord(s string) string {
	quoted, err := syntax.Quote(s, syntax.LangPOSIX)
	if err != nil {
		return strconv.Quote(s)
	}
	return quoted
}
