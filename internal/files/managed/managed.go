// Package managed finds the blocks that programs keep in people's files, and keeps mull's own.
// It works on decoded text, with whatever line ends the file has.
package managed

import (
	"errors"
	"fmt"
	"strings"

	"mull/internal/text"
)

// Markers are the lines around a block.
type Markers struct {
	Begin, End string
	// inMarkdown is set if a marker in a code block is only an example.
	inMarkdown bool
}

// These are mull's markers, for Markdown and for a shell script.
var (
	Markdown = Markers{Begin: "<!-- mull:begin -->", End: "<!-- mull:end -->", inMarkdown: true}
	Script   = Markers{Begin: "# mull:begin", End: "# mull:end"}
)

// Span is a range of bytes.
type Span struct{ Start, End int }

// Find returns the block with its markers' lines. Markers that leave a doubt about where it lies are an error.
func (m Markers) Find(content string) (block Span, found bool, err error) {
	var here Span
	number := 0
	openedAt := 0 // This is the number of the Begin line that is waiting for its End.
	for line, fenced := range text.MarkdownLines(content) {
		here = Span{Start: here.End, End: here.End + len(line)}
		number++
		if m.inMarkdown && (fenced || strings.HasPrefix(line, "    ")) {
			continue
		}
		switch strings.Trim(line, " \t\r\n") {
		case m.Begin:
			if openedAt > 0 || found {
				return Span{}, false, fmt.Errorf("line %d has a second %s", number, m.Begin)
			}
			block.Start = here.Start
			openedAt = number
		case m.End:
			if openedAt == 0 {
				return Span{}, false, fmt.Errorf("line %d has %s with no %s before it", number, m.End, m.Begin)
			}
			block.End = here.End
			openedAt = 0
			found = true
		}
	}
	if openedAt > 0 {
		return Span{}, false, fmt.Errorf("line %d has %s with no %s after it", openedAt, m.Begin, m.End)
	}
	return block, found, nil
}

// LineEnd is the one that most of the content's lines have.
func LineEnd(content string) string {
	if 2*strings.Count(content, "\r\n") > strings.Count(content, "\n") {
		return "\r\n"
	}
	return "\n"
}

// Wrap puts the markers around a text, with the content's line ends.
func (m Markers) Wrap(body, content string) string {
	return strings.ReplaceAll(m.Begin+"\n"+body+m.End+"\n", "\n", LineEnd(content))
}

// noFinalNewline is a line in a block which says that the text before it had no line end until Put gave it one.
// It is kept in the file, so that Remove restores the same bytes in every clone.
const noFinalNewline = "<!-- mull:no-final-newline -->"

// Put returns a file's content with the block in its place, or else at the end after a blank line.
func (m Markers) Put(content, body string) (string, error) {
	if strings.Contains(content, "\x00") {
		return "", errors.New("it is not UTF-8 text")
	}
	block, found, err := m.Find(content)
	if err != nil {
		return "", err
	}
	if found {
		old := content[block.Start:block.End]
		if strings.Contains(old, noFinalNewline) {
			body += noFinalNewline + "\n"
		}
		// The block keeps its own line ends. In a mixed file, which are the most would depend on its length.
		return content[:block.Start] + m.Wrap(body, old) + content[block.End:], nil
	}
	gap := LineEnd(content)
	if !strings.HasSuffix(content, "\n") {
		gap += gap
		body += noFinalNewline + "\n"
	}
	content += gap + m.Wrap(body, content)
	if _, found, _ := m.Find(content); !found {
		return "", errors.New("it ends inside a code fence that is never closed")
	}
	return content, nil
}

// Remove returns the content without the block and, if nothing follows that, without the line ends that Put added.
func (m Markers) Remove(content string) (string, error) {
	span, found, err := m.Find(content)
	if !found {
		return content, err
	}
	before, block, after := content[:span.Start], content[span.Start:span.End], content[span.End:]
	end := LineEnd(block)
	if after == "" && strings.HasSuffix(before, "\n"+end) {
		before = strings.TrimSuffix(before, end)
		if strings.Contains(block, noFinalNewline) {
			before = strings.TrimSuffix(before, end)
		}
	}
	return before + after, nil
}
