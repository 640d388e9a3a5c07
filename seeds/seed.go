// Package seeds is the seed store, kept in cc-reflection's format and shared with it.
//
// Start at Open. Every change is atomic, holds the store's lock, and keeps the
// fields that it does not know. A damaged file is reported and left as it is.
package seeds

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
)

const (
	maxSeedSize safefile.Limit = 8 * safefile.MB
	timeLayout                 = "2006-01-02T15:04:05.000Z"
	originDraft                = "draft"
)

// Entry is what a list needs to know about a seed.
type Entry struct {
	ID    string
	Title string
	Kind  string
	// Path is the seed's file, and Version changes whenever that file does.
	Path    string
	Version uint64
	// Since is when the seed was written or last woken, in Unix milliseconds.
	Since int64
	// TTLHours is how long the seed stays awake. With 0 it never falls asleep.
	TTLHours    float64
	ProjectHash string
	SessionID   string
	DedupeKey   string
	Archived    bool
	// Parked is set for a draft that the user put aside.
	Parked bool
	// Suggested is set for a seed that mull made from history, unasked.
	Suggested     bool
	PlanWaiting   bool
	PlanDismissed bool
	PlanInserted  bool
	Expanded      bool
	// Ended is "done" or "settled" for a seed that was archived for that, and Outcome the evidence or the conclusion.
	Ended, Outcome string
}

// Seed is a whole seed.
type Seed struct {
	Entry
	Rationale   string
	OptionsHint string
	Anchors     []Anchor
	Expansions  []Expansion
	doc         jsondoc.Doc
}

// Expansion is what one investigation of a seed concluded.
type Expansion struct {
	Timestamp  string `json:"timestamp"`
	Conclusion string `json:"conclusion"`
	ResultPath string `json:"result_path,omitempty"`
}

// Load reads the whole seed as it is on disk now.
func (e *Entry) Load() (Seed, error) {
	seed, err := readSeed(e.Path)
	seed.Version = e.Version
	return seed, err
}

// ShortID is the random end of the id, which is enough to name the seed in a command.
func (e *Entry) ShortID() string { return e.ID[strings.LastIndexByte(e.ID, '-')+1:] }

// OffersPlan reports whether a saved plan, if there is one, stands for the seed when it is
// inserted as it is. A dismissed plan does not, and for a parked draft only a waiting one.
func (e *Entry) OffersPlan() bool {
	if e.PlanWaiting {
		return true
	}
	return !e.PlanDismissed && !e.Parked
}

// MarshalJSON gives the seed as it is stored.
func (s Seed) MarshalJSON() ([]byte, error) { return s.doc.MarshalJSON() }

// Listed gives the seed's JSON with the fields that listings add.
func (s Seed) Listed(now time.Time) jsondoc.Doc {
	doc := s.doc
	if doc.Get("status").Type == gjson.Null {
		doc = doc.Set("status", "active")
	}
	return doc.Set("is_outdated", s.Outdated(now)).Set("freshness_tier", s.Freshness(now).Emoji())
}

func readSeed(path string) (Seed, error) {
	data, err := maxSeedSize.Read(path)
	if err != nil {
		return Seed{}, &damageError{path, err}
	}
	doc, err := jsondoc.Parse(data)
	if err != nil {
		return Seed{}, &damageError{path, err}
	}
	seed, err := parseSeed(doc)
	if err != nil {
		return Seed{}, &damageError{path, err}
	}
	seed.Path = path
	return seed, nil
}

// damageError names a file of the store that cannot be read.
type damageError struct {
	path  string
	cause error
}

func (e *damageError) Error() string { return fmt.Sprintf("cannot read %s: %v", e.path, e.cause) }
func (e *damageError) Unwrap() error { return e.cause }

func parseSeed(doc jsondoc.Doc) (Seed, error) {
	fields := gjson.Parse(string(doc)).Map()
	// Entries outlive the document, and a substring would keep all of it in memory.
	copied := func(name string) string { return strings.Clone(fields[name].String()) }
	written, ok := timeOfID(fields["id"].Str)
	if !ok {
		return Seed{}, errors.New(`its "id" is missing or not of the form seed-TIME-LETTERS`)
	}
	if strings.TrimSpace(fields["title"].Str) == "" {
		return Seed{}, errors.New(`its "title" is missing or not text`)
	}
	seed := Seed{
		Entry: Entry{
			ID:            copied("id"),
			Title:         copied("title"),
			Kind:          copied("kind"),
			Since:         written,
			TTLHours:      fields["ttl_hours"].Float(),
			ProjectHash:   copied("project_hash"),
			SessionID:     copied("session_id"),
			DedupeKey:     copied("dedupe_key"),
			Archived:      fields["status"].Str == "archived",
			Parked:        fields["origin"].Str == originDraft,
			Suggested:     fields["origin"].Str == originSuggested,
			PlanWaiting:   fields["plan_status"].Str == string(PlanWaiting),
			PlanInserted:  fields["plan_status"].Str == string(PlanInserted),
			PlanDismissed: fields["plan_status"].Str == string(PlanDismissed),
		},
		Rationale:   fields["rationale"].String(),
		OptionsHint: fields["options_hint"].String(),
		Anchors:     parseAnchors(fields["anchors"]),
		doc:         doc,
	}
	if woken, err := time.Parse(time.RFC3339, fields["woken_at"].Str); err == nil {
		seed.Since = max(written, woken.UnixMilli())
	}
	for _, item := range fields["expansions"].Array() {
		seed.Expansions = append(seed.Expansions, Expansion{
			Timestamp:  item.Get("timestamp").Str,
			Conclusion: item.Get("conclusion").String(),
			ResultPath: item.Get("result_path").Str,
		})
	}
	if seed.Archived {
		seed.Ended = copied("outcome")
		seed.Outcome = copied("outcome_note")
	}
	seed.Expanded = len(seed.Expansions) > 0
	return seed, nil
}

const idAlphabet = "0123456789abcdefghijklmnopqrstuvwxyz"

// timeOfID checks an id and returns the Unix milliseconds in it.
func timeOfID(id string) (int64, bool) {
	rest, isSeed := strings.CutPrefix(id, "seed-")
	digits, suffix, _ := strings.Cut(rest, "-")
	millis, err := strconv.ParseUint(digits, 10, 63)
	validSuffix := suffix != "" && strings.Trim(suffix, idAlphabet) == ""
	return int64(millis), isSeed && err == nil && validSuffix
}

func timestamp(t time.Time) string { return t.UTC().Format(timeLayout) }
