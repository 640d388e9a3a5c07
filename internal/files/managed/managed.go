// Package managed finds the blocks that programs keep in people's files, and keeps mull's own.
package managed

import (
	"errors"
	"fmt"
	"strings"

	"mull/internal/text"
)

// Markers are the lines around a block.
type Markers struct{ Begin, End string }

// mull's markers, for Markdown and for a shell script.
var (
	Markdown = Markers{"<!-- mull:begin -->", "<!-- mull:end -->"}
	Script   = Markers{"# mull:begin", "# mull:end"}
)

// Span is a range of bytes.
type Span struct{ Start, End int }

// Find returns the block with its markers' lines. Markers in a code block are examples, and any that leave a doubt are an error.
func (m Markers) Find(content string) (block Span, found bool, err error) {
	offset, number, open := 0, 0, 0
	for line, fenced := range text.MarkdownLines(content) {
		marker, start := strings.Trim(line, " \t\r\n\ufeff"), offset
		offset, number = offset+len(line), number+1
		switch {
		case m == Markdown && (fenced || strings.HasPrefix(line, "    ")) || marker != m.Begin && marker != m.End:
		case marker == m.Begin && (open > 0 || found):
			return block, false, fmt.Errorf("line %d has a second %s", number, m.Begin)
		case marker == m.Begin:
			open, block.Start = number, start+len(line)-len(strings.TrimPrefix(line, "\ufeff"))
		case open == 0:
			return block, false, fmt.Errorf("line %d has %s with no %s before it", number, m.End, m.Begin)
		default:
			open, found, block.End = 0, true, offset
		}
	}
	if open > 0 {
		return block, false, fmt.Errorf("line %d has %s with no %s after it", open, m.Begin, m.End)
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

// Put returns the content with the block in its place, or at the end.
func (m Markers) Put(content, body string) (string, error) {
	if strings.Contains(content, "\x00") {
		return "", errors.New("it is not UTF-8 text")
	}
	block, found, err := m.Find(content)
	if err != nil || found {
		return content[:block.Start] + m.Wrap(body, content) + content[max(block.Start, block.End):], err
	}
	end := LineEnd(content)
	if strings.Trim(content, "\ufeff") != "" {
		content = strings.TrimSuffix(content, end) + end + end
	}
	content += m.Wrap(body, content)
	if _, found, _ := m.Find(content); !found {
		return "", errors.New("it ends inside a code fence that is never closed")
	}
	return content, nil
}

// Remove returns the content without the block, and without the blank line that Put added.
func (m Markers) Remove(content string) (string, error) {
	block, found, err := m.Find(content)
	before, end := content[:block.Start], LineEnd(content)
	if !found {
		return content, err
	} else if block.End == len(content) && strings.HasSuffix(before, end+end) {
		before = strings.TrimSuffix(before, end)
	}
	return before + content[block.End:], nil
}
