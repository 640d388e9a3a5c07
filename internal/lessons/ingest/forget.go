package ingest

import (
	"slices"
	"strings"

	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/decisions"
)

// Forget is the rule for the decisions that this package keeps. It removes what an interrupted run had yet to save,
// if that may rest on the session or, with none named, on any history.
// The lessons with these keys may then be made again, of the evidence that is left.
func Forget(store *lessons.Store, session string, keys []string) error {
	var saved progress
	if err := store.Decisions().Read(decisions.IngestedByModel, &saved); err != nil {
		return err
	}
	known, err := readRecords(store)
	if err != nil {
		return err
	}
	if len(saved.Choices) > 0 || len(saved.Pending) > 0 {
		saved.forget(session)
		if err := store.Decisions().Write(decisions.IngestedByModel, saved); err != nil {
			return err
		}
	}
	if len(keys) == 0 {
		return nil
	}
	for _, key := range keys {
		delete(known, key)
	}
	return known.save(store)
}

func (p *progress) forget(session string) {
	if session == "" || p.Triaged[project.Hash(session)] != 0 {
		p.dropTriage()
	}
	p.Pending = slices.DeleteFunc(p.Pending, func(d draft) bool { return strings.Contains(d.Text, session) })
}
