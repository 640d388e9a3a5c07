package setup

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/text/hint"
)

const (
	serverName = "mull"
	// serverRule allows all of the server's tools in Claude Code.
	serverRule = "mcp__" + serverName
)

// Host is an agent that mull's MCP server can be registered in.
type Host struct {
	Name string
	// setup is the command that registers it, and path the file that this edits.
	setup, path string
	parse       func(raw string) (serverList, error)
}

// serverList is a host's file of MCP servers. Its edits keep every other byte.
type serverList interface {
	// entry is the server named mull, or nil.
	entry() *serverEntry
	// hasSection reports whether the file has a place for servers, even an empty one.
	hasSection() bool
	// with adds the entry, or changes only its command.
	with(program string) (string, error)
	// without removes the entry, and if asked the section that this empties.
	without(section bool) (string, error)
}

type serverEntry struct {
	command string
	args    []string
}

// ClaudeCode is the host whose tools also need a permission rule.
func (m Machine) ClaudeCode() Host {
	dir := m.Dirs.Home
	if os.Getenv("CLAUDE_CONFIG_DIR") != "" {
		dir = m.Dirs.Claude
	}
	return Host{"Claude Code", "mull setup --mcp", filepath.Join(dir, ".claude.json"), parseJSONServers}
}

// Codex is the Codex CLI.
func (m Machine) Codex() Host {
	dir := cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(m.Dirs.Home, ".codex"))
	return Host{"Codex", "mull setup codex", filepath.Join(dir, "config.toml"), parseTOMLServers}
}

// Cursor is the editor, and its command-line agent.
func (m Machine) Cursor() Host {
	return Host{"Cursor", "mull setup cursor", filepath.Join(m.Dirs.Home, ".cursor", "mcp.json"), parseJSONServers}
}

func (m Machine) hosts() []Host { return []Host{m.ClaudeCode(), m.Codex(), m.Cursor()} }

// read returns the file's bytes, nil if there is none, and the same ready to edit.
func (h Host) read() (raw *string, list serverList, err error) {
	if raw, err = readOptional(h.path); err != nil {
		return nil, nil, err
	}
	if list, err = h.parse(*cmp.Or(raw, new(""))); err != nil {
		return raw, nil, h.refusal(err)
	}
	return raw, list, nil
}

func (h Host) refusal(err error) error { return fmt.Errorf("cannot edit %s: %w", h.path, err) }

// isOurs knows mull's entry whatever path it was installed at.
func (m Machine) isOurs(e *serverEntry) bool {
	return e != nil && (filepath.Base(e.command) == "mull" || e.command == m.Program) && slices.Contains(e.args, "mcp")
}

// registered returns the program that the host starts as mull's server, or "".
func (m Machine) registered(h Host) (string, error) {
	_, list, err := h.read()
	if err != nil || !m.isOurs(list.entry()) {
		return "", err
	}
	return list.entry().command, nil
}

// HasServers reports whether the server is registered in any agent.
func (m Machine) HasServers() bool {
	return slices.ContainsFunc(m.hosts(), func(h Host) bool { program, _ := m.registered(h); return program != "" })
}

// Register plans to add the server to one agent, and nothing else.
func (m Machine) Register(h Host) (*Plan, error) {
	p := m.emptyPlan()
	return p, p.register(h)
}

// RefreshServers plans only to keep the registrations current.
func (m Machine) RefreshServers() *Plan {
	p := m.emptyPlan()
	p.refreshServers(m.hosts()...)
	return p
}

// refreshServers leaves a bare "mull", which the user wrote and PATH keeps current.
func (p *Plan) refreshServers(hosts ...Host) {
	for _, h := range hosts {
		if program, _ := p.machine.registered(h); !filepath.IsAbs(program) {
			continue
		}
		if err := p.register(h); err != nil {
			p.note("mull's MCP server was not brought up to date: %v.", err)
		}
	}
}

func (p *Plan) register(h Host) error {
	m := p.machine
	err := p.editServers(h, fmt.Sprintf("run %s mcp as the MCP server %q", shellWord(m.Program), serverName), func(raw *string, list serverList) (*string, error) {
		switch entry := list.entry(); {
		case entry != nil && !m.isOurs(entry):
			return nil, errors.New(`another server there is named "mull"`)
		case entry != nil && entry.command == m.Program:
			return raw, nil
		}
		edited, err := list.with(m.Program)
		return &edited, err
	})
	if err != nil {
		return hint.Add(err, "nothing was changed; fix that and try again, or add a server by hand that runs: %s mcp", shellWord(m.Program))
	}
	return nil
}

func (p *Plan) unregister() {
	m := p.machine
	made := m.readMade()
	for _, h := range m.hosts() {
		if program, err := m.registered(h); err == nil && program == "" {
			continue
		}
		err := p.editServers(h, fmt.Sprintf("remove the MCP server %q", serverName), func(raw *string, list serverList) (*string, error) {
			if !m.isOurs(list.entry()) {
				return raw, nil
			}
			edited, err := list.without(made[h.path].Section)
			if made[h.path].File && (edited == "" || edited == "{}\n") {
				return nil, err
			}
			return &edited, err
		})
		if raw, readErr := readOptional(h.path); err != nil && (readErr != nil || raw != nil && strings.Contains(*raw, serverName)) {
			p.note("If %s has mull's MCP server, remove it yourself: %v.", h.Name, err)
		}
	}
}

// editServers plans an edit, and works it out again when it is applied, since a running agent keeps rewriting its file.
func (p *Plan) editServers(h Host, what string, edit func(raw *string, list serverList) (*string, error)) error {
	work := func() (before, after *string, list serverList, err error) {
		if before, list, err = h.read(); err != nil {
			return nil, nil, nil, err
		}
		if after, err = edit(before, list); err != nil {
			err = h.refusal(err)
		}
		return before, after, list, err
	}
	if before, after, _, err := work(); err != nil || before == after {
		return err
	}
	p.describe(linkServer, h.path, "%s", what)
	p.then(func() error {
		before, after, list, err := work()
		if err == nil && before != after && list.entry() == nil {
			err = p.machine.noteMade(h.path, made{File: before == nil, Section: !list.hasSection()})
		}
		if err != nil || before == after {
			return err
		}
		return p.replace(h.path, before, after)
	})
	return nil
}

// made is what registering had to create around the entry, and so what uninstall may take away with it.
type made struct {
	File    bool `json:"file"`
	Section bool `json:"section"`
}

func (m Machine) madePath() string { return m.Dirs.Paths().ServersRecord() }

func (m Machine) readMade() map[string]made {
	byPath := map[string]made{}
	if jsondoc.ReadFile(m.madePath(), &byPath) != nil || byPath == nil {
		return map[string]made{} // an empty section stays behind, which does no harm
	}
	return byPath
}

func (m Machine) noteMade(path string, what made) error {
	byPath := m.readMade()
	byPath[path] = what
	return safefile.Write(m.madePath(), jsondoc.Indent(byPath))
}

// allowsServer reports whether the server's rule is still wanted: never for another server that has taken the name.
func (p *Plan) allowsServer() bool {
	program, err := p.machine.registered(p.machine.ClaudeCode())
	return slices.Contains(p.record.Rules, serverRule) && (program != "" || err != nil)
}

func (m Machine) checkServers() (checks []Check) {
	for _, h := range m.hosts() {
		program, _ := m.registered(h)
		if _, err := exec.LookPath(program); program != "" && err != nil {
			checks = append(checks, Check{linkServer, Broken, fmt.Sprintf("%s starts %s, which is gone", h.path, program), "run: " + h.setup})
		} else if program != "" {
			checks = append(checks, Check{Name: linkServer, State: OK, Detail: h.Name + " starts " + program})
		}
	}
	return checks
}
