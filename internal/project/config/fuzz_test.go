package config

import (
	"os"
	"path/filepath"
	"testing"
)

func FuzzConfig(f *testing.F) {
	f.Add("\ufeff{\r\n\"ttl_hours\": \"1e9\", \"nudge\": 3, \"keys\": {\"archive\": \"f2\"}, \"exclude\": [\"a\"]}")
	dir := f.TempDir()
	path, dirs := filepath.Join(dir, "config.json"), Dirs{Store: dir, Config: dir, State: dir}
	f.Fuzz(func(t *testing.T, file string) {
		_ = os.WriteFile(path, []byte(file), 0o600)
		err := Load(dirs).Save("nudge", "off")
		if after, _ := os.ReadFile(path); err != nil && string(after) != file || err == nil && Load(dirs).Get("nudge") != "off" {
			t.Fatalf("saving gave %v, and left:\n%s", err, after)
		}
	})
}
