//go:build e2e

package e2e

import (
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "mull/internal/dev/testkit"
)

const piSettings = `{
	"defaultProvider": "mock",
	"defaultModel": "big",
	"enableInstallTelemetry": false
}
`

const piModels = `{"providers": {"mock": {"baseUrl": %q, "api": "anthropic-messages", "apiKey": "made-up-key",
	"models": [{"id": "small"}, {"id": "big", "cost": {"input": 3, "output": 15, "cacheRead": 0, "cacheWrite": 0}}]}}}`

// piFooter is on the last line that pi draws.
const piFooter = "/128k"

// newPiRig is a user who has pi and no claude, and has run mull's setup.
func newPiRig(t *testing.T, script ...step) *rig {
	t.Helper()
	t.Parallel()
	r := addPi(NewHome(t, binary), script...)
	commitProject(r.Home)
	return r
}

// addPi installs pi in a home, and sets mull up in it.
func addPi(h *Home, script ...step) *rig {
	t := h.T
	t.Helper()
	r := &rig{Home: h, api: &api{script: script}}
	server := httptest.NewServer(r.api)
	t.Cleanup(server.Close)
	t.Cleanup(r.awaitPiHooks)
	for _, name := range []string{"pi", "node"} {
		path := filepath.Join(os.Getenv("PI_BIN_DIR"), name)
		if _, err := os.Stat(path); err != nil {
			t.Fatal(`run these tests with "make e2e":`, err)
		}
		r.Must(os.Symlink(path, r.Path("bin/"+name)))
	}
	r.Env = append(r.Env, "PI_OFFLINE=1", "PI_TELEMETRY=0", "NODE_COMPILE_CACHE="+filepath.Join(filepath.Dir(binary), "node-cache"))
	r.Write(".pi/agent/settings.json", piSettings)
	r.Write(".pi/agent/models.json", fmt.Sprintf(piModels, server.URL))
	r.Run("setup", "pi", "--yes")
	return r
}

func (r *rig) plantSeed(mode string) {
	r.T.Helper()
	r.Run("config", "set", "mode", mode)
	r.seed = r.Seed("Money is rounded twice", "Totals drift by a cent.", "src/cart.ts", "export function total", "}")
}

func (r *rig) startPi() {
	r.T.Helper()
	r.Terminal = OpenTerminal(r.T, r.Command("pi"), 120, 50)
	r.Wait("mull.ts", "big")
}

func (r *rig) quitPi() {
	r.T.Helper()
	// Until pi has drawn itself afresh after its editor, the terminal is cooked and Ctrl+C would kill it.
	r.Until("pi to be back", func(screen string) bool {
		return strings.Contains(screen, piFooter) && !strings.Contains(screen, "Pi will resume")
	})
	r.Send(Ctrl('c'))
	r.Send(Ctrl('d'))
	r.Exit(0)
}

// awaitPiHooks waits for what the hooks have started in the background.
func (r *rig) awaitPiHooks() {
	r.T.Helper()
	running := func() []string { return processesWith("HOME="+r.Dir+"\x00", "MULL_PI_SESSION=") }
	Eventually(r.T, func() string { return fmt.Sprint("still running: ", running()) }, func() bool { return len(running()) == 0 })
}

func piWritesPlan(content string) step { return call("write_file", "path", "PLAN", "content", content) }

func piBash(command string) func(string) step {
	return func(string) step { return call("bash", "command", command) }
}
