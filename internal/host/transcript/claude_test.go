package transcript

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func FuzzClaude(f *testing.F) {
	paths, _ := filepath.Glob("../../../testdata/claude-code/transcripts/*.jsonl")
	if len(paths) == 0 {
		f.Fatal("the samples are missing")
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(data))
		for line := range strings.Lines(string(data)) {
			if len(line) < 1500 {
				f.Add(line)
			}
		}
	}
	f.Add(`{"type":"queue-operation","operation":"enqueue","content":"stop"}` + "\n" + `{"type":"queue-operation","operation":"remove"}`)
	f.Add(`{"type":"user","message":{"content":[7,null,{"type":"tool_result","is_error":true,"content":{}}]},"toolUseResult":{"task":[]}}`)
	f.Add(`{"type":"ai-title","aiTitle":"Rounding"}`)
	f.Fuzz(func(t *testing.T, session string) { tellBothWays(t, Claude, session) })
}
