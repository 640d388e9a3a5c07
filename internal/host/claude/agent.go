package claude

import (
	"errors"
	"io"
	"os/exec"
	"strconv"
	"strings"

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
	if err := writeRunSettings(run); err != nil {
		return nil, err
	}
	p, err := h.newProcess(run.ID, run.Dir, runFlags(run)...)
	if err != nil {
		return nil, err
	}
	if run.Terminal != nil {
		if err := p.StartInPane(*run.Terminal); err != nil {
			return nil, err
		}
		close(p.events)
		return p, nil
	}
	input, output, err := p.startHeadless()
	if err != nil {
		return nil, err
	}
	go converse(run.Prompt, input, output, p.events)
	return p, nil
}

func runFlags(run host.Run) []string {
	flags := []string{
		"--model", run.Model,
		"--append-system-prompt-file", run.InstructionsFile,
		"--settings", runSettingsFile(run),
		"--tools", strings.Join(offeredTools(run), ","),
		"--strict-mcp-config",
	}
	if run.Unguarded {
		flags = append(flags, "--dangerously-skip-permissions")
	} else {
		flags = append(flags, "--permission-mode", "manual")
	}
	if run.Terminal != nil {
		return append(flags, "--", run.Prompt)
	}

	flags = append(flags, "-p", "--input-format", "stream-json", "--output-format", "stream-json")
	flags = append(flags, "--verbose", "--no-session-persistence")
	if !run.DirTrusted {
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

func (p agentProcess) Crash() error {
	err := p.Process.Crash()
	if err != nil && strings.Contains(text.Line(p.LastWords()), "isn't trusted") {
		refusal := errors.New("claude did not start, because you did not trust this folder")
		return hint.Add(refusal, "try again and choose Yes in its dialog")
	}
	return err
}

// ExplainFailure adds a next step to a report that is about the login.
func (Host) ExplainFailure(report string) error { return requestFailure(report) }

func requestFailure(report string) error {
	const longestReport = 400
	err := errors.New(text.Clip(text.Line(report), longestReport))
	for _, sign := range []string{"/login", "authenticate", "API key"} {
		if strings.Contains(report, sign) {
			return hint.Add(err, "log in with /login in Claude Code, or check your API key")
		}
	}
	return err
}
