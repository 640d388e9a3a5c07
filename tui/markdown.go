package tui

import (
	"strings"

	"charm.land/glamour/v2"
	glamourStyle "charm.land/glamour/v2/ansi"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"mull/internal/text"
)

// maxRendered bounds the time that one Markdown text can take.
const maxRendered = 60_000

// markdown renders untrusted Markdown. Glamour does the prose. Fenced code is laid
// out here, since Glamour would reflow it and fixes its colours once per process.
func (t *theme) markdown(source string, width int) []string {
	var lines []string
	for _, part := range splitAtFences(text.Block(text.Clip(source, maxRendered))) {
		render := t.prose
		if part.isCode {
			render = t.codeBlock
		}
		rendered := render(strings.Join(part.lines, ""), width)
		if len(lines) == 0 {
			lines = rendered
		} else {
			lines = appendParagraph(lines, rendered)
		}
	}
	return lines
}

// markdownPart is a run of lines that are all prose, or all fenced code.
type markdownPart struct {
	isCode bool
	lines  []string
}

func splitAtFences(source string) []markdownPart {
	var parts []markdownPart
	for line, fenced := range text.MarkdownLines(source) {
		if len(parts) == 0 || parts[len(parts)-1].isCode != fenced {
			parts = append(parts, markdownPart{isCode: fenced})
		}
		current := &parts[len(parts)-1]
		current.lines = append(current.lines, line)
	}
	return parts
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

// prose wraps Glamour's lines, and leaves one blank line between paragraphs and none around them.
func (t *theme) prose(source string, width int) []string {
	if strings.TrimSpace(source) == "" {
		return nil
	}
	rendered, err := t.renderWithGlamour(source, width)
	if err != nil {
		return wrap(t.plain, source, width)
	}
	var lines []string
	afterBlank := false
	for line := range strings.SplitSeq(hyperlink().ReplaceAllString(rendered, ""), "\n") {
		line = padding().ReplaceAllString(line, "")
		if line == "" {
			afterBlank = true
			continue
		}
		if afterBlank && len(lines) > 0 {
			lines = append(lines, "")
		}
		afterBlank = false
		lines = append(lines, wrapStyled(line+ansi.ResetStyle, width)...)
	}
	return lines
}

func (t *theme) renderWithGlamour(source string, width int) (string, error) {
	// Glamour wraps a list item back under its bullet, so it is left to wrap only around tables.
	wrapAt := 0
	if tableRule().MatchString(source) {
		wrapAt = width
	}
	renderer, err := glamour.NewTermRenderer(
		glamour.WithStyles(t.proseStyle()),
		glamour.WithWordWrap(wrapAt),
		glamour.WithPreservedNewLines(),
	)
	if err != nil {
		return "", err
	}
	return renderer.Render(escapeHTML.Replace(source))
}

// wrapStyled wraps a rendered line, keeping the rest of a list item under its first word.
func wrapStyled(line string, width int) []string {
	bullet := itemStart().FindString(ansi.Strip(line))
	margin := min(width/2, ansi.StringWidth(bullet))
	wrapped := lipgloss.Wrap(ansi.TruncateLeft(line, margin, ""), width-margin, "")
	lines := indent(strings.Split(wrapped, "\n"), margin)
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
		Heading: block{StylePrimitive: inline{Bold: yes, Color: &t.colors.accent, BlockSuffix: "\n"}},
		BlockQuote: block{
			StylePrimitive: inline{Color: &t.colors.dim},
			Indent:         new(uint(1)),
			IndentToken:    new(t.vertical + " "),
		},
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
		Table: glamourStyle.StyleTable{
			ColumnSeparator: &t.vertical,
			RowSeparator:    &t.horizontal,
			CenterSeparator: new("+"),
		},
	}
}
