// Package tui is the browser: the tabs, the agent's pane and the plan review.
//
// Start at Run. One model owns a stack of screens. A screen lists the commands that
// work right now, and that one list feeds the keys, the footer and the menu.
//
// Each tab has a NAME_tab.go for its state, and most have a NAME_commands.go and a NAME_view.go.
// A *_sheet.go lays out one seed, lesson or session. Rules that join stores are in internal/app.
package tui

import (
	"context"
	"errors"
	"os"

	tea "charm.land/bubbletea/v2"

	"mull/internal/history"
	"mull/internal/host"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/system/clock"
	"mull/seeds"
)

// maxFPS is Bubble Tea's limit. It draws only on a tick, so this bounds a key's delay.
const maxFPS = 120

// Options say what to browse.
type Options struct {
	Dirs    config.Dirs
	Config  config.Config
	Project project.Project
	Store   *seeds.Store
	Scope   seeds.Scope
	History *history.Store
	// PromptFile receives what the user chooses. Without one, Run returns the text.
	PromptFile   string
	Conversation host.Session
	// Expand is a seed to hand to the agent at once, with no list to come back to.
	Expand *seeds.Entry
	// Enhance is a draft to hand to the agent in the same way.
	Enhance string
	// WithoutAgent makes Enter insert a seed as it is.
	WithoutAgent bool
	// Welcome is shown until the first key.
	Welcome string
}

// Run shows the browser until the user leaves or ctx ends. Either way no process
// is left and the terminal is as it was.
func Run(ctx context.Context, options Options) (chosen string, err error) {
	terminal, err := openTerminal()
	if err != nil {
		return "", err
	}
	defer terminal.close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	m, err := newModel(ctx, options, terminal, clock.System())
	if err != nil {
		return "", err
	}
	defer m.close()
	m.resize(terminal.size())

	program := tea.NewProgram(m,
		tea.WithContext(ctx),
		tea.WithoutSignalHandler(),
		tea.WithOutput(withoutLineFeeds{terminal.output}),
		tea.WithFilter(m.gatherBursts),
		tea.WithFPS(maxFPS),
		tea.WithColorProfile(colorProfile(os.Environ())),
	)
	_, err = program.Run()
	endedByContext := ctx.Err() != nil && !errors.Is(err, tea.ErrProgramPanic)
	if err != nil && !endedByContext {
		return "", err
	}
	return m.chosen, m.exitErr
}
