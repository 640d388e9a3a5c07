//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
	"mull/internal/files/jsondoc"
)

// codexStep is one reply of the model: words, a script that calls tools, or an HTTP error.
type codexStep struct {
	text, script string
	status       int
}

func codexShell(command string) codexStep {
	return codexStep{script: fmt.Sprintf("text(await tools.exec_command({cmd: %s}))", jsondoc.Marshal(command))}
}

func codexPatch(patch string) codexStep {
	patch = "*** Begin Patch\n" + patch + "\n*** End Patch"
	return codexStep{script: fmt.Sprintf("text(await tools.apply_patch(%s))", jsondoc.Marshal(patch))}
}

// responsesAPI plays a script, a step for each request, and then repeats the last step.
type responsesAPI struct {
	mu       sync.Mutex
	script   []codexStep
	requests []string
	count    int
}

func (a *responsesAPI) play(script ...codexStep) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.script, a.requests = script, nil
}

func (a *responsesAPI) seen() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.requests
}

func (a *responsesAPI) last() string { return a.seen()[len(a.seen())-1] }

func (a *responsesAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	if r.URL.Path != "/v1/responses" {
		http.NotFound(w, r)
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	step := a.script[min(len(a.requests), len(a.script)-1)]
	a.requests = append(a.requests, string(body))
	a.count++
	if step.status != 0 {
		http.Error(w, `{"error": {"message": "made-up failure"}}`, step.status)
		return
	}

	id := fmt.Sprint(a.count)
	words := jsondoc.Empty.Set("type", "output_text").Set("text", step.text)
	item := jsondoc.Empty.Set("type", "message").Set("id", "msg_"+id).Set("role", "assistant").Set("content", []jsondoc.Doc{words})
	if step.script != "" {
		item = jsondoc.Empty.Set("type", "custom_tool_call").Set("call_id", "call_"+id).Set("name", "exec").Set("input", step.script)
	}
	usage := map[string]int{"input_tokens": 1000, "output_tokens": 200, "total_tokens": 1200}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range []jsondoc.Doc{
		jsondoc.Empty.Set("type", "response.output_item.done").Set("item", item),
		jsondoc.Empty.Set("type", "response.completed").Set("response.id", "resp_"+id).Set("response.usage", usage),
	} {
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event.Get("type").Str, event)
	}
}

// codexSettings have the loosest sandbox, which the thought agent must not get.
const codexSettings = `model_provider = "mock"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel = { exporter = "none", metrics_exporter = "none" }

[tui]
show_tooltips = false

[features]
apps = false
plugins = false
remote_plugin = false
daemon_updates = false
in_app_updates = false

[model_providers.mock]
name = "Mock"
base_url = "%s/v1"
env_key = "MOCK_KEY"
request_max_retries = 0
stream_max_retries = 0

[projects.%q]
trust_level = "trusted"
`

// codexRig is a user who has Codex and no claude, and has run "mull setup codex".
type codexRig struct {
	*Home
	api *responsesAPI
}

func newCodexRig(t *testing.T, script ...codexStep) *codexRig {
	t.Helper()
	t.Parallel()
	r := addCodex(NewHome(t, binary), script...)
	commitProject(r.Home)
	return r
}

// addCodex installs Codex in a home, and sets mull up in it.
func addCodex(h *Home, script ...codexStep) *codexRig {
	t := h.T
	t.Helper()
	r := &codexRig{Home: h, api: &responsesAPI{script: script}}
	_, err := os.Stat(os.Getenv("CODEX_BIN"))
	r.Must(err)
	server := httptest.NewServer(r.api)
	t.Cleanup(server.Close)
	t.Cleanup(r.awaitQuiet)
	r.Must(os.Symlink(os.Getenv("CODEX_BIN"), r.Path("bin/codex")))
	r.Env = append(r.Env, "MOCK_KEY=made-up", "SHELL="+r.Path("bin/bash"))
	r.Write(".codex/config.toml", fmt.Sprintf(codexSettings, server.URL, r.Project))
	// Codex runs commands in a login shell, which may reset PATH.
	r.Write(".bash_profile", "PATH="+r.Path("bin")+":$PATH\n")
	r.Run("setup", "codex", "--yes")
	return r
}

// startApproved opens Codex, and approves mull's hooks as a user does.
func (r *codexRig) startApproved() *Terminal {
	r.T.Helper()
	term := OpenTerminal(r.T, r.Command("codex", "--no-daemon"), 120, 50)
	term.Wait("Trust all")
	// The dialog throws keys away until they pause, so the key is repeated slowly.
	repeat := time.Tick(300 * time.Millisecond)
	term.Until("the choice to trust them", func(screen string) bool {
		select {
		case <-repeat:
			term.Send("2")
		default:
		}
		return strings.Contains(screen, "› 2. Trust all")
	})
	term.Send(Enter)
	term.Until("the approval", func(string) bool { return strings.Contains(r.Read(".codex/config.toml"), "trusted_hash") })
	term.Wait("Ask Codex to do anything", "default · ~/shop")
	return term
}

// say submits a message.
func (r *codexRig) say(term *Terminal, message string) {
	r.T.Helper()
	term.Paste(message)
	term.Wait(message)
	term.Send(Enter)
}

// exec runs one session, with the hooks taken as approved.
func (r *codexRig) exec(prompt string, flags []string, script ...codexStep) {
	r.T.Helper()
	r.api.play(append(script, codexStep{text: "That is all."})...)
	succeed(r.Home, "codex", append([]string{"exec", "--dangerously-bypass-hook-trust", prompt}, flags...)...)
	r.awaitQuiet()
}

// awaitQuiet waits for what the hooks have started in the background.
func (r *codexRig) awaitQuiet() {
	r.T.Helper()
	running := func() []string { return processesWith("HOME=" + r.Dir + "\x00") }
	Eventually(r.T, func() string { return fmt.Sprint("still running: ", running()) }, func() bool { return len(running()) == 0 })
}
