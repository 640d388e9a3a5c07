package claude

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"mull/internal/host"
	"mull/internal/host/process"
	"mull/internal/text"
	"mull/internal/text/hint"
)

var errNotInstalled = errors.New("claude is not on PATH")

// Find returns the path of claude.
func (Host) Find() (string, error) {
	path, err := exec.LookPath("claude")
	if err != nil {
		return "", hint.Add(errNotInstalled, "install Claude Code, or add its folder to PATH")
	}
	return path, nil
}

// HasSafePane is true, because the run's hooks decide every call in a pane too.
func (Host) HasSafePane() bool { return true }

// Start writes the run's settings, and starts a claude that is already at work on the prompt.
func (h Host) Start(run host.Run) (host.Process, error) {
	prepared := h.prepare(run)
	p, err := h.newProcess(run.ID, run.Place.Project.Root, prepared.flags()...)
	if err != nil {
		return nil, err
	}
	if prepared.layers.hasGatewayElsewhere() {
		p.secrets = prepared.settingsFile()
	}
	if err := h.begin(prepared, p); err != nil {
		p.removeSecrets()
		return nil, err
	}
	return p, nil
}

func (h Host) begin(run launch, p agentProcess) error {
	if err := run.writeSettings(); err != nil {
		return err
	}
	if run.Terminal != nil {
		if err := p.StartInPane(*run.Terminal); err != nil {
			return err
		}
		go h.watchPane(run, p)
		return nil
	}
	input, output, err := p.startHeadless()
	if err != nil {
		return err
	}
	go converse(run.Run, input, output, p.events)
	return nil
}

// launch is a run, with all else that its flags and settings depend on.
type launch struct {
	host.Run
	layers  *layers
	session string
	// servers are the organisation's MCP servers, if serversManaged says that it has a list of them.
	servers        []string
	serversManaged bool
}

func (h Host) prepare(run host.Run) launch {
	prepared := launch{Run: run, layers: h.readLayers(run.Place), session: uuid.NewString()}
	prepared.servers, prepared.serversManaged = h.managedServers()
	return prepared
}

func (run launch) flags() []string {
	flags := []string{
		"--model", run.Model,
		"--append-system-prompt-file", run.InstructionsFile,
		"--settings", run.settingsFile(),
		"--tools", strings.Join(run.tools(), ","),
	}
	// Claude Code refuses this flag beside a managed list, whose servers the run's settings turn off.
	if !run.serversManaged {
		flags = append(flags, "--strict-mcp-config")
	}
	if run.Unguarded {
		flags = append(flags, "--dangerously-skip-permissions")
	} else {
		// Newer versions call this mode manual, and take both names.
		flags = append(flags, "--permission-mode", "default")
	}
	if run.Terminal != nil {
		return append(flags, "--session-id", run.session, "--", run.Prompt)
	}

	flags = append(flags, "-p", "--input-format", "stream-json", "--output-format", "stream-json")
	flags = append(flags, "--verbose", "--no-session-persistence")
	if !run.Unguarded {
		flags = append(flags, "--permission-prompt-tool", "stdio")
	}
	// In a pane, Claude Code asks about trust itself.
	if !run.layers.rootTrusted {
		flags = append(flags, "--setting-sources", "user")
	}
	if run.BudgetUSD > 0 {
		flags = append(flags, "--max-budget-usd", dollarFlag(run.BudgetUSD))
	}
	return flags
}

func dollarFlag(usd float64) string { return strconv.FormatFloat(usd, 'f', 4, 64) }

// agentProcess is a claude that mull starts.
type agentProcess struct {
	*process.Process
	events chan host.AgentEvent
	// secrets is a file that must not outlast the process, or "".
	secrets string
}

func (h Host) newProcess(runID, dir string, flags ...string) (agentProcess, error) {
	path, err := h.Find()
	if err != nil {
		return agentProcess{}, err
	}
	p := process.New(runID, dir, path, flags...)
	// These would tie it to the claude that started mull.
	p.DropVariables("CLAUDECODE=", "CLAUDE_CODE_MESSAGING_", "CLAUDE_CODE_SESSION_", "CLAUDE_PID=", "CLAUDE_ENV_FILE=")
	p.SetVariables(
		"CLAUDE_CODE_SKIP_PROMPT_HISTORY=1",
		"CLAUDE_CODE_DISABLE_AGENT_VIEW=1",
		"CLAUDE_CODE_DISABLE_AUTO_MEMORY=1",
	)
	return agentProcess{Process: p, events: make(chan host.AgentEvent, eventSlots)}, nil
}

func (p agentProcess) startHeadless() (io.WriteCloser, io.ReadCloser, error) {
	p.SetVariables("CLAUDE_CODE_DISABLE_ATTACHMENTS=1")
	return p.StartPiped()
}

func (p agentProcess) Events() <-chan host.AgentEvent { return p.events }

func (p agentProcess) Stop() {
	p.Process.Stop()
	p.removeSecrets()
}

func (p agentProcess) removeSecrets() {
	if p.secrets != "" {
		_ = os.Remove(p.secrets)
	}
}

func (p agentProcess) Crash() error {
	err := p.Process.Crash()
	if err != nil && strings.Contains(text.Line(p.LastWords()), "isn't trusted") {
		refusal := errors.New("claude did not start, because you did not trust this folder")
		return hint.Add(refusal, "try again and choose Yes in its dialog")
	}
	if err != nil && strings.Contains(p.LastWords(), "error: unknown option") {
		return hint.Add(err, "mull needs Claude Code %s or newer; run: claude update", oldestVersion)
	}
	return err
}

// ExplainFailure adds a next step to a report that is about the login.
func (Host) ExplainFailure(report string) error { return requestFailure(report) }

// loginError keeps the report's own words.
type loginError struct{ error }

func (loginError) Is(target error) bool { return target == host.ErrNoLogin }

func requestFailure(report string) error {
	const longestReport = 400
	err := errors.New(text.Clip(text.Line(report), longestReport))
	for _, sign := range []string{"/login", "authenticate", "API key"} {
		if strings.Contains(report, sign) {
			return hint.Add(loginError{err}, "log in with /login in Claude Code, or check your API key")
		}
	}
	return err
}
