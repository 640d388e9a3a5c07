package pane

import (
	"bytes"
	"fmt"

	"github.com/charmbracelet/x/ansi"
)

const maxOSCLength = 64 << 10

// oscFilter makes OSC sequences safe for the emulator, which takes the byte 0x9C
// inside a character such as ✳ for their end and prints the rest on the screen.
// Titles are dropped, and elsewhere bytes beyond ASCII are percent-encoded.
// It keeps its state between reads.
type oscFilter struct {
	afterEscape bool
	inside      bool
	body        []byte
}

func (f *oscFilter) clean(output []byte) []byte {
	cleaned := make([]byte, 0, len(output))
	for _, b := range output {
		if f.afterEscape {
			f.afterEscape = false
			if b == ']' {
				f.inside = true
				continue
			}
			cleaned = append(cleaned, ansi.ESC)
		}
		switch {
		case f.inside && (b == ansi.BEL || b == ansi.ESC || b == ansi.CAN || b == ansi.SUB):
			// The "ESC \" that may follow is passed on, and means nothing by itself.
			cleaned = f.finish(cleaned)
			f.afterEscape = b == ansi.ESC
		case f.inside && len(f.body) >= maxOSCLength: // The rest of an overlong sequence is dropped.
		case f.inside && b >= 0x80:
			f.body = fmt.Appendf(f.body, "%%%02X", b)
		case f.inside:
			f.body = append(f.body, b)
		case b == ansi.ESC:
			f.afterEscape = true
		default:
			cleaned = append(cleaned, b)
		}
	}
	return cleaned
}

func (f *oscFilter) finish(cleaned []byte) []byte {
	command, _, _ := bytes.Cut(f.body, []byte(";"))
	isTitle := len(command) == 1 && command[0] <= '2'
	if !isTitle {
		cleaned = fmt.Appendf(cleaned, "\x1b]%s\a", f.body)
	}
	f.inside = false
	f.body = f.body[:0]
	return cleaned
}
