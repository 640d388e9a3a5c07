package state

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/safefile"
)

// merger leaves in to whatever must be kept of the file from. Running it twice does no harm.
type merger func(from, to string) error

func (m move) carryOut() error {
	old, err := os.Lstat(m.from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	switch {
	case m.merge == nil:
		return os.RemoveAll(m.from)
	case !safefile.Exists(m.to):
		if err := os.MkdirAll(filepath.Dir(m.to), safefile.DirMode); err != nil {
			return err
		}
		return os.Rename(m.from, m.to)
	case old.IsDir():
		err = m.eachEntry()
	default:
		err = m.merge(m.from, m.to)
	}
	if err != nil {
		return err
	}
	if err := os.Remove(m.from); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (m move) eachEntry() error {
	entries, err := os.ReadDir(m.from)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		inner := move{filepath.Join(m.from, entry.Name()), filepath.Join(m.to, entry.Name()), m.merge}
		if err := inner.carryOut(); err != nil {
			return err
		}
	}
	return nil
}

// keepNewer is for a file that holds the latest state of something.
func keepNewer(from, to string) error {
	old, oldErr := os.Lstat(from)
	current, currentErr := os.Lstat(to)
	if err := errors.Join(oldErr, currentErr); err != nil {
		return err
	}
	if old.ModTime().After(current.ModTime()) {
		return os.Rename(from, to)
	}
	return nil
}

// keepBoth is for the user's text.
func keepBoth(from, to string) error {
	extension := filepath.Ext(to)
	return os.Rename(from, safefile.UnusedName(strings.TrimSuffix(to, extension)+"_", extension))
}

// uniteLines is for a log. It only appends, since other processes may be appending too.
func uniteLines(from, to string) error {
	old, current, err := readBoth(from, to)
	if err != nil {
		return err
	}
	present := map[string]bool{"": true}
	for line := range strings.SplitSeq(string(current), "\n") {
		present[line] = true
	}
	missing := slices.DeleteFunc(strings.Split(string(old), "\n"), func(line string) bool { return present[line] })
	if len(missing) == 0 {
		return nil
	}
	return safefile.Append(to, []byte(strings.Join(missing, "\n")))
}

// uniteJSON is for a file of decisions, of which none may be lost.
func uniteJSON(from, to string) error {
	old, current, err := readBoth(from, to)
	switch {
	case err != nil:
		return err
	case !json.Valid(old):
		return keepBoth(from, to)
	case !json.Valid(current):
		return fmt.Errorf("%s cannot be added to %s, which is not valid JSON", from, to)
	}
	return safefile.Write(to, unite(current, old))
}

// unite joins two objects field by field and two lists item by item. Of other values, the later one wins.
// It never decodes a number, since the hashes in these files do not fit a float.
func unite(earlier, later json.RawMessage) json.RawMessage {
	var fields, laterFields map[string]json.RawMessage
	if json.Unmarshal(earlier, &fields) == nil && json.Unmarshal(later, &laterFields) == nil && fields != nil {
		for name, value := range laterFields {
			fields[name] = unite(fields[name], value)
		}
		united, _ := json.Marshal(fields) // Each part is valid JSON.
		return united
	}
	var items, laterItems []json.RawMessage
	if json.Unmarshal(earlier, &items) == nil && json.Unmarshal(later, &laterItems) == nil {
		united, _ := json.Marshal(distinct(append(items, laterItems...)))
		return united
	}
	return later
}

func distinct(items []json.RawMessage) []json.RawMessage {
	kept := []json.RawMessage{}
	seen := map[string]bool{}
	for _, item := range items {
		compact, _ := json.Marshal(item)
		if !seen[string(compact)] {
			kept = append(kept, item)
		}
		seen[string(compact)] = true
	}
	return kept
}

func readBoth(from, to string) (old, current []byte, err error) {
	old, oldErr := os.ReadFile(from)
	current, currentErr := os.ReadFile(to)
	return old, current, errors.Join(oldErr, currentErr)
}
