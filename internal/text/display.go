package text

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// These characters take no room of their own on a screen.
const (
	lineSeparator         = '\u2028'
	paragraphSeparator    = '\u2029'
	zeroWidthNoBreakSpace = '\ufeff'
	zeroWidthJoiner       = '\u200d'
	emojiStyle            = '\ufe0f'
	keycap                = '\u20e3'
)

// escapeCode matches whole CSI and terminated OSC sequences. Of anything else only
// the control character goes, so that a stray ESC hides no words.
var escapeCode = Pattern(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\a\x1b\n]*(?:\a|\x1b\\)`)

// Pattern compiles a regular expression on first use, so that no start of mull pays for it.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// Printable removes escape codes, control characters and direction overrides.
// Newlines and tabs stay.
func Printable(s string) string {
	if strings.Contains(s, "\x1b") {
		s = escapeCode().ReplaceAllString(s, "")
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == lineSeparator || r == paragraphSeparator:
			return '\n'
		case unicode.IsControl(r), r == zeroWidthNoBreakSpace, overridesDirection(r):
			return -1
		}
		return r
	}, s)
}

func overridesDirection(r rune) bool {
	return ('\u202a' <= r && r <= '\u202e') || ('\u2066' <= r && r <= '\u2069')
}

// Block prepares text for a laid-out screen: Printable, with tabs as spaces and
// emoji reduced to the forms whose width all terminals agree on.
func Block(s string) string {
	s = strings.ReplaceAll(Printable(s), "\t", "    ")
	var previous rune
	return strings.Map(func(r rune) rune {
		isSkinTone := 0x1f3fb <= r && r <= 0x1f3ff
		joinsEmoji := r == zeroWidthJoiner && !joinsLetters(previous)
		if isSkinTone || joinsEmoji || r == emojiStyle || r == keycap {
			return -1
		}
		previous = r
		return r
	}, s)
}

// joinsLetters tells a joiner that shapes a script from one that builds an emoji.
func joinsLetters(previous rune) bool {
	return unicode.IsLetter(previous) || unicode.IsMark(previous)
}

// Line is Block on a single line.
func Line(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) {
		return s
	}
	return strings.Join(strings.Fields(Block(s)), " ")
}
