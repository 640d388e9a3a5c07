package tui

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/charmbracelet/x/ansi"

	"mull/internal/text"
)

// codeBlock shows fenced code without its fences. The closing one may be missing.
func (t *theme) codeBlock(source string, width int) []string {
	lines := strings.Split(strings.TrimRight(source, "\n"), "\n")
	language := strings.TrimLeft(lines[0], " `~")
	lines = lines[1:]
	if len(lines) > 0 && strings.Trim(lines[len(lines)-1], " `~") == "" {
		lines = lines[:len(lines)-1]
	}
	var lexer chroma.Lexer
	if language != "" {
		lexer = lexers.Get(language)
	}
	var wrapped []string
	for _, line := range t.colorCode(lexer, dedent(lines)) {
		wrapped = append(wrapped, strings.Split(ansi.Hardwrap(line, max(1, width-2), true), "\n")...)
	}
	return indent(wrapped, 2)
}

// numberedCode shows lines of a file, cut at the right edge as an editor would.
func (t *theme) numberedCode(path string, first int, code []string, width int) []string {
	clean := make([]string, len(code))
	for i, line := range code {
		clean[i] = strings.ReplaceAll(text.Block(text.Clip(line, 4*maxProseWidth)), "\n", " ")
	}
	lines := t.colorCode(lexers.Match(path), dedent(clean))
	digits := len(fmt.Sprint(first + len(lines)))
	for i, line := range lines {
		lines[i] = t.cut(t.dim.Render(fmt.Sprintf("%*d  ", digits, first+i))+line, width)
	}
	return lines
}

// dedent removes the indentation that all lines share. Blank lines do not count.
func dedent(lines []string) []string {
	var margins []int
	for _, line := range lines {
		if body := strings.TrimLeft(line, " "); body != "" {
			margins = append(margins, len(line)-len(body))
		}
	}
	if len(margins) == 0 {
		return lines
	}
	shared := slices.Min(margins)
	for i, line := range lines {
		lines[i] = line[min(shared, len(line)):]
	}
	return lines
}

// colorCode uses few colours, so that code stays quieter than the selection.
func (t *theme) colorCode(lexer chroma.Lexer, lines []string) []string {
	if lexer == nil || len(lines) == 0 {
		return lines
	}
	tokens, err := chroma.Coalesce(lexer).Tokenise(nil, strings.Join(lines, "\n")+"\n")
	if err != nil {
		return lines
	}
	styles := map[chroma.TokenType]lipgloss.Style{
		chroma.Comment: t.dim,
		chroma.Keyword: t.plain.Foreground(lipgloss.Color(t.colors.keyword)),
		chroma.Literal: t.plain.Foreground(lipgloss.Color(t.colors.literal)),
	}
	colored := make([]string, len(lines))
	for i, line := range chroma.SplitTokensIntoLines(tokens.Tokens()) {
		for _, token := range line {
			value := strings.TrimSuffix(token.Value, "\n")
			if i < len(colored) && value != "" {
				colored[i] += styles[token.Type.Category()].Render(value)
			}
		}
	}
	return colored
}
