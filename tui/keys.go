package tui

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"mull/internal/project/config"
	"mull/internal/text/hint"
)

// action is the name under which a key is remapped: "keys.archive".
type action string

const (
	actAccept      action = "accept"
	actInsert      action = "insert"
	actEditDraft   action = "edit_draft"
	actEnhance     action = "enhance"
	actBackground  action = "background"
	actCancelJob   action = "cancel_background"
	actPark        action = "park"
	actNew         action = "new"
	actEdit        action = "edit"
	actArchive     action = "archive"
	actDelete      action = "delete"
	actUndo        action = "undo"
	actWake        action = "wake"
	actExpandAgain action = "expand_again"
	actOpenPlan    action = "open_plan"
	actFilter      action = "filter"
	actTune        action = "tune"
	actAudit       action = "audit"
	actLearn       action = "lesson"
	actFindRepeats action = "find_repeats"
	actDecline     action = "decline"
	actShare       action = "share"
	actTrigger     action = "trigger"
	actSilence     action = "silence"
	actCopy        action = "copy"
	actNextTab     action = "next_tab"
	actPreviousTab action = "previous_tab"
	actPreview     action = "preview"
	actMenu        action = "menu"
	actHelp        action = "help"
	actSwitch      action = "switch"
	actBack        action = "back"
	actQuit        action = "quit"
	actUp          action = "up"
	actDown        action = "down"
	actPageUp      action = "page_up"
	actPageDown    action = "page_down"
	actScrollUp    action = "scroll_up"
	actScrollDown  action = "scroll_down"
)

type binding struct {
	action action
	keys   string
	about  string
}

// defaultBindings are in the order of the manual.
var defaultBindings = []binding{
	{actAccept, "enter", "Expand the seed, or review the plan that it has; in the review, take the plan; in other tabs, open"},
	{actInsert, "ctrl+y", "Put what is selected, or a seed's saved plan, in the prompt as it is"},
	{actBackground, "ctrl+b", "Expand in the background, or send a running auto expansion there"},
	{actEditDraft, "ctrl+g", "Edit the draft in your real editor"},
	{actEnhance, "ctrl+r", "Have the agent enhance the draft"},
	{actPark, "ctrl+s", "Park the draft as a seed"},
	{actNew, "ctrl+t", "Write a new seed or lesson; in History, make one of the session"},
	{actEdit, "ctrl+e", "Edit the seed or lesson; in the review, the plan; in tune, the proposed text"},
	{actArchive, "ctrl+a", "Archive or unarchive; in Lessons, resolve"},
	{actDelete, "ctrl+d", "Delete the seed or lesson; in the review, dismiss the plan; in History, forget the session"},
	{actUndo, "ctrl+z", "Undo"},
	{actLearn, "ctrl+l", "Keep the seed or the plan as a lesson; in Lessons, accept or promote"},
	{actFindRepeats, "f2", "While it is offered, have a model find what you keep repeating; in the audit, ignored rules"},
	{actDecline, "f3", "Decline that offer"},
	{actTrigger, "f4", "Set or review the lesson's trigger"},
	{actSilence, "ctrl+b", "Silence the lesson's trigger, or decline a proposed one"},
	{actShare, "ctrl+x", "Share the lesson"},
	{actTune, "ctrl+u", "In Lessons and Stats, tune the instruction file"},
	{actAudit, "ctrl+a", "In Stats, audit all that the agent is told"},
	{actCopy, "ctrl+x", "Copy the command that resumes the session"},
	{actFilter, "ctrl+f", "Change the filter: for seeds, active, outdated, archived or all"},
	{actNextTab, "tab", "The next tab"},
	{actPreviousTab, "shift+tab", "The tab before"},
	// Terminals without extended keys send Ctrl+/ as Ctrl+_.
	{actPreview, "ctrl+/ ctrl+_", "Show or hide the preview"},
	{actMenu, "ctrl+o", "Settings, and every action by name"},
	{actSwitch, "ctrl+]", "Switch between the agent and its plan"},
	{actHelp, "? f1", "The keys and marks of the screen in view"},
	{actBack, "esc", "Clear the search, go back, or leave"},
	{actQuit, "ctrl+c", "Leave"},
	{actUp, "up ctrl+p ctrl+k", "Move up"},
	{actDown, "down ctrl+n ctrl+j", "Move down"},
	{actPageUp, "pgup", "A page up"},
	{actPageDown, "pgdown", "A page down"},
	{actScrollUp, "shift+up alt+up", "Scroll the preview up"},
	{actScrollDown, "shift+down alt+down", "Scroll the preview down"},
	{actWake, "", "Wake a sleeping seed"},
	{actExpandAgain, "", "Expand a seed again although it has a plan"},
	{actCancelJob, "", "Cancel a seed's background run"},
	{actOpenPlan, "", "Review a seed's last plan"},
}

type keymap map[action]key.Binding

// newKeymap applies the user's remappings. A key that they give to one action is
// taken from whichever had it by default.
func newKeymap(remapped map[string]string) (keymap, []error) {
	var problems []error
	chosen := map[action][]string{}
	var taken []string
	for _, name := range slices.Sorted(maps.Keys(remapped)) {
		if err := CheckKeys(name, remapped[name]); err != nil {
			problems = append(problems, err)
			continue
		}
		chosen[action(name)] = splitKeys(remapped[name])
		taken = append(taken, chosen[action(name)]...)
	}
	keys := keymap{}
	for _, b := range defaultBindings {
		names, ok := chosen[b.action]
		if !ok {
			names = slices.DeleteFunc(splitKeys(b.keys), func(name string) bool { return slices.Contains(taken, name) })
		}
		keys[b.action] = key.NewBinding(key.WithKeys(names...))
	}
	return keys, problems
}

// splitKeys reads a list of keys as a person writes it: in any case, perhaps with commas, or "none".
func splitKeys(list string) []string {
	names := strings.Fields(list)
	for i, name := range names {
		if utf8.RuneCountInString(name) > 1 {
			names[i] = strings.ToLower(strings.TrimSuffix(name, ","))
		}
	}
	if slices.Contains(names, "ctrl+/") && !slices.Contains(names, "ctrl+_") {
		names = append(names, "ctrl+_")
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "none" })
}

const namedKeys = "enter esc tab space backspace delete insert home end up down left right pgup pgdown " +
	"f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12"

// CheckKeys reports whether a remapping names an action and keys that exist.
func CheckKeys(name, keys string) error {
	var actions []string
	for _, b := range defaultBindings {
		actions = append(actions, string(b.action))
	}
	if !slices.Contains(actions, name) {
		err := fmt.Errorf("%s%s names no action", config.KeyPrefix, name)
		return hint.Add(err, "the actions are %s", strings.Join(actions, ", "))
	}
	for _, written := range splitKeys(keys) {
		if !isKey(written) {
			err := fmt.Errorf("%s%s: %q is not a key", config.KeyPrefix, name, written)
			return hint.Add(err, `write keys like "ctrl+x alt+a f2", or "none"`)
		}
	}
	return nil
}

func isKey(name string) bool {
	for _, modifier := range []string{"ctrl+", "alt+", "shift+"} {
		name = strings.TrimPrefix(name, modifier)
	}
	return utf8.RuneCountInString(name) == 1 || slices.Contains(strings.Fields(namedKeys), name)
}

func (k keymap) matches(msg tea.KeyPressMsg, a action) bool { return key.Matches(msg, k[a]) }

// label is the short form of an action's first key, such as "^Y", or "" if it has none.
func (k keymap) label(a action) string {
	if names := k[a].Keys(); len(names) > 0 {
		return shortKey(names[0])
	}
	return ""
}

// keyOrMenu names how to reach an action: its key, or else the menu's.
func (k keymap) keyOrMenu(a action) string {
	if label := k.label(a); label != "" {
		return label
	}
	return k.label(actMenu)
}

// labels lists all of an action's keys.
func (k keymap) labels(a action) string {
	var labels []string
	for _, name := range k[a].Keys() {
		// Ctrl+_ is only how some terminals send Ctrl+/.
		if name != "ctrl+_" {
			labels = append(labels, shortKey(name))
		}
	}
	return strings.Join(labels, " ")
}

func shortKey(name string) string {
	if rest, ok := strings.CutPrefix(name, "ctrl+"); ok && len(rest) == 1 {
		return "^" + strings.ToUpper(rest)
	}
	return name
}

// step returns how far a key moves in a list that shows page rows, or 0.
func (k keymap) step(msg tea.KeyPressMsg, page int) int {
	switch {
	case k.matches(msg, actUp):
		return -1
	case k.matches(msg, actDown):
		return 1
	case k.matches(msg, actPageUp):
		return -max(1, page)
	case k.matches(msg, actPageDown):
		return max(1, page)
	}
	return 0
}
