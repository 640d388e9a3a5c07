// Command picture takes the README's picture: it runs "mull demo" on a pty and prints the screen as SVG.
package main

import (
	"context"
	"errors"
	"fmt"
	"html"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"mull/internal/system/pane"
)

// The terminal's size in cells, and a cell's and the margin's in pixels.
const (
	columns, rows                 = 116, 24
	cellWidth, cellHeight, margin = 8, 18, 12
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: picture PATH-TO-MULL")
		os.Exit(2)
	}
	screen, err := capture(os.Args[1])
	if err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
	fmt.Print(draw(screen))
}

func capture(mull string) (string, error) {
	home, err := os.MkdirTemp("", "mull-picture-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(home)
	// It is never run, but without a claude the demo would say that there is none.
	if err := os.WriteFile(filepath.Join(home, "claude"), nil, 0o700); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	cmd := exec.CommandContext(ctx, mull, "demo")
	cmd.Env = []string{"HOME=" + home, "TMPDIR=" + home, "PATH=" + home, "TERM=xterm-256color", "LANG=C.UTF-8"}
	terminal, err := pane.Start(cmd, columns, rows, color.Black)
	if err != nil {
		cancel()
		return "", err
	}
	defer func() { cancel(); _ = cmd.Wait(); terminal.Close() }()
	for _, step := range []struct{ keys, shows string }{{"", "Lessons 4"}, {"\x1b[B", "return round(net"}} {
		for terminal.Send(step.keys); !strings.Contains(terminal.Text(), step.shows); {
			select {
			case <-terminal.Changed():
			case <-ctx.Done():
				return "", errors.New("the demo did not show " + step.shows)
			}
		}
	}
	return strings.Join(terminal.Frame().Lines, "\n"), nil
}

// draw places every character by itself, since fonts disagree on the widths of symbols.
func draw(screen string) string {
	cells := uv.NewScreenBuffer(columns, rows)
	uv.NewStyledString(screen).Draw(cells, cells.Bounds())
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="13.3">`+"\n",
		columns*cellWidth+2*margin, rows*cellHeight+2*margin)
	svg.WriteString(`<rect width="100%" height="100%" rx="8" fill="#1c1e22"/>` + "\n")
	for y := range rows {
		for x := 0; x < columns; {
			first, places, characters := cells.CellAt(x, y), "", ""
			for ; x < columns && cells.CellAt(x, y).Style.Equal(&first.Style); x++ {
				if content := cells.CellAt(x, y).Content; strings.TrimSpace(content) != "" {
					places, characters = places+fmt.Sprint(" ", margin+x*cellWidth), characters+content
				}
				if cells.CellAt(x, y).Width > 1 {
					x += cells.CellAt(x, y).Width
					break
				}
			}
			if characters != "" {
				fmt.Fprintf(&svg, `<text x="%s" y="%d" %s>%s</text>`+"\n", places[1:], margin+(y+1)*cellHeight-5, attributes(first.Style), html.EscapeString(characters))
			}
		}
	}
	return svg.String() + "</svg>\n"
}

func attributes(style uv.Style) string {
	fill := "#d8dadf"
	if style.Fg == ansi.Green || style.Fg == ansi.IndexedColor(ansi.Green) { // which each terminal defines for itself
		fill = "#5fc88a"
	} else if style.Fg != nil {
		r, g, b, _ := style.Fg.RGBA()
		fill = fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
	}
	if style.Attrs&uv.AttrBold != 0 {
		return `fill="` + fill + `" font-weight="bold"`
	}
	return `fill="` + fill + `"`
}
