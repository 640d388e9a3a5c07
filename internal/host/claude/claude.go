// Package claude is Claude Code as a host: its flags, payloads, settings and transcripts.
// Start at Host, whose methods are in a file for each part of host.Host.
package claude

// Host is Claude Code.
type Host struct {
	// Dir is its configuration folder.
	Dir string
	// managedDir holds the settings of the user's organisation.
	managedDir string
}

// New returns the Claude Code whose configuration is in dir.
func New(dir string) Host { return Host{Dir: dir, managedDir: systemManagedDir()} }

// RunsThisCommand goes by the variables of its shell.
func (Host) RunsThisCommand() bool { return CurrentSession() != "" || InAgentShell() }
