package tui

import (
	"context"
	"fmt"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"mull/internal/text"
)

// loadOffer finds out whether to offer a model's reading of the user's messages.
func (m *model) loadOffer() tea.Cmd {
	if m.withoutAgent || m.scope.All {
		return nil
	}
	a := m.app
	return m.load(func(context.Context) event {
		offer, isOpen := a.OfferReading()
		return func() tea.Cmd {
			if isOpen {
				m.offer = &offer
			}
			return nil
		}
	})
}

// offerCommands have keys of their own, so that no habit can spend money.
func (m *model) offerCommands() []command {
	if m.offer == nil {
		return nil
	}
	return []command{
		{actFindRepeats, "", "Have a model find your repeats, for about " + m.offer.Estimate, m.acceptOffer},
		{actDecline, "", "Decline to have a model find your repeats", m.declineOffer},
	}
}

// offerLines take the line above the keys while nothing else needs it.
func (m *model) offerLines(width int) []string {
	if m.offer == nil || m.top() != m.seeds {
		return nil
	}
	keys := fmt.Sprintf("  %s yes%s%s no", m.keys.keyOrMenu(actFindRepeats), m.theme.dot, m.keys.keyOrMenu(actDecline))
	question := fmt.Sprintf("Have %s find what you keep repeating in %s, for about %s?",
		m.offer.Reader, text.Count(m.offer.Messages, "message"), m.offer.Estimate)
	if ansi.StringWidth(question+keys) > width {
		question = "Have a model find your repeats, for about " + m.offer.Estimate + "?"
	}
	return []string{m.theme.dim.Render(m.theme.cut(question+keys, width))}
}

func (m *model) acceptOffer() tea.Cmd {
	return doWithResult(m, m.app.StartReading, func(ended <-chan error) tea.Cmd {
		m.offer = nil
		await := func() tea.Msg { return m.readingEnded(<-ended) }
		return tea.Batch(await, m.say("Reading your messages in the background; you can leave"))
	})
}

func (m *model) readingEnded(err error) event {
	return func() tea.Cmd {
		if err != nil {
			return m.fail(err)
		}
		return m.say("Your messages are read; " + m.keys.keyOrMenu(actLearn) + " keeps a repeat as a rule")
	}
}

func (m *model) declineOffer() tea.Cmd {
	return m.do(m.app.DeclineReading, func() tea.Cmd {
		m.offer = nil
		return m.say(`It is not offered again; "mull lesson ingest --repeats" still does it`)
	})
}
