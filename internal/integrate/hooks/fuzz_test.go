package hooks

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"mull/internal/app"
	"mull/internal/files/jsondoc"
	"mull/internal/project/config"
)

// failOnWarning is a listener for which any problem is a failure.
type failOnWarning struct {
	failureLog
	t *testing.T
}

func (f failOnWarning) Warn(problems ...error) {
	for _, err := range problems {
		if err != nil {
			f.t.Error(err)
		}
	}
}

func FuzzAnyPayloadOfATaskIsAnswered(f *testing.F) {
	f.Add(`{"prompt":"<ide_selection>a</ide_selection> fix 丸め in cart.ts"}`)
	f.Add(`{"tool_name":"Bash","tool_input":{"command":"go test | tail"},"tool_response":{"stdout":"FAIL","hiddenRunFailure":"tests"}}`)
	f.Add(`{"tool_name":"Bash","tool_input":{"command":"make '"},"error":"Exit code 2\na.go:1:2: undefined: b","duration_ms":-1e30}`)
	f.Add(`{"tool_name":"mcp__a__b","tool_input":[1],"tool_response":"text","error":{}}`)
	home := f.TempDir()
	a, err := app.Open(config.Dirs{Home: home, State: home, Config: home, Store: home}, f.TempDir(), nil)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		if !gjson.Valid(raw) || !gjson.Parse(raw).IsObject() {
			return
		}
		a.Listener = failOnWarning{t: t}
		for _, name := range []string{"UserPromptSubmit", "PostToolUse", "PostToolUseFailure", "Stop"} {
			payload := jsondoc.Doc(raw).Set("hook_event_name", name)
			event, err := a.Host.ReadHook(strings.NewReader(string(payload)))
			if err != nil {
				continue // A field has the wrong type, which the hook logs.
			}
			event.Session, event.Transcript = "s", ""
			duringTask(a, event)
		}
	})
}
