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

// The terminal's size, in cells.
const columns, rows = 128, 28

// Sizes in pixels.
const (
	cellWidth  = 8
	cellHeight = 18
	margin     = 12
	// descent is the part of a cell below the baseline.
	descent = 5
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
	defer cancel()
	cmd := exec.CommandContext(ctx, mull, "demo")
	cmd.Env = []string{"HOME=" + home, "TMPDIR=" + home, "PATH=" + home, "TERM=xterm-256color", "LANG=C.UTF-8"}
	terminal, err := pane.Start(cmd, columns, rows, color.Black)
	if err != nil {
		return "", err
	}
	defer func() {
		cancel()
		_ = cmd.Wait()
		terminal.Close()
	}()
	// The header, the rows' second lines and the preview each load by themselves.
	for _, words := range []string{"Lessons 4", "Each line is rounded", "Artifact: a kept rule"} {
		if err := waitFor(ctx, terminal, words); err != nil {
			return "", err
		}
	}
	return strings.Join(terminal.Frame().Lines, "\n"), nil
}

func waitFor(ctx context.Context, terminal *pane.Pane, words string) error {
	for !strings.Contains(terminal.Text(), words) {
		select {
		case <-terminal.Changed():
		case <-ctx.Done():
			return errors.New("the demo did not show " + words)
		}
	}
	return nil
}

const opening = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" ` +
	`font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="13.3">
<rect width="100%%" height="100%%" rx="8" fill="#1c1e22"/>
`

// draw places every character by itself, since fonts disagree on the widths of symbols.
func draw(screen string) string {
	cells := uv.NewScreenBuffer(columns, rows)
	uv.NewStyledString(screen).Draw(cells, cells.Bounds())
	var svg strings.Builder
	fmt.Fprintf(&svg, opening, columns*cellWidth+2*margin, rows*cellHeight+2*margin)
	for y := range rows {
		baseline := margin + (y+1)*cellHeight - descent
		for x := 0; x < columns; {
			s := spanAt(cells, x, y)
			if s.characters != "" {
				fmt.Fprintf(&svg, `<text x="%s" y="%d" %s>%s</text>`+"\n",
					strings.Join(s.places, " "), baseline, attributes(s.style), html.EscapeString(s.characters))
			}
			x = s.end
		}
	}
	return svg.String() + "</svg>\n"
}

// A span is neighbouring cells of one style, without their spaces.
type span struct {
	style      uv.Style
	characters string
	// places has the left edge of each character.
	places []string
	// end is the column after it.
	end int
}

func spanAt(cells uv.ScreenBuffer, x, y int) span {
	s := span{style: cells.CellAt(x, y).Style, end: x}
	for s.end < columns {
		cell := cells.CellAt(s.end, y)
		if !cell.Style.Equal(&s.style) {
			break
		}
		if strings.TrimSpace(cell.Content) != "" {
			s.characters += cell.Content
			s.places = append(s.places, fmt.Sprint(margin+s.end*cellWidth))
		}
		s.end += max(1, cell.Width)
		// A wide character may be several code points, which would put the places after it out of step.
		if cell.Width > 1 {
			break
		}
	}
	return s
}

func attributes(style uv.Style) string {
	fill := "#d8dadf"
	if style.Fg == ansi.Green || style.Fg == ansi.IndexedColor(ansi.Green) {
		// Each terminal has a green of its own, and this is the picture's.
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
