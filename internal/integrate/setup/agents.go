package setup

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"mull/internal/files/userfile"
	"mull/internal/host"
	"mull/internal/host/hosts"
)

// Agent is a program that mull's MCP server can be registered in.
type Agent struct {
	Name string
	// path is its list of servers, and setupCommand adds mull to that list.
	path         string
	setupCommand string
}

// hostAgent is the machine's host.
func (m Machine) hostAgent() Agent {
	site := m.site()
	return Agent{Name: site.Name, path: site.ServerFile, setupCommand: "mull setup " + string(m.host().Name()) + " --mcp"}
}

// Codex is the Codex CLI.
func (m Machine) Codex() Agent {
	dir := cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(m.Dirs.Home, ".codex"))
	return Agent{Name: "Codex", path: filepath.Join(dir, "config.toml"), setupCommand: "mull setup codex"}
}

// Cursor is the editor, and its command-line agent.
func (m Machine) Cursor() Agent {
	path := filepath.Join(m.Dirs.Home, ".cursor", "mcp.json")
	return Agent{Name: "Cursor", path: path, setupCommand: "mull setup cursor"}
}

// agents are all that the server can be registered in.
func (m Machine) agents() []Agent {
	return []Agent{m.In(hosts.Names()[0]).hostAgent(), m.Codex(), m.In("pi").hostAgent(), m.Cursor()}
}

func (m Machine) otherAgents() []Agent {
	return slices.DeleteFunc(m.agents(), func(a Agent) bool { return a.path == m.site().ServerFile })
}

// serverList is the text of an agent's file of MCP servers. Its edits keep every other byte.
type serverList interface {
	// entry returns the server named mull, or nil.
	entry() *serverEntry
	// hasSection reports whether the file has a place for servers, even an empty one.
	hasSection() bool
	// with adds the entry, or changes only its command.
	with(program string) (string, error)
	// without removes the entry and, if asked, the section that this empties.
	without(dropSection bool) (string, error)
}

type serverEntry struct {
	command string
	args    []string
}

func parseServers(file userfile.File) (serverList, error) {
	if filepath.Ext(file.Path) == ".toml" {
		return parseTOMLServers(file)
	}
	return parseJSONServers(file)
}

// readServers returns an empty list if there is no file.
func (a Agent) readServers() (userfile.File, serverList, error) {
	file, err := userfile.Read(a.path)
	if err != nil {
		return file, nil, err
	}
	list, err := parseServers(file)
	if err != nil {
		return file, nil, a.cannotEdit(err)
	}
	return file, list, nil
}

func (a Agent) cannotEdit(cause error) error { return fmt.Errorf("cannot edit %s: %w", a.path, cause) }

// isOurs recognises mull's entry, whatever path it was installed at.
func (m Machine) isOurs(entry *serverEntry) bool {
	if entry == nil {
		return false
	}
	startsMull := filepath.Base(entry.command) == "mull" || entry.command == m.Program
	return startsMull && slices.Contains(entry.args, "mcp")
}

// registeredProgram returns the program that the agent starts as mull's server, or "".
func (m Machine) registeredProgram(agent Agent) (string, error) {
	_, list, err := agent.readServers()
	if err != nil || !m.isOurs(list.entry()) {
		return "", err
	}
	return list.entry().command, nil
}

func (m Machine) serverState(agent Agent) host.ServerState {
	program, err := m.registeredProgram(agent)
	switch {
	case err != nil:
		return host.ServerUnknown
	case program == "":
		return host.ServerAbsent
	default:
		return host.ServerRegistered
	}
}

// HasServers reports whether the server is registered in any agent.
func (m Machine) HasServers() bool {
	hasServer := func(agent Agent) bool { return m.serverState(agent) == host.ServerRegistered }
	return slices.ContainsFunc(m.agents(), hasServer)
}
