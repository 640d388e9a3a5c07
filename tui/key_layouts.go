package tui

import (
	"slices"
	"unicode"

	tea "charm.land/bubbletea/v2"
)

// foreignLayouts pair the letters of a layout with what the same keys are on a US keyboard.
var foreignLayouts = []struct{ letters, latin string }{
	{"йцукенгшщзхъфывапролджэячсмитьбю", "qwertyuiop[]asdfghjkl;'zxcvbnm,."}, // Russian
	{"іїєў", "s]'o"}, // Where Ukrainian and Belarusian differ from it
	{"ςερτυθιοπασδφγηξκλζχψωβνμ", "wertyuiopasdfghjklzxcvbnm"}, // Greek
}

// inLatin names a Ctrl or Alt key by its place on the keyboard if its letter is not Latin.
// A terminal with extended keys reports Ctrl+Y on a Russian layout as Ctrl+н.
func inLatin(key tea.KeyPressMsg) tea.KeyPressMsg {
	isShortcut := key.Text == "" && key.Mod&(tea.ModCtrl|tea.ModAlt) != 0
	isForeign := unicode.IsLetter(key.Code) && !unicode.Is(unicode.Latin, key.Code)
	if !isShortcut || !isForeign {
		return key
	}
	// The terminal's own word on the place holds for any layout, but not every terminal gives it.
	if key.BaseCode != 0 && key.BaseCode <= unicode.MaxASCII {
		return tea.KeyPressMsg{Code: key.BaseCode, Mod: key.Mod}
	}
	for _, layout := range foreignLayouts {
		place := slices.Index([]rune(layout.letters), unicode.ToLower(key.Code))
		if place >= 0 {
			return tea.KeyPressMsg{Code: rune(layout.latin[place]), Mod: key.Mod}
		}
	}
	return key
}
