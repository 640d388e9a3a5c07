package workload

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"mull/internal/files/safefile"
	"mull/internal/host/claude/scripted"
)

// A Live session grows by a turn at a time, as one does while somebody works in it.
type Live struct {
	scripted.Session
	// Transcript is the path of its file.
	Transcript string
	// Messages counts what the person has typed.
	Messages int

	author  *author
	written int
}

// NewLive begins a session in projectDir. Sessions with different names say different things.
func NewLive(claudeDir, projectDir, name string) *Live {
	// Early enough that the last of its records is not in the future.
	session := scripted.Session{ID: scripted.IDFor(name), Dir: projectDir, Start: time.Now().Add(-3 * time.Hour)}
	var seed [32]byte
	copy(seed[:], session.ID)
	author := newAuthor()
	author.random = rand.New(rand.NewChaCha8(seed)) //nolint:gosec // Runs must be comparable.
	author.varyWording()
	return &Live{Session: session, Transcript: session.Path(claudeDir), author: author}
}

// OrdinaryTurn appends a request, some reading, an edit and a check that passes. It returns the prompt.
func (l *Live) OrdinaryTurn() (string, error) {
	prompt := l.beginTurn()
	l.author.pass(checks[0])
	return prompt, l.endTurn()
}

// RoughTurn is the same with a check that fails, its fix, and a correction.
func (l *Live) RoughTurn() (string, error) {
	prompt := l.beginTurn()
	l.author.fail(checks[0])
	l.author.edit()
	l.author.pass(checks[0])
	l.author.correct()
	l.Messages++
	return prompt, l.endTurn()
}

func (l *Live) beginTurn() string {
	l.Messages++
	prompt := l.author.request()
	l.author.explore()
	l.author.edit()
	return prompt
}

func (l *Live) endTurn() error {
	l.author.step("< " + replies[2])
	data, err := l.Session.Transcript(l.author.script.String())
	if err != nil {
		return fmt.Errorf("cannot make up a turn: %w", err)
	}
	added := strings.TrimSuffix(string(data[l.written:]), "\n")
	l.written = len(data)
	return safefile.Append(l.Transcript, []byte(added))
}
