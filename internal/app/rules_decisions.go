package app

import (
	"context"
	"fmt"

	"mull/internal/history"
	"mull/internal/project/decisions"
)

// keeper takes one kind of decision through new rules, which may give what it names another name.
// Either function may be nil.
type keeper struct {
	// pin ties the decisions to places in the transcripts, before the index is derived again.
	pin func(context.Context) error
	// move gives the decisions the new ids of their tasks and fixes, as each session is derived again.
	move func(history.Moves) error
}

func (a *App) keeperOf(kind decisions.Kind) (keeper, error) {
	switch kind {
	case decisions.IngestedFree:
		return keeper{pin: a.Ingest().BeforeRederive}, nil
	case decisions.Dismissed:
		return keeper{pin: a.Suggest().PinDismissed}, nil
	case decisions.Muted:
		return keeper{move: a.Recall().MoveMuted}, nil
	case decisions.Declared:
		// History moves these itself, since it needs them to sum up a session.
		return keeper{}, nil
	case decisions.Forgotten, decisions.IngestedByModel, decisions.Written, decisions.RepeatsOffered, decisions.RepeatsRead:
		// They name sessions, records, commits and lessons, whose names no rule changes.
		return keeper{}, nil
	case decisions.Retention, decisions.Triggers:
		return keeper{}, nil
	}
	return keeper{}, fmt.Errorf("mull does not know how to keep the decisions of kind %q under new rules", kind.Name)
}

// keepers has one for every kind of decision.
type keepers []keeper

func (a *App) keepers() (keepers, error) {
	var all keepers
	for _, kind := range decisions.Kinds {
		k, err := a.keeperOf(kind)
		if err != nil {
			return nil, err
		}
		all = append(all, k)
	}
	return all, nil
}

func (all keepers) pin(ctx context.Context) error {
	for _, k := range all {
		if k.pin == nil {
			continue
		}
		if err := k.pin(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (all keepers) move(moves history.Moves) error {
	for _, k := range all {
		if k.move == nil {
			continue
		}
		if err := k.move(moves); err != nil {
			return err
		}
	}
	return nil
}
