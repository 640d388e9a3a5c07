package tui

import (
	"image/color"

	"charm.land/bubbles/v2/spinner"
	"charm.land/lipgloss/v2"

	"mull/internal/project/config"
	"mull/seeds"
)

// palette names colours by role, as ANSI numbers.
type palette struct {
	accent, dim, rule, warn, bad string
	code, keyword, literal       string
}

// The accent is the terminal's own green, so the first frame, which is drawn before
// the terminal has said what its background is, already suits it.
var (
	unknownPalette = palette{
		accent: "2", dim: "244", rule: "242", warn: "172", bad: "167",
		code: "31", keyword: "133", literal: "65",
	}
	darkPalette = palette{
		accent: "2", dim: "245", rule: "239", warn: "179", bad: "203",
		code: "110", keyword: "176", literal: "108",
	}
	lightPalette = palette{
		accent: "28", dim: "242", rule: "250", warn: "130", bad: "160",
		code: "25", keyword: "90", literal: "29",
	}
)

// glyphs are the marks that the screens draw, named by role.
type glyphs struct {
	stages                              [seeds.Archived + 1]string
	cursor, done, warn, dot, more       string
	failed, open, bar                   string
	vertical, horizontal, bullet, below string
	paste                               string
	spinner                             spinner.Spinner
}

var (
	unicodeGlyphs = glyphs{
		stages: [...]string{seeds.Fresh.Emoji(), seeds.Growing.Emoji(), seeds.Asleep.Emoji(), seeds.Archived.Emoji()},
		cursor: "▌", done: "✓", warn: "!", dot: " · ", more: "…", failed: "✗", open: "○", paste: "¶", bar: "┃",
		vertical: "│", horizontal: "─", bullet: "•", below: "↓", spinner: spinner.MiniDot,
	}
	asciiGlyphs = glyphs{
		stages: [...]string{"*", "o", "z", "#"},
		cursor: ">", done: "+", warn: "!", dot: " - ", more: "...", failed: "x", open: "o", paste: "#", bar: "|",
		vertical: "|", horizontal: "-", bullet: "-", below: "v", spinner: spinner.Line,
	}
)

// theme is immutable, so commands may use it while the model moves on.
type theme struct {
	glyphs
	colors                                     palette
	plain, bold, accent, title, match, keyName lipgloss.Style
	dim, rule, warning, bad                    lipgloss.Style
}

// newTheme takes the terminal's background, or nil if it has not answered.
func newTheme(settings config.Config, background color.Color) *theme {
	t := &theme{glyphs: unicodeGlyphs, colors: paletteFor(settings.Get(config.Theme), background)}
	if settings.ASCII() {
		t.glyphs = asciiGlyphs
	}
	colored := func(number string) lipgloss.Style { return t.plain.Foreground(lipgloss.Color(number)) }
	t.bold = t.plain.Bold(true)
	t.keyName = t.plain
	t.accent = colored(t.colors.accent)
	t.title = t.accent.Bold(true)
	t.match = t.title.Underline(true)
	t.dim = colored(t.colors.dim)
	t.rule = colored(t.colors.rule)
	t.warning = colored(t.colors.warn)
	t.bad = colored(t.colors.bad)
	return t
}

func paletteFor(setting string, background color.Color) palette {
	switch {
	case setting == "dark":
		return darkPalette
	case setting == "light":
		return lightPalette
	case background == nil:
		return unknownPalette
	}
	if gray, ok := color.GrayModel.Convert(background).(color.Gray); ok && gray.Y > 127 {
		return lightPalette
	}
	return darkPalette
}
