package codex

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"time"

	"github.com/tidwall/gjson"

	"mull/internal/files/safefile"
	"mull/internal/host/transcript/rawjson"
)

// isUnattended goes by a rollout's first record. Only "codex exec" can run with no rollout.
func isUnattended(rollout string) bool {
	file, err := os.Open(rollout)
	if err != nil {
		return rollout == ""
	}
	defer file.Close()
	first, _ := bufio.NewReader(io.LimitReader(file, safefile.MB)).ReadString('\n')
	return isScripted(rawjson.Parse(first).Get("payload").Object())
}

// commandFailed reads a command's exit code from the rollout, since a hook is told none.
// Codex writes that file beside the hook, so the record gets a moment to arrive.
func commandFailed(rollout, callID string) bool {
	const (
		tries = 10
		pause = 10 * time.Millisecond
	)
	for range tries {
		records, err := lastRecords(rollout)
		if err != nil {
			return false
		}
		for line := range bytes.Lines(records) {
			if !bytes.Contains(line, []byte(callID)) {
				continue
			}
			item := gjson.GetBytes(line, "payload.item")
			if code := item.Get("exit_code"); item.Get("id").Str == callID && code.Type == gjson.Number {
				return code.Int() != 0
			}
		}
		time.Sleep(pause)
	}
	return false
}

// lastRecords returns enough of a rollout's end to hold a command with the longest output that Codex keeps.
func lastRecords(rollout string) ([]byte, error) {
	file, err := os.Open(rollout)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// The seek fails in a shorter file, which is then read from its start.
	_, _ = file.Seek(-4*safefile.MB, io.SeekEnd)
	return io.ReadAll(file)
}
