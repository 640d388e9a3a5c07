package setup

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"mull/internal/files/jsondoc"
	"mull/internal/files/userfile"
	"mull/internal/host"
	"mull/internal/text/hint"
)

// Register plans to add the MCP server to one agent, and nothing else.
func (m Machine) Register(agent Agent) (*Plan, error) {
	p := m.emptyPlan()
	return p, p.register(agent)
}

// RefreshServers plans only to keep the registrations current.
func (m Machine) RefreshServers() *Plan {
	p := m.emptyPlan()
	p.refreshServers(m.agents())
	return p
}

func (p *Plan) refreshServers(agents []Agent) {
	for _, agent := range agents {
		// A bare "mull" was written by the user, and PATH keeps it current.
		program, _ := p.machine.registeredProgram(agent)
		if !filepath.IsAbs(program) {
			continue
		}
		if err := p.register(agent); err != nil {
			p.Note("mull's MCP server was not brought up to date: %v.", err)
		}
	}
}

func (p *Plan) register(agent Agent) error {
	command := shellWord(p.machine.Program)
	what := fmt.Sprintf("run %s mcp as the MCP server %q", command, host.ServerName)
	if err := p.editServers(agent, what, p.machine.addServer); err != nil {
		return hint.Add(err, "nothing was changed; fix that and try again, or add a server by hand that runs: %s mcp", command)
	}
	return nil
}

func (p *Plan) unregister() {
	what := fmt.Sprintf("remove the MCP server %q", host.ServerName)
	for _, agent := range p.machine.agents() {
		if p.machine.leavesAlone(agent) {
			continue
		}
		err := p.editServers(agent, what, p.machine.removeServer)
		if err == nil {
			continue
		}
		// A damaged file is worth a note only if mull may be in it.
		file, readErr := userfile.Read(agent.path)
		if readErr != nil || strings.Contains(file.Bytes, host.ServerName) {
			p.Note("If %s has mull's MCP server, remove it yourself: %v.", agent.Name, err)
		}
	}
}

// serverEdit returns what an agent's file should become, which may be the file as it is.
type serverEdit func(file userfile.File, list serverList) (userfile.File, error)

func (m Machine) addServer(file userfile.File, list serverList) (userfile.File, error) {
	entry := list.entry()
	if entry != nil && !m.isOurs(entry) {
		return file, errors.New(`another server there is named "mull"`)
	}
	if entry != nil && entry.command == m.Program {
		return file, nil
	}
	edited, err := list.with(m.Program)
	return file.WithText(edited), err
}

func (m Machine) removeServer(file userfile.File, list serverList) (userfile.File, error) {
	if !m.isOurs(list.entry()) {
		return file, nil
	}
	created := m.readCreated()[file.Path]
	edited, err := list.without(created.Section)
	if created.File && (edited == "" || edited == string(jsondoc.EmptySource)) {
		return file.Removed(), err
	}
	return file.WithText(edited), err
}

// serverChange is the outcome of a serverEdit, with the list that it started from.
type serverChange struct {
	before, after userfile.File
	list          serverList
}

func (a Agent) tryEdit(edit serverEdit) (serverChange, error) {
	before, list, err := a.readServers()
	if err != nil {
		return serverChange{}, err
	}
	after, err := edit(before, list)
	if err != nil {
		return serverChange{}, a.cannotEdit(err)
	}
	return serverChange{before: before, after: after, list: list}, after.CheckSize()
}

// editServers works the edit out again when the plan is applied, since a running agent keeps rewriting its file.
func (p *Plan) editServers(agent Agent, what string, edit serverEdit) error {
	change, err := agent.tryEdit(edit)
	if err != nil || change.before == change.after {
		return err
	}
	p.Describe(serverPart, agent.path, "%s", what)
	p.then(func() error { return p.applyServerEdit(agent, edit) })
	return nil
}

func (p *Plan) applyServerEdit(agent Agent, edit serverEdit) error {
	change, err := agent.tryEdit(edit)
	if err != nil || change.before == change.after {
		return err
	}
	if change.list.entry() == nil {
		around := created{File: !change.before.Exists, Section: !change.list.hasSection()}
		if err := p.machine.recordCreated(agent.path, around); err != nil {
			return err
		}
	}
	return p.replace(change.before, change.after)
}

// created is what registering had to make around the entry, and so what uninstall may take away with it.
type created struct {
	File    bool `json:"file"`
	Section bool `json:"section"`
}

// readCreated returns that for each agent's file, by its path.
func (m Machine) readCreated() map[string]created {
	var byPath map[string]created
	if jsondoc.ReadFile(m.Dirs.Paths().ServersRecord(), &byPath) != nil || byPath == nil {
		return map[string]created{} // At worst an empty section stays behind, which does no harm.
	}
	return byPath
}

func (m Machine) recordCreated(path string, around created) error {
	byPath := m.readCreated()
	byPath[path] = around
	return jsondoc.MaxFileSize.Write(m.Dirs.Paths().ServersRecord(), jsondoc.Indent(byPath))
}
