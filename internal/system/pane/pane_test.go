package pane_test

import (
	"strings"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"

	. "mull/internal/dev/testkit"
)

func run(t *testing.T, script string) *Terminal {
	t.Helper()
	t.Parallel()
	return OpenTerminal(t, NewHome(t, "/absent/mull").Command("bash", "-c", script), 40, 5)
}

func TestTitlesAndLinksLeakNoText(t *testing.T) {
	// The title arrives in two reads, cut inside the character.
	term := run(t, `stty -echo; printf 'a\033]0;\342\234'; read -r; printf '\263 Claude Code\007b\033]8;;file:///✳x\033\\c\033]8;;\033\\'`)
	term.Wait("a")
	term.Send(Enter)
	Equal(t, "screen", strings.TrimSpace(term.Exit(0)), "abc")
}

func TestQueriesAreAnsweredWithoutBlocking(t *testing.T) {
	run(t, `stty raw -echo; for i in {1..3000}; do printf '\033[c'; done; read -r -d c reply; echo "got ${reply:1:2}"`).Wait("got [?")
}

func TestAScrollRegionBelowTheScreenIsClamped(t *testing.T) {
	Contains(t, run(t, `printf '\033[1;50r\033[3S\033[2L\033[Hsurvived'`).Exit(0), "survived")
}

func TestTheWheelScrollsBackUnlessTheProgramWantsIt(t *testing.T) {
	term := run(t, `stty -echo; printf 'line %s\n' {1..9}; read -r; stty raw; printf '\033[?1000h\033[?1006hmouse '; read -r -d M event; echo "${event:1}"`)
	wheel := uv.MouseWheelEvent{X: 2, Y: 1, Button: uv.MouseWheelUp}
	term.Wait("line 9")
	term.Mouse(wheel)
	Contains(t, term.Frame().Lines[0], "line 3")
	term.Press(Enter, "mouse")
	term.Mouse(wheel)
	term.Wait("[<64;3;2")
}
