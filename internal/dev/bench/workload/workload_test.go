package workload

import (
	"bytes"
	"os"
	"testing"

	"mull/internal/files/safefile"
)

func TestSizeAndLineLength(t *testing.T) {
	const size = 8 * safefile.MB
	written, err := Write(t.TempDir(), "/home/dev/shop", size)
	if err != nil {
		t.Fatal(err)
	}
	total, lines := 0, 0
	for _, path := range written.Paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		total, lines = total+len(data), lines+bytes.Count(data, []byte("\n"))
	}
	if int64(total) != written.Bytes || total < size || total/lines < 3500 || total/lines > 4500 {
		t.Errorf("%d bytes, reported as %d, in lines of %d", total, written.Bytes, total/lines)
	}
}
