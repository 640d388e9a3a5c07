package hooks

import (
	"encoding/json"
	"testing"

	"github.com/tidwall/gjson"

	"mull/internal/host/claude"
	"mull/internal/project/config"
)

func FuzzAnyPayloadOfATaskIsAnswered(f *testing.F) {
	f.Add(`{"prompt":"<ide_selection>a</ide_selection> fix 丸め in cart.ts"}`)
	f.Add(`{"tool_name":"Bash","tool_input":{"command":"go test | tail"},"tool_response":{"stdout":"FAIL","hiddenRunFailure":"tests"}}`)
	f.Add(`{"tool_name":"Bash","tool_input":{"command":"make '"},"error":"Exit code 2\na.go:1:2: undefined: b","duration_ms":-1e30}`)
	f.Add(`{"tool_name":"mcp__a__b","tool_input":[1],"tool_response":"text","error":{}}`)
	home := f.TempDir()
	f.Setenv("CLAUDE_PROJECT_DIR", f.TempDir())
	dirs := config.Dirs{Home: home, State: home, Config: home, Store: home}
	f.Fuzz(func(t *testing.T, raw string) {
		var payload claude.HookPayload
		_ = json.Unmarshal([]byte(raw), &payload)
		payload.SessionID, payload.TranscriptPath = "s", ""
		for _, payload.Event = range []string{claude.UserPromptSubmit, claude.PostToolUse, claude.PostToolUseFailure, claude.Stop} {
			if _, err := duringTask(dirs, config.Load(dirs), payload, gjson.Parse(raw)); err != nil {
				t.Error(err)
			}
		}
	})
}
