package claude

import (
	"testing"

	"github.com/tidwall/gjson"

	"mull/internal/host"
)

func TestALineOfTheStreamBecomesAnEvent(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]host.AgentEvent{
		`{"type":"assistant","message":{"content":[{"type":"text","text":" Looking. "}]}}`: {
			Said: "Looking.",
		},
		`{"type":"assistant","message":{"content":[{"type":"tool_use","name":"Bash","input":{"command":"ls"}}]}}`: {
			Tool: "Bash", Target: "ls",
		},
		`{"type":"user","message":{"content":[{"type":"tool_result","is_error":true,"content":[{"text":"No."}]}]}}`: {
			Trouble: "No.",
		},
		`{"type":"system","subtype":"api_retry","attempt":1,"max_retries":9,"error_status":529,"error":"busy"}`: {
			Trouble: "API error 529 (busy); retry 1 of 9",
		},
		`{"type":"control_response","response":{"response":{"text":"Total cost: $0.25"}}}`: {
			Usage: host.Usage{Started: true, CostUSD: 0.25},
		},
		`{"type":"result","total_cost_usd":0.5,"usage":{"input_tokens":1,"output_tokens":2,"cache_read_input_tokens":4}}`: {
			Usage: host.Usage{Started: true, CostUSD: 0.5, Tokens: 7},
		},
	} {
		if got := parseMessage(gjson.Parse(line)); len(got) != 1 || got[0] != want {
			t.Errorf("%s\n got %+v\nwant %+v", line, got, want)
		}
	}
}

func FuzzStream(f *testing.F) {
	f.Add(`{"type":"assistant","message":{"content":[{"type":"text","text":"a"},{"type":"tool_use","name":"Read","input":{"file_path":"a"}}]}}`)
	f.Add(`{"type":"system","subtype":"api_retry","attempt":1,"error_status":529}`)
	f.Add(`{"type":"result","is_error":true,"errors":["no"],"total_cost_usd":0.1}`)
	f.Fuzz(func(t *testing.T, line string) {
		message := gjson.Parse(line)
		events := parseMessage(message)
		if message.Get("type").Str != "result" {
			return
		}
		if len(events) != 1 || (events[0].Err != nil) != message.Get("is_error").Bool() {
			t.Fatalf("a result reads as %+v", events)
		}
	})
}
