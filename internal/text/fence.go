package text

import (
	"iter"
	"strings"
)

// MarkdownLines yields each line of source, with its line end, and whether it
// belongs to a fenced code block, the fences included.
func MarkdownLines(source string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		open := "" // the fence that started the current block
		for line := range strings.Lines(source) {
			fence, rest := splitFence(strings.TrimSpace(line))
			fenced := open != ""
			switch {
			case open == "" && fence != "" && !strings.Contains(rest, "`"):
				open = fence
				fenced = true
			case open != "" && strings.HasPrefix(fence, open) && rest == "":
				open = ""
			}
			if !yield(line, fenced) {
				return
			}
		}
	}
}

func splitFence(line string) (fence, rest string) {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return "", line
	}
	rest = strings.TrimLeft(line, line[:1])
	return line[:len(line)-len(rest)], rest
}

// Fenced wraps code in a fence that nothing inside it can close.
func Fenced(code string) string {
	fence := "```"
	for strings.Contains(code, fence) {
		fence += fence
	}
	return fence + "\n" + strings.TrimRight(code, "\n") + "\n" + fence
}

// Code wraps one line in a code span that nothing inside it can close.
func Code(line string) string {
	mark := "`"
	for strings.Contains(line, mark) {
		mark += "`"
	}
	if len(mark) > 1 {
		line = " " + line + " "
	}
	return mark + line + mark
}
