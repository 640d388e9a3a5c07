package pane

import (
	"fmt"
	"strings"
	"unicode"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

const wheelLines = 3

// Send types raw bytes.
func (p *Pane) Send(input string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.scrolled = 0
	p.screen.SendText(input)
}

// Paste sends text as one paste. Escape is removed so that the text cannot end the paste itself.
func (p *Pane) Paste(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.scrolled = 0
	p.screen.Paste(strings.ReplaceAll(text, "\x1b", ""))
}

// Key sends a key press.
func (p *Pane) Key(key uv.Key) {
	key = normalise(key)
	if sequence, ok := encodeKey(key); ok {
		p.Send(sequence)
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.scrolled = 0
	p.screen.SendKey(uv.KeyPressEvent(key))
}

// keypadTwins maps the keys of the keypad to the ordinary keys that do the same.
var keypadTwins = map[rune]rune{
	uv.KeyKpEnter:  uv.KeyEnter,
	uv.KeyKpUp:     uv.KeyUp,
	uv.KeyKpDown:   uv.KeyDown,
	uv.KeyKpLeft:   uv.KeyLeft,
	uv.KeyKpRight:  uv.KeyRight,
	uv.KeyKpHome:   uv.KeyHome,
	uv.KeyKpEnd:    uv.KeyEnd,
	uv.KeyKpPgUp:   uv.KeyPgUp,
	uv.KeyKpPgDown: uv.KeyPgDown,
	uv.KeyKpDelete: uv.KeyDelete,
}

// normalise drops what stops the emulator from recognising a key: lock bits and repeat marks.
func normalise(key uv.Key) uv.Key {
	plain := uv.Key{Code: key.Code, Text: key.Text, Mod: key.Mod & (uv.ModShift | uv.ModAlt | uv.ModCtrl)}
	if twin, ok := keypadTwins[key.Code]; ok {
		plain.Code = twin
	}
	if plain.Mod.Contains(uv.ModCtrl) {
		plain.Text = ""
		if key.BaseCode != 0 { // This keeps Ctrl+C working on a layout such as the Cyrillic one.
			plain.Code = key.BaseCode
		}
	}
	return plain
}

// xterm's sequences for these keys end in a letter, or in a number and a tilde.
var (
	letterKeys = map[rune]byte{
		uv.KeyUp: 'A', uv.KeyDown: 'B', uv.KeyRight: 'C', uv.KeyLeft: 'D', uv.KeyHome: 'H', uv.KeyEnd: 'F',
	}
	tildeKeys = map[rune]int{uv.KeyInsert: 2, uv.KeyDelete: 3, uv.KeyPgUp: 5, uv.KeyPgDown: 6}
)

// encodeKey covers the modified keys that the emulator would drop. If handled is false, the key is left to it.
func encodeKey(key uv.Key) (sequence string, handled bool) {
	modifiers := 1 + int(key.Mod) // This is xterm's numbering, whose bits are those of KeyMod.
	switch {
	case key.Text != "":
		return "", false
	case key.Mod == 0:
		// A bare modifier or media key has no encoding, and the emulator would print U+FFFD for it.
		return "", isSpecial(key) && key.Code > uv.KeyF12
	case letterKeys[key.Code] != 0:
		return fmt.Sprintf("\x1b[1;%d%c", modifiers, letterKeys[key.Code]), true
	case tildeKeys[key.Code] != 0:
		return fmt.Sprintf("\x1b[%d;%d~", tildeKeys[key.Code], modifiers), true
	case key.Mod == uv.ModCtrl && strings.ContainsRune("/-_", key.Code):
		return "\x1f", true
	case isSpecial(key), hasClassicEncoding(key):
		return "", false
	}
	return fmt.Sprintf("\x1b[%d;%du", key.Code, modifiers), true
}

// isSpecial tells a key that stands for no character.
func isSpecial(key uv.Key) bool { return key.Code > unicode.MaxRune }

// hasClassicEncoding tells the modified keys that every terminal can send.
func hasClassicEncoding(key uv.Key) bool {
	switch key.Mod {
	case uv.ModAlt:
		return true
	case uv.ModShift:
		return key.Code == uv.KeyTab
	case uv.ModCtrl, uv.ModCtrl | uv.ModAlt:
		isLetter := 'a' <= key.Code && key.Code <= 'z'
		return isLetter || strings.ContainsRune(` [\]^`, key.Code)
	}
	return false
}

// Mouse forwards an event whose position is relative to the pane. If the program
// does not want the mouse, the wheel moves through the scrollback.
func (p *Pane) Mouse(event uv.MouseEvent) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.modes[ansi.ModeMouseNormal] || p.modes[ansi.ModeMouseButtonEvent] || p.modes[ansi.ModeMouseAnyEvent] {
		p.screen.SendMouse(event)
		return
	}
	switch event.Mouse().Button {
	case uv.MouseWheelUp:
		p.scrollBy(wheelLines)
	case uv.MouseWheelDown:
		p.scrollBy(-wheelLines)
	}
}

func (p *Pane) scrollBy(lines int) {
	p.scrolled = max(0, min(p.scrolled+lines, p.screen.ScrollbackLen()))
}
