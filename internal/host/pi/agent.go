package pi

import (
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/host/process"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// guardFailed starts the error of a call that was refused because the guard could not be asked.
const guardFailed = "mull's guard did not run"

// Find returns the path of pi.
func (Host) Find() (string, error) {
	path, err := exec.LookPath("pi")
	if err != nil {
		return "", hint.Add(errors.New("pi is not on PATH"), "install pi, or add its folder to PATH")
	}
	return path, nil
}

// HasSafePane is true, because the run's tools ask the guard in a pane too.
func (Host) HasSafePane() bool { return true }

// Start writes the run's extension, and starts a pi that is already at work on the prompt.
func (h Host) Start(run host.Run) (host.Process, error) {
	settings := jsondoc.Empty.Set("hook", run.HookCommand).Set("guarded", !run.Unguarded).Set("guardFailed", guardFailed)
	extensionFile := filepath.Join(run.Folder, "mull-run.ts")
	if err := safefile.Write(extensionFile, []byte(extension(runSource, settings))); err != nil {
		return nil, err
	}
	flags := h.flags(run.Model, extensionFile, slices.Sorted(maps.Keys(runTools)))
	flags = append(flags, "--append-system-prompt", run.InstructionsFile)
	if run.Terminal == nil {
		flags = append(flags, "--mode", "json")
	}
	started, err := h.newProcess(run.ID, run.Place.Project.Root, append(flags, "--", run.Prompt))
	if err != nil {
		return nil, err
	}
	p := agentProcess{Process: started, events: make(chan host.AgentEvent, eventSlots)}
	if run.Terminal != nil {
		close(p.events)
		return p, p.StartInPane(*run.Terminal)
	}
	input, output, err := p.StartPiped()
	if err != nil {
		return nil, err
	}
	// pi waits for the end of its input before it starts.
	_ = input.Close()
	go relay(output, run.BudgetUSD, p.events)
	return p, nil
}

// flags are those of every pi that mull starts. The user's extensions stay, since one may provide the model.
// Their tools are not listed, and so do not exist. The project's extensions are code, and are left out.
func (h Host) flags(model, extensionFile string, tools []string) []string {
	flags := []string{
		"--no-session", "--no-approve", "--no-mcp", "--no-skills", "--no-prompt-templates",
		"--extension", extensionFile,
		"--tools", strings.Join(tools, ","),
	}
	if h.isChoice(model) {
		flags = append(flags, "--model", model)
	}
	return flags
}

func (h Host) newProcess(runID, dir string, flags []string) (*process.Process, error) {
	path, err := h.Find()
	if err != nil {
		return nil, err
	}
	p := process.New(runID, dir, path, flags...)
	// These would tie it to the pi that started mull.
	p.DropVariables("PI_SESSION_", "MULL_PI_")
	p.SetVariables("PI_SKIP_VERSION_CHECK=1")
	return p, nil
}

// agentProcess is a pi that runs as the thought agent.
type agentProcess struct {
	*process.Process
	events chan host.AgentEvent
}

func (p agentProcess) Events() <-chan host.AgentEvent { return p.events }

func (p agentProcess) Crash() error { return crashOf(p.Process) }

// crashOf adds a next step to the exits whose cause is known.
func crashOf(p *process.Process) error {
	err := p.Crash()
	switch words := p.LastWords(); {
	case err == nil:
		return nil
	case strings.Contains(words, "Unknown option"):
		return hint.Add(err, "mull needs pi %s or newer; %s", oldestVersion, howToUpdate)
	case strings.Contains(words, `Model "`):
		return hint.Add(err, "name one that pi --list-models shows, as provider/id, in --model or the setting %s", config.PiModel)
	case strings.Contains(words, "No API key found") || strings.Contains(words, "No models available"):
		return hint.Add(fmt.Errorf("pi is %w", host.ErrNoLogin), howToLogIn)
	case isAboutLogin(words):
		return hint.Add(loginError{err}, howToLogIn)
	}
	return err
}

const howToLogIn = "log in with /login in pi, or check your API key"

// loginError keeps the report's own words.
type loginError struct{ error }

func (loginError) Is(target error) bool { return target == host.ErrNoLogin }

func isAboutLogin(report string) bool {
	signs := []string{"/login", "authenticat", "API key", "api-key", "(401)"}
	hasSign := func(sign string) bool { return strings.Contains(report, sign) }
	return strings.HasPrefix(report, "401") || slices.ContainsFunc(signs, hasSign)
}

// ExplainFailure adds a next step to a report that is about the login.
func (Host) ExplainFailure(report string) error { return requestFailure(report) }

func requestFailure(report string) error {
	const longestReport = 400
	err := errors.New(text.Clip(text.Line(report), longestReport))
	if isAboutLogin(report) {
		return hint.Add(loginError{err}, howToLogIn)
	}
	return err
}
