package state

import "mull/internal/project"

// Backups holds a copy of each of the user's files from before mull changed or removed it.
func (f Folder) Backups() string { return f.path("kept", "backups") }

// SetupLock is held while setup changes any file.
func (f Folder) SetupLock() string { return f.path("setup", "lock") }

// SetupRecord says what setup changed in one configuration folder of a host.
func (f Folder) SetupRecord(hostDir string) string {
	return f.path("setup", project.Hash(project.RealPath(hostDir))+".json")
}

// ServersRecord says what setup had to create in order to register the MCP server.
func (f Folder) ServersRecord() string { return f.path("setup", "servers.json") }

// Wired has a file for each project whose instruction files hold mull's block.
func (f Folder) Wired() string { return f.path("setup", "wired") }

// Installer holds install.sh and the source that it last installed from. install.sh names it too.
func (f Folder) Installer() string { return f.path("setup", "install") }
