package transcript

import (
	"bytes"
	"io"
	"iter"
)

// linesBackward yields the whole lines among the last limit bytes of a file, last first.
func linesBackward(file io.ReaderAt, size, limit int64) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		const firstBlock = 256 << 10
		floor := max(0, size-limit)
		var partial []byte // the end of a line whose start has not been read yet
		for end := size; end > floor; {
			// Blocks grow with the line, so a huge line costs linear time.
			start := max(floor, end-max(firstBlock, int64(len(partial))))
			block := make([]byte, end-start, end-start+int64(len(partial)))
			if _, err := file.ReadAt(block, start); err != nil {
				return
			}
			block = append(block, partial...)
			for cut := bytes.LastIndexByte(block, '\n'); cut >= 0; cut = bytes.LastIndexByte(block, '\n') {
				if !yield(block[cut+1:]) {
					return
				}
				block = block[:cut]
			}
			partial = block
			end = start
		}
		if floor == 0 {
			yield(partial)
		}
	}
}
