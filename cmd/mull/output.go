package main

import (
	"bytes"
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"mull/internal/files/jsondoc"
	"mull/internal/host/hosts"
	"mull/internal/text"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(file.Fd()) }

// terminalWidth is 0 if stdout is no terminal.
func terminalWidth() int {
	width, _, _ := term.GetSize(os.Stdout.Fd())
	return width
}

// wantsJSON follows cc-reflection, whose callers read JSON from a pipe.
func (c *cli) wantsJSON() bool { return c.json || !c.short && !isTerminal(os.Stdout) }

func printJSON(value any)     { printEncoded(jsondoc.Indent(value)) }
func printJSONLine(value any) { printEncoded(jsondoc.Marshal(value)) }

// printEncoded gives an agent JSON with the same values, in which no text can pass for a tag.
func printEncoded(data []byte) {
	if hosts.CalledByAnAgent() {
		data = bytes.ReplaceAll(data, []byte("<"), []byte(`\u003c`))
	}
	fmt.Printf("%s\n", data)
}

// forReader makes the tags in a text harmless if an agent will read it.
func forReader(s string) string {
	if hosts.CalledByAnAgent() {
		return text.Inert(s)
	}
	return s
}

// printTable aligns rows by cells. On a terminal, the last column is cut to fit.
func printTable(rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			row[i] = text.Line(cell)
			widths[i] = max(widths[i], ansi.StringWidth(row[i]))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell + strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)+2))
		}
		printCut(strings.TrimRight(line.String(), " "))
	}
}

// printCut prints a line that is safe to show, cut to the terminal if there is one.
func printCut(line string) {
	if width := terminalWidth(); width > 0 {
		line = ansi.Truncate(line, width, "…")
	}
	fmt.Println(forReader(line))
}

// printWrapped prints a text after a lead, and on a terminal continues it below itself.
func printWrapped(lead, s string) {
	const narrowest = 20
	s = forReader(text.Line(s))
	if width := terminalWidth(); width > 0 {
		s = ansi.Wrap(s, max(narrowest, width-len(lead)), "")
	}
	fmt.Println(lead + strings.ReplaceAll(s, "\n", "\n"+strings.Repeat(" ", len(lead))))
}

// printProse prints lines for a person to read. On a terminal they are made safe, and break between words.
func printProse(s string) {
	if width := terminalWidth(); width > 0 {
		s = ansi.Wordwrap(text.Printable(s), width, "")
	}
	printText(forReader(s))
}

// printText prints text that may be copied, exactly as it is into a pipe.
func printText(s string) {
	if isTerminal(os.Stdout) {
		s = text.Printable(s)
	}
	fmt.Println(strings.TrimSuffix(s, "\n"))
}

func styled(style ansi.Style, s string) string {
	if !isTerminal(os.Stdout) || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" {
		return s
	}
	return style.Styled(s)
}

var diffStyles = map[string]ansi.Style{
	"+": ansi.Style{}.ForegroundColor(ansi.Green),
	"-": ansi.Style{}.ForegroundColor(ansi.Red),
	"@": ansi.Style{}.Faint(),
}

// printDiff colours a unified diff.
func printDiff(diff string) {
	for line := range strings.Lines(diff) {
		style, isStyled := diffStyles[line[:1]]
		line = strings.TrimSuffix(line, "\n")
		if isTerminal(os.Stdout) {
			line = text.Printable(line)
		}
		if isStyled {
			line = styled(style, line)
		}
		fmt.Println(line)
	}
}
