package seeds

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/project"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// Errors that callers tell apart.
var (
	ErrNoTitle   = errors.New("a seed needs a title")
	ErrDuplicate = errors.New("a seed with this title about the same code exists")
)

// Write adds a seed, unless the scope already has one with the same title and anchors.
func (s *Store) Write(scope Scope, content Content, ttlHours float64) (written Seed, err error) {
	content, err = content.checked()
	if err != nil {
		return Seed{}, err
	}
	content.Anchors = relativeToRoot(content.Anchors, scope.project)
	err = s.change(func(tx *transaction) error {
		written, err = tx.add(scope, content, ttlHours)
		return err
	})
	return written, err
}

// add writes a new seed, with its fields in cc-reflection's order. With ErrDuplicate it returns the seed in the way.
func (tx *transaction) add(scope Scope, content Content, ttlHours float64) (Seed, error) {
	if duplicate, err := tx.findDuplicate(scope, content.dedupeKey(), ""); err != nil {
		return duplicate, err
	}
	session, err := tx.sessionFolder(scope.session)
	if err != nil {
		return Seed{}, err
	}
	now := tx.now()
	id := fmt.Sprintf("seed-%d-%s", now.UnixMilli(), randomSuffix())

	doc := jsondoc.Empty.Set("id", id)
	doc = doc.Set("title", content.Title)
	doc = setUnlessEmpty(doc, "rationale", content.Rationale)
	doc = doc.Set("anchors", anchorDocs(content.Anchors))
	doc = setUnlessEmpty(doc, "options_hint", content.OptionsHint)
	doc = doc.Set("ttl_hours", ttlHours)
	doc = doc.Set("created_at", timestamp(now))
	doc = doc.Set("dedupe_key", content.dedupeKey())
	doc = doc.Set("session_id", session)
	doc = doc.Set("project_hash", scope.hashes[0])
	doc = setUnlessEmpty(doc, "kind", content.Kind)
	if content.parked {
		doc = doc.Set("origin", originDraft)
	} else if content.suggested {
		doc = doc.Set("origin", originSuggested)
	}
	return tx.put(filepath.Join(tx.seedsDir(), session, id+".json"), content.withExtraFields(doc))
}

// Park keeps a draft as a seed that never falls asleep. Parking it again finds the same seed.
func (s *Store) Park(scope Scope, draft string, ttlHours float64) (parked Seed, isNew bool, err error) {
	const titleLength = 80
	firstLine, _, _ := strings.Cut(strings.TrimSpace(text.Printable(draft)), "\n")
	title := text.Clip(strings.Join(strings.Fields(firstLine), " "), titleLength)
	parked, err = s.Write(scope, Content{Title: cmp.Or(title, "Draft"), Rationale: draft, parked: true}, ttlHours)
	if errors.Is(err, ErrDuplicate) {
		parked, err = s.Wake(parked.ID)
		return parked, false, err
	}
	return parked, true, err
}

// EditAsText is Edit with the content of a file; see ParseContent.
func (s *Store) EditAsText(scope Scope, id string, data []byte) (Seed, error) {
	content, err := ParseContent(data)
	if err != nil {
		return Seed{}, err
	}
	return s.Edit(scope, id, content)
}

// Edit replaces what a person wrote in a seed. Its id, age and conclusions stay.
func (s *Store) Edit(scope Scope, id string, content Content) (Seed, error) {
	content, err := content.checked()
	if err != nil {
		return Seed{}, err
	}
	return s.update(id, func(tx *transaction, seed Seed) (jsondoc.Doc, error) {
		doc := seed.doc
		before := seed.Content()
		content.parked = seed.Parked
		content.Anchors = keepStored(content.Anchors, seed.Anchors)
		if !slices.Equal(content.Anchors, seed.Anchors) {
			content.Anchors = relativeToRoot(content.Anchors, scope.project)
			doc = doc.Set("anchors", anchorDocs(content.Anchors))
		}
		for _, field := range []struct{ name, before, after string }{
			{"title", before.Title, content.Title},
			{"rationale", before.Rationale, content.Rationale},
			{"options_hint", before.OptionsHint, content.OptionsHint},
			{"kind", before.Kind, content.Kind},
		} {
			if field.after != field.before {
				doc = setUnlessEmpty(doc, field.name, field.after)
			}
		}
		if key := content.dedupeKey(); key != before.dedupeKey() {
			if !scope.Contains(&seed.Entry) {
				// A seed of another project is compared with that project's seeds.
				scope = Scope{hashes: []string{seed.ProjectHash}, session: seed.SessionID}
			}
			if _, err := tx.findDuplicate(scope, key, seed.ID); err != nil {
				return "", err
			}
			doc = doc.Set("dedupe_key", key)
		}
		return content.withExtraFields(doc), nil
	})
}

// keepStored swaps each anchor that did not change for the stored one, unknown fields and all.
func keepStored(edited, stored []Anchor) []Anchor {
	edited = slices.Clone(edited)
	for i := range edited {
		for _, original := range stored {
			visible := original
			visible.stored = ""
			if edited[i] == visible {
				edited[i] = original
			}
		}
	}
	return edited
}

// findDuplicate returns ErrDuplicate, with the seed in the way.
func (tx *transaction) findDuplicate(scope Scope, key, exceptID string) (Seed, error) {
	listing, err := tx.scan()
	if err != nil {
		return Seed{}, err
	}
	for _, entry := range listing.entries {
		if entry.DedupeKey != key || entry.ID == exceptID || !scope.Contains(entry) {
			continue
		}
		verb := "edit"
		if entry.Freshness(tx.now()) >= Asleep {
			verb = "wake"
		}
		err := fmt.Errorf("%w: %s", ErrDuplicate, entry.ID)
		return Seed{Entry: *entry}, hint.Add(err, "run: mull seed %s %s", verb, entry.ShortID())
	}
	return Seed{}, nil
}

// dedupeKey follows cc-reflection's formula, JavaScript's "undefined" included.
func (c Content) dedupeKey() string {
	if c.parked {
		// Different drafts often share a first line.
		return project.Hash(originDraft + ":" + c.Rationale)
	}
	var anchors []string
	for _, anchor := range anchorDocs(c.Anchors) {
		spelled := func(field string) string {
			if value := anchor.Get(field); value.Exists() {
				return value.String()
			}
			return "undefined"
		}
		anchors = append(anchors, spelled("path")+":"+spelled("context_start_text"))
	}
	return project.Hash(c.Title + ":" + strings.Join(anchors, "|") + ":" + c.OptionsHint)
}

// storeFields are set by the store, never copied from a file that a seed is written from.
var storeFields = []string{
	"id", "title", "rationale", "anchors", "options_hint", "kind",
	"created_at", "dedupe_key", "session_id", "project_hash",
	"status", "expansions", "origin", "woken_at", "plan_status", "background",
	"is_outdated", "freshness_tier",
}

// withExtraFields copies into doc the fields of the content's source that mull does not know.
func (c Content) withExtraFields(doc jsondoc.Doc) jsondoc.Doc {
	gjson.Parse(string(c.source)).ForEach(func(name, value gjson.Result) bool {
		if !slices.Contains(storeFields, name.Str) {
			doc = doc.SetField(name.Str, jsondoc.Doc(value.Raw))
		}
		return true
	})
	return doc
}

func setUnlessEmpty(doc jsondoc.Doc, field, value string) jsondoc.Doc {
	if value == "" {
		return doc.Delete(field)
	}
	return doc.Set(field, value)
}

func randomSuffix() string {
	suffix := make([]byte, 7)
	for i := range suffix {
		suffix[i] = idAlphabet[rand.IntN(len(idAlphabet))]
	}
	return string(suffix)
}
