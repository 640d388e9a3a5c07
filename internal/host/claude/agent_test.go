package claude

import (
	"os/exec"
	"testing"

	"mull/internal/host"
)

func TestAGuardThatCannotRunRefuses(t *testing.T) {
	t.Parallel()
	settings, err := Host{Dir: t.TempDir()}.prepare(host.Run{HookCommand: []string{"/absent/mull", "run-hook", t.TempDir()}}).settings()
	if err != nil {
		t.Fatal(err)
	}
	guard := settings.Get("hooks.PreToolUse.0.hooks.0.command").Str
	shell := exec.CommandContext(t.Context(), "sh", "-c", guard)
	_ = shell.Run()
	if code := shell.ProcessState.ExitCode(); code != 2 {
		t.Errorf("%s exited with %d, which does not refuse the call", guard, code)
	}
}
