package state

import (
	"path/filepath"
	"slices"

	"mull/internal/project"
)

// Backups holds a copy of each of the user's files from before mull changed or removed it.
func (f Folder) Backups() string { return f.path("kept", "backups") }

// SetupLock is held while setup changes any file.
func (f Folder) SetupLock() string { return f.path("setup", "lock") }

// SetupRecord says what setup changed in one configuration folder of a host. install.sh looks for these too.
func (f Folder) SetupRecord(hostDir string) string {
	return f.path("setup", project.Hash(project.RealPath(hostDir))+".json")
}

// SetupRecords returns every SetupRecord that exists.
func (f Folder) SetupRecords() []string {
	return slices.DeleteFunc(pathsInside(f.path("setup")), func(path string) bool {
		return filepath.Ext(path) != ".json" || path == f.ServersRecord()
	})
}

// ServersRecord says what setup had to create in order to register the MCP server.
func (f Folder) ServersRecord() string { return f.path("setup", "servers.json") }

// Wired has a file for each project whose instruction files hold mull's block.
func (f Folder) Wired() string { return f.path("setup", "wired") }

// WiredProject is that file for one project. It holds the project's root.
func (f Folder) WiredProject(root string) string { return filepath.Join(f.Wired(), project.Hash(root)) }

// WiredProjects returns every WiredProject that exists.
func (f Folder) WiredProjects() []string { return pathsInside(f.Wired()) }

// Installer holds what install.sh leaves for a later upgrade. install.sh names it and its files too.
func (f Folder) Installer() string { return f.path("setup", "install") }

// InstallScript is the copy of install.sh that came with the installed programs.
func (f Folder) InstallScript() string { return filepath.Join(f.Installer(), "install.sh") }

// InstallSource names the checkout, git URL or archive that they were installed from.
func (f Folder) InstallSource() string { return filepath.Join(f.Installer(), "source") }
