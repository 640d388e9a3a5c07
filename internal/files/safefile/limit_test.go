package safefile

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"
)

func TestALimitWritesOnlyWhatItCanRead(t *testing.T) {
	const limit Limit = MB
	staged := func(path string, data []byte) error { return limit.WriteStaged(t.TempDir(), path, data) }
	for name, write := range map[string]func(string, []byte) error{"private": limit.Write, "shared": limit.WriteShared, "staged": staged} {
		path := filepath.Join(t.TempDir(), name)
		largest := bytes.Repeat([]byte("x"), MB)
		if err := write(path, largest); err != nil {
			t.Fatal(err)
		}
		err := write(path, append(largest, 'x'))
		if err == nil || !strings.Contains(err.Error(), "limit of 1 MB") {
			t.Errorf("%s: one byte more gave %v", name, err)
		}
		if saved, err := limit.Read(path); err != nil || !bytes.Equal(saved, largest) {
			t.Errorf("%s: read %d bytes, and %v", name, len(saved), err)
		}
	}
}
