package tui

import (
	"fmt"
	"strings"

	"charm.land/glamour/v2"
	glamourStyle "charm.land/glamour/v2/ansi"
	"charm.land/lipgloss/v2"
	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/charmbracelet/x/ansi"

	"mull/internal/text"
)

// maxRendered bounds the time that one Markdown text can take.
const maxRendered = 60_000

// markdown renders untrusted Markdown. Glamour does the prose. Fenced code is laid
// out here, since Glamour would reflow it and fixes its colours once per process.
func (t *theme) markdown(source string, width int) []string {
	var lines []string
	var part strings.Builder
	inCode := false
	flush := func() {
		render := t.prose
		if inCode {
			render = t.codeBlock
		}
		if rendered := render(part.String(), width); len(rendered) > 0 {
			lines = append(append(lines, rendered...), "")
		}
		part.Reset()
	}
	for line, fenced := range text.MarkdownLines(text.Block(text.Clip(source, maxRendered))) {
		if fenced != inCode {
			flush()
			inCode = fenced
		}
		part.WriteString(line)
	}
	flush()
	return lines[:max(0, len(lines)-1)]
}

var (
	// Glamour drops what looks like HTML and decodes entities, "&#27;" too.
	escapeHTML = strings.NewReplacer("&", "&amp;", "<", "&lt;")
	// hyperlink is left out because its target is text that the user cannot see.
	hyperlink = text.Pattern(`\x1b\]8;[^\a\x1b]*(?:\a|\x1b\\)`)
	padding   = text.Pattern(`(?:\x1b\[[0-9;]*m| )+$`)
	tableRule = text.Pattern(`--:? *\||\| *:?--`)
	itemStart = text.Pattern(`^ *(?:[•│|-] |\d+\. |\[[x ]\] )?`)
)

func (t *theme) prose(source string, width int) []string {
	if strings.TrimSpace(source) == "" {
		return nil
	}
	// Glamour wraps a list item back under its bullet, so it is left to wrap only around tables.
	glamourWidth := 0
	if tableRule().MatchString(source) {
		glamourWidth = width
	}
	renderer, err := glamour.NewTermRenderer(glamour.WithStyles(t.proseStyle()), glamour.WithWordWrap(glamourWidth), glamour.WithPreservedNewLines())
	var rendered string
	if err == nil {
		rendered, err = renderer.Render(escapeHTML.Replace(source))
	}
	if err != nil {
		return wrap(t.plain, source, width)
	}
	var lines []string
	for line := range strings.SplitSeq(hyperlink().ReplaceAllString(rendered, ""), "\n") {
		line = padding().ReplaceAllString(line, "")
		if line != "" {
			lines = append(lines, wrapStyled(line+ansi.ResetStyle, width)...)
		} else if len(lines) > 0 && lines[len(lines)-1] != "" {
			lines = append(lines, "")
		}
	}
	if last := len(lines) - 1; last >= 0 && lines[last] == "" {
		lines = lines[:last]
	}
	return lines
}

// wrapStyled wraps a rendered line, keeping the rest of a list item under its first word.
func wrapStyled(line string, width int) []string {
	margin := min(width/2, ansi.StringWidth(itemStart().FindString(ansi.Strip(line))))
	lines := indent(strings.Split(lipgloss.Wrap(ansi.TruncateLeft(line, margin, ""), width-margin, ""), "\n"), margin)
	lines[0] = ansi.Truncate(line, margin, "") + lines[0][margin:]
	return lines
}

func (t *theme) proseStyle() glamourStyle.StyleConfig {
	type (
		inline = glamourStyle.StylePrimitive
		block  = glamourStyle.StyleBlock
	)
	yes := new(true)
	return glamourStyle.StyleConfig{
		Heading:        block{StylePrimitive: inline{Bold: yes, Color: &t.colors.accent, BlockSuffix: "\n"}},
		BlockQuote:     block{StylePrimitive: inline{Color: &t.colors.dim}, Indent: new(uint(1)), IndentToken: new(t.vertical + " ")},
		List:           glamourStyle.StyleList{LevelIndent: 2},
		Item:           inline{BlockPrefix: t.bullet + " "},
		Enumeration:    inline{BlockPrefix: ". "},
		Task:           glamourStyle.StyleTask{Ticked: "[x] ", Unticked: "[ ] "},
		Strong:         inline{Bold: yes},
		Emph:           inline{Italic: yes},
		Strikethrough:  inline{CrossedOut: yes},
		HorizontalRule: inline{Color: &t.colors.rule, Format: "\n" + strings.Repeat(t.horizontal, 8) + "\n"},
		Link:           inline{Color: &t.colors.dim, Underline: yes},
		Code:           block{StylePrimitive: inline{Color: &t.colors.code}},
		Table:          glamourStyle.StyleTable{ColumnSeparator: &t.vertical, RowSeparator: &t.horizontal, CenterSeparator: new("+")},
	}
}

func (t *theme) codeBlock(source string, width int) []string {
	lines := strings.Split(strings.TrimRight(source, "\n"), "\n")
	language := strings.TrimLeft(lines[0], " `~")
	if lines = lines[1:]; len(lines) > 0 && strings.Trim(lines[len(lines)-1], " `~") == "" {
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

func dedent(lines []string) []string {
	margin := -1
	for _, line := range lines {
		if body := strings.TrimLeft(line, " "); body != "" && (margin < 0 || len(line)-len(body) < margin) {
			margin = len(line) - len(body)
		}
	}
	for i, line := range lines {
		lines[i] = line[max(0, min(margin, len(line))):]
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
			if value := strings.TrimSuffix(token.Value, "\n"); i < len(colored) && value != "" {
				colored[i] += styles[token.Type.Category()].Render(value)
			}
		}
	}
	return colored
}
