package claude

import (
	"testing"

	"github.com/tidwall/gjson"
)

func FuzzStream(f *testing.F) {
	f.Add(`{"type":"assistant","message":{"content":[{"type":"text","text":"a"},{"type":"tool_use","name":"Read","input":{"file_path":"a"}}]}}`)
	f.Add(`{"type":"system","subtype":"api_retry","attempt":1,"error_status":529}`)
	f.Add(`{"type":"result","is_error":true,"errors":["no"],"total_cost_usd":0.1}`)
	f.Fuzz(func(t *testing.T, line string) {
		message := gjson.Parse(line)
		if events := parseMessage(message); message.Get("type").Str == "result" && (len(events) != 1 || (events[0].Err != nil) != message.Get("is_error").Bool()) {
			t.Fatalf("a result reads as %+v", events)
		}
	})
}
