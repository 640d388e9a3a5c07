package ingest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/decisions"
)

// ledger is a file in which a kind of ingest remembers what it has done, so that a removed lesson does not return.
type ledger struct {
	store decisions.Store
	kind  decisions.Kind
}

var freeLedger, modelLedger, writtenLedger = decisions.IngestedFree, decisions.IngestedByModel, decisions.Written

func ledgerOf(store *lessons.Store, kind decisions.Kind) ledger {
	return ledger{store.Decisions(), kind}
}

func (l ledger) read(into any) error { return l.store.Read(l.kind, into) }

func (l ledger) write(from any) error { return l.store.Write(l.kind, from) }

// Forget removes what an interrupted run had yet to save, if it may rest on the session or, with none named, on any history.
// The lessons with these keys may then be made again, of the evidence that is left.
func Forget(store *lessons.Store, session string, keys []string) error {
	var p progress
	book, known := ledgerOf(store, modelLedger), map[string]made{}
	err := cmp.Or(book.read(&p), ledgerOf(store, freeLedger).read(&known))
	if err == nil && len(p.Choices)+len(p.Pending) > 0 {
		if session == "" || p.Triaged[project.Hash(session)] != 0 {
			p.Triaged, p.Choices = nil, nil
		}
		p.Pending = slices.DeleteFunc(p.Pending, func(d draft) bool { return strings.Contains(d.Text, session) })
		err = book.write(p)
	}
	if maps.DeleteFunc(known, func(key string, _ made) bool { return slices.Contains(keys, key) }); err == nil && len(keys) > 0 {
		err = ledgerOf(store, freeLedger).write(known)
	}
	return err
}
