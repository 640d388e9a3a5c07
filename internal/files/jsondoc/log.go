package jsondoc

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"mull/internal/files/safefile"
)

// MonthlyLog is a folder with a file of JSON lines for each of the last two years' months.
type MonthlyLog[T any] string

const monthName = "2006-01.jsonl"

// Append adds an entry to the file of its time.
func (l MonthlyLog[T]) Append(at time.Time, entry T) error {
	const keptMonths = 24
	path := filepath.Join(string(l), at.Local().Format(monthName))
	if !safefile.Exists(path) {
		safefile.KeepNewest(string(l), keptMonths-1)
	}
	return safefile.Append(path, Marshal(entry))
}

// Read returns the entries, from the month of since on, that pass the test. It skips torn lines.
func (l MonthlyLog[T]) Read(since time.Time, keep func(T) bool) []T {
	var entries []T
	firstName := since.Local().Format(monthName)
	files, _ := os.ReadDir(string(l))
	for _, file := range files {
		if file.Name() < firstName {
			continue
		}
		data, _ := os.ReadFile(filepath.Join(string(l), file.Name()))
		for line := range bytes.Lines(data) {
			var entry T
			err := json.Unmarshal(line, &entry)
			if err == nil && keep(entry) {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

// Remove takes out the entries that pass the test. Torn lines go too, since they might hold part of one.
func (l MonthlyLog[T]) Remove(drop func(T) bool) error {
	var failures []error
	files, _ := os.ReadDir(string(l))
	for _, file := range files {
		path := filepath.Join(string(l), file.Name())
		data, _ := os.ReadFile(path)
		var kept []byte
		for line := range bytes.Lines(data) {
			var entry T
			err := json.Unmarshal(line, &entry)
			if err == nil && !drop(entry) {
				kept = append(kept, line...)
			}
		}
		if len(kept) < len(data) {
			failures = append(failures, safefile.Write(path, kept))
		}
	}
	return errors.Join(failures...)
}
