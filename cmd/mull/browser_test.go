package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	. "mull/internal/dev/testkit"
)

const promptFile = "tmp/claude-prompt-1.md"

// twoSeeds has "Money…" first in the list and "Stock…" second.
func twoSeeds(t *testing.T) (h *Home, money string) {
	t.Helper()
	t.Parallel()
	h = NewHome(t, binary)
	h.PlantSeed("stock", `"Stock can go below zero"`, time.Hour)
	return h, h.Seed("Money is rounded twice", "Totals drift by a penny.", "src/cart.ts", "export function total", "}")
}

func openBrowser(h *Home, draft string) *Terminal {
	h.T.Helper()
	term := OpenTerminal(h.T, h.Command(h.Mull, h.Write(promptFile, draft)), 120, 30)
	term.Wait("mull · shop")
	return term
}

// choose runs a line of the menu.
func choose(term *Terminal, title string) {
	term.Press(Ctrl('o'), "Menu")
	term.Press(title, "▌ "+title)
	term.Send(Enter)
}

func TestInsertingASeedKeepsTheDraftAbove(t *testing.T) {
	h, _ := twoSeeds(t)
	term := openBrowser(h, "my draft")
	term.Wait("draft  my draft", "Totals drift by a penny.", "src/cart.ts:2-4", "3    return round(")
	term.Send(Ctrl('y'))
	term.Exit(0)
	Equal(t, "prompt", h.Read(promptFile), "my draft\n\nNote (from a seed): Money is rounded twice\n\nTotals drift by a penny.\n\nCode: src/cart.ts:2-4")
}

func TestCancellingLeavesTheFileAndTheTerminal(t *testing.T) {
	t.Parallel()
	for name, key := range map[string]string{"esc": "\x1b", "ctrl+c": Ctrl('c')} {
		t.Run(name, func(t *testing.T) {
			h, _ := twoSeeds(t)
			const draft = "\ufeffodd \xff bytes\r\n\r\n"
			parent := `trap 'echo PARENT INTERRUPTED' INT; stty -g > ../before; mull "$1"; echo "exit $?"; stty -g > ../after`
			term := OpenTerminal(t, h.Command("sh", "-c", parent, "sh", h.Write(promptFile, draft)), 120, 30)
			term.Wait("Totals drift")
			term.Send(key)
			Equal(t, "screen", strings.TrimSpace(term.Exit(0)), "exit 0")
			Equal(t, "prompt", h.Read(promptFile), draft)
			Equal(t, "terminal settings", h.Read("after"), h.Read("before"))
			for _, mode := range []ansi.Mode{ansi.ModeAltScreenSaveCursor, ansi.ModeMouseButtonEvent, ansi.ModeBracketedPaste} {
				Equal(t, "a terminal mode is left on", term.ModeSet(mode), false)
			}
		})
	}
}

func TestAloneTheChosenTextIsPrinted(t *testing.T) {
	h, _ := twoSeeds(t)
	term := OpenTerminal(t, h.Command("sh", "-c", "mull > ../out"), 120, 30)
	term.Wait("^Y print")
	term.Send(Down + Ctrl('y'))
	term.Exit(0)
	Equal(t, "stdout", h.Read("out"), "Note (from a seed): Stock can go below zero\n")
}

func TestSearchFindsTitlesThenRationales(t *testing.T) {
	h, _ := twoSeeds(t)
	term := openBrowser(h, "")
	term.Press("stkzero", "1 of 2", "▌🌱 Stock")
	term.Send(Esc)
	term.WaitGone("stkzero")
	term.Press("penny", "▌🌱 Money", "in text")
	term.Press("?", "penny?", "No seed matches")
}

func TestStrayInputNeitherTypesNorActs(t *testing.T) {
	h, _ := twoSeeds(t)
	term := openBrowser(h, "")
	term.Wait("Totals drift")
	const mouse, focus, extendedKeys, reports = "\x1b[<35;10;5M\x1b[<2;9;9m\x1b[M#!!", "\x1b[I\x1b[O", "\x1b[57441;2u\x1b[27;6;120~\x1b[15;5~", "\x1b[?62;22c\x1b[?997;1n"
	term.Send(mouse + focus + extendedKeys + reports)
	term.Press("\x1b[200~mon\x04\x01\x19ey\r\x1b[201~", "> money ", "1 of 2")
	term.Send(Ctrl('c'))
	term.Exit(0)
	Equal(t, "prompt", h.Read(promptFile), "")
	Equal(t, "active seeds", h.Run("seed", "list").Get("#").Int(), 2)
}

func TestTheWheelMovesTheSelection(t *testing.T) {
	h, _ := twoSeeds(t)
	term := openBrowser(h, "")
	term.Press("\x1b[<65;10;6M", "▌🌱 Stock")
	term.Press("\x1b[<64;10;6M", "▌🌱 Money")
}

func TestQuickChangesHitDifferentSeedsAndCanBeUndone(t *testing.T) {
	h, _ := twoSeeds(t)
	term := openBrowser(h, "")
	term.Press(Ctrl('d')+Ctrl('a'), `Archived "Stock`, "No active seeds")
	Equal(t, "seeds left", h.Run("seed", "list", "all").Get("#.freshness_tier").Raw, `["📦"]`)
	term.Press(Ctrl('z')+Ctrl('z'), `Restored "Money`, "Seeds 2", "▌🌱 Money")

	choose(term, "Archive all")
	term.Wait("Archived 2 seeds")
	choose(term, "Delete archived")
	term.Wait("Deleted 2 seeds")
	term.Press(Ctrl('z')+Ctrl('z'), "Seeds 2")

	term.Press(Ctrl('d'), "Seeds 1")
	choose(term, "Restore a deleted")
	term.Press(Enter, "Restored", "Seeds 2")
}

func TestSleepingSeedsCanBeFoundAndWoken(t *testing.T) {
	h, _ := twoSeeds(t)
	h.PlantSeed("old", `"An old thought"`, 100*time.Hour)
	term := openBrowser(h, "")
	term.Wait("1 more is asleep: ^F")
	term.Press(Ctrl('f'), "▌💤 An old thought")
	choose(term, "Wake")
	term.Wait("No seed is asleep")
	Equal(t, "first active seed", h.Run("seed", "list", "active").Get("0.title").Str, "An old thought")
}

func TestSettingsChangeInPlaceAndPersist(t *testing.T) {
	h, _ := twoSeeds(t)
	h.Write(".claude/reflections/config.json", `{"skip_permissions": true}`)
	term := openBrowser(h, "")
	Lacks(t, term.Wait("opus · interactive · 3 turns"), "permissions skipped")
	term.Press(Ctrl('o')+Enter+Down+Enter+Down+Down+Enter, "sonnet · auto · 5 turns")
	term.Press(Down+Enter, "Skip permissions?")
	term.Press(Down+Enter, "permissions skipped")
	term.Send(Ctrl('c'))
	term.Exit(0)
	openBrowser(h, "").Wait("sonnet · auto · 5 turns", "permissions skipped")
}

func TestKeysCanBeRemapped(t *testing.T) {
	h, _ := twoSeeds(t)
	h.Run("config", "set", "keys.archive", "ctrl+d")
	term := openBrowser(h, "")
	Lacks(t, term.Wait("^D archive"), "delete")
	term.Press(Ctrl('d'), `Archived "Money`)
}

func TestANewSeedAppearsWithoutMovingTheSelection(t *testing.T) {
	h, _ := twoSeeds(t)
	term := openBrowser(h, "")
	term.Press(Down, "▌🌱 Stock")
	h.Env = append(h.Env, "CLAUDE_SESSION_ID=a-new-folder")
	h.Seed("Written meanwhile")
	term.Wait("Written meanwhile", "▌🌱 Stock")
	h.Seed("And another")
	term.Wait("And another", "▌🌱 Stock")
}

func TestAStaleCacheIsCorrectedAfterTheFirstFrame(t *testing.T) {
	t.Parallel()
	h, _ := crowdedHome(t)
	h.Run("seed", "list")
	h.PlantSeed("late", `"Unknown to the cache"`, 0)
	openBrowser(h, "").Wait("▌🌱 Unknown to the cache", "Seeds 1001")
}

func TestDamageIsNamedInTheBrowser(t *testing.T) {
	h, _ := twoSeeds(t)
	h.Write(".claude/reflections/seeds/s/seed-1-torn.json", `{"id": `)
	h.Write(".claude/reflections/config.json", `{oops`)
	term := openBrowser(h, "")
	term.Wait("Money", "config.json: invalid JSON")
	choose(term, "Show 2 problems")
	term.Wait("seed-1-torn.json")
	term.Press(Esc+Ctrl('f'), "was not saved", "outdated")
	Equal(t, "config", h.Read(".claude/reflections/config.json"), `{oops`)
}

func TestWritingASeedInTheForm(t *testing.T) {
	t.Parallel()
	h := NewHome(t, binary)
	term := openBrowser(h, "")
	term.Wait("No seeds in this project yet")
	term.Press(Ctrl('t')+Enter, "needs a title")
	term.Press("Why? 日本語"+Tab+" "+Tab+"one"+Enter+"two"+Ctrl('s'), "▌🌱 Why? 日本語")
	seed := h.Run("seed", "list").Get("0")
	Equal(t, "rationale", seed.Get("rationale").Str, "one\ntwo")
	Equal(t, "kind", seed.Get("kind").Str, "engineering")

	term.Press(Ctrl('t')+"half a thought"+Esc, "Not saved")
	choose(term, "Get back")
	term.Wait("▌ half a thought")
}

func TestAParkedDraftComesBackWordForWord(t *testing.T) {
	h, _ := twoSeeds(t)
	const draft = "  # first line\n\n\tsecond @line \n"
	term := openBrowser(h, draft)
	term.Press(Ctrl('s'), "Parked the draft", "▌🌱 # first line")
	Equal(t, "prompt after parking", h.Read(promptFile), "")
	term.Press(Ctrl('z'), "The draft is back", "Seeds 2")
	Equal(t, "prompt after undo", h.Read(promptFile), draft)
	term.Send(Ctrl('s') + Ctrl('y'))
	term.Exit(0)
	Equal(t, "prompt from the seed", h.Read(promptFile), draft)

	term = openBrowser(h, "another draft")
	choose(term, "Get back")
	term.Wait("▌ # first line")
	term.Send(Enter)
	term.Exit(0)
	Equal(t, "prompt from the menu", h.Read(promptFile), draft)
	term = openBrowser(h, "")
	choose(term, "Get back")
	term.Wait("▌ another draft")
}

func TestAnUnwritablePromptNamesARecoveryFile(t *testing.T) {
	h, _ := twoSeeds(t)
	term := OpenTerminal(t, h.Command(h.Mull, h.Write(promptFile, "")), 200, 30)
	term.Wait("Totals drift")
	h.Must(os.Remove(h.Path(promptFile)))
	h.Must(os.Mkdir(h.Path(promptFile), 0o700))
	screen := term.Press(Ctrl('y'), "the text is saved in", ".md\n")
	Contains(t, h.Read(regexp.MustCompile(`saved in (\S+)`).FindStringSubmatch(screen)[1]), "Money is rounded twice")
}

func TestTablesOnATerminal(t *testing.T) {
	h, money := twoSeeds(t)
	h.PlantSeed("codes", `"Red \u001b[31malert\u001b]0;x\u0007"`, 2*time.Hour)
	Contains(t, OpenTerminal(t, h.Command(h.Mull, "seed", "list"), 80, 24).Exit(0), "ID       STATE  AGE  NOTE  TITLE", "codes    fresh  2h         Red alert")
	Contains(t, OpenTerminal(t, h.Command(h.Mull, "seed", "get", money), 80, 24).Exit(0), "Totals drift", "Anchor: src/cart.ts")
}

func TestDemoWithoutClaudeTakesTheSeedAndSaysSo(t *testing.T) {
	t.Parallel()
	h := NewHome(t, binary)
	term := OpenTerminal(t, h.Command(h.Mull, "demo"), 120, 40)
	term.Wait("no claude", "Add a line to the changelog", "in 3 sessions")
	term.Press(Down+Down, "export function total")
	term.Send(Enter)
	Contains(t, term.Exit(0), "No coding agent is on PATH", "before the sale starts on Friday,\n\nNote (from a seed): Money")
}

func TestAFormsTextSurvivesWhenNothingCanBeSaved(t *testing.T) {
	t.Parallel()
	h := NewHome(t, binary)
	h.Write(".claude", "not a folder")
	h.Write(".local", "not a folder")
	term := openBrowser(h, "")
	term.Press(Ctrl('t')+"a thought"+Enter, "cannot create")
	screen := term.Press(Esc, "the text is in", ".md\n")
	Equal(t, "rescued", h.Read(regexp.MustCompile(`is in (\S+)`).FindStringSubmatch(screen)[1]), "a thought")
}
