package tui

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"

	. "mull/internal/dev/testkit"
)

// slowScreen is the browser on a machine where one frame takes longer than a burst lasts.
type slowScreen struct {
	*model
	frames int
}

func (s *slowScreen) Init() tea.Cmd { return nil }

func (s *slowScreen) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	_, cmd := s.model.Update(msg)
	return s, cmd
}

func (s *slowScreen) View() tea.View {
	s.frames++
	time.Sleep(3 * burstTime)
	return tea.NewView("")
}

func TestABurstCostsFewFramesHoweverSlowTheyAre(t *testing.T) {
	m := demoModel(t, "emoji")
	f := newForm(m, formWords{}, "", nil)
	f.anchors = &anchorField{}
	m.stack = append(m.stack, f)
	f.setFocus(rationaleField)
	half := strings.Repeat("word ", 100)

	// The clock of this test moves only when everything waits.
	synctest.Test(t, func(t *testing.T) {
		screen := &slowScreen{model: m}
		program := tea.NewProgram(screen, tea.WithInput(nil), tea.WithOutput(io.Discard), tea.WithoutSignalHandler(),
			tea.WithoutRenderer(), tea.WithFilter(m.gatherBursts))
		go func() {
			// The other message ends the first burst early, which leaves its timer running.
			for _, text := range []string{half, half} {
				for _, r := range text {
					program.Send(tea.KeyPressMsg{Code: r, Text: string(r)})
				}
				program.Send(tea.FocusMsg{})
			}
			time.Sleep(time.Minute)
			program.Quit()
		}()
		_, err := program.Run()
		Equal(t, "the error", err, nil)
		Equal(t, "the text", f.wholeRationale(), half+half)
		if screen.frames > 20 {
			t.Errorf("%d keys took %d frames", 2*len(half), screen.frames)
		}
	})
}
