package audit

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/files/userfile"
	"mull/internal/host"
)

// Memory is an entry that the agent has written for itself.
type Memory struct {
	// File is as the user would know it.
	File, Path    string
	Summary, Text string
	// index is the file that lists the entries, if there is one.
	index string
}

func (a Auditor) memories() (memories []Memory) {
	index := ""
	for _, file := range a.Files {
		if file.Kind == host.MemoryIndex {
			index = file.Path
		}
		if file.Kind != host.MemoryEntry || file.Unread != nil {
			continue
		}
		words := strings.TrimSpace(file.Text)
		firstLine, _, _ := strings.Cut(words, "\n")
		memories = append(memories, Memory{
			File:    a.Name(file.Path),
			Path:    file.Path,
			Summary: cmp.Or(file.Summary, strings.TrimLeft(firstLine, "# "), filepath.Base(file.Path)),
			Text:    words,
			index:   index,
		})
	}
	return memories
}

// Remove takes out the entry and its line in the index, after copying both into backups. restore puts them back.
func (m Memory) Remove(backups string) (restore func() error, err error) {
	entry, err := userfile.Read(m.Path)
	if err != nil {
		return nil, err
	}
	if err := safefile.Backup(backups, m.Path, []byte(entry.Bytes)); err != nil {
		return nil, fmt.Errorf("%s is kept, since it cannot be backed up: %w", m.File, err)
	}
	relist, err := m.unlist(backups)
	if err != nil {
		return nil, fmt.Errorf("%s is kept, since its index cannot be changed: %w", m.File, err)
	}
	if err := os.Remove(m.Path); err != nil {
		return nil, errors.Join(err, relist())
	}
	return func() error {
		if safefile.Exists(m.Path) {
			return fmt.Errorf("%s has been written again; the old one is in %s", m.File, backups)
		}
		return errors.Join(safefile.Write(m.Path, []byte(entry.Bytes)), relist())
	}, nil
}

// unlist takes out the index's lines that link to the entry and to nothing else.
func (m Memory) unlist(backups string) (relist func() error, err error) {
	unchanged := func() error { return nil }
	if m.index == "" {
		return unchanged, nil
	}
	before, err := userfile.Read(m.index)
	if err != nil {
		return nil, err
	}
	content, err := before.Text()
	if err != nil {
		return nil, err
	}
	var kept, removed string
	for line := range strings.Lines(content) {
		links := linkTarget().FindAllStringSubmatch(line, -1)
		if len(links) == 1 && filepath.Clean(links[0][1]) == filepath.Base(m.Path) {
			removed += line
		} else {
			kept += line
		}
	}
	if removed == "" {
		return unchanged, nil
	}
	if err := safefile.Backup(backups, m.index, []byte(before.Bytes)); err != nil {
		return nil, err
	}
	after := before.WithText(kept)
	return func() error { return putBack(before, after, removed) }, safefile.Write(m.index, []byte(after.Bytes))
}

// putBack restores the index. If the agent has written to it meanwhile, the lines go at its end.
func putBack(before, after userfile.File, removed string) error {
	now, err := userfile.Read(before.Path)
	if err != nil {
		return err
	}
	if now == after {
		return safefile.Write(before.Path, []byte(before.Bytes))
	}
	content, err := now.Text()
	if err != nil {
		return err
	}
	if !strings.HasSuffix(content, "\n") {
		content += "\n"
	}
	return safefile.Write(before.Path, []byte(now.WithText(content+removed).Bytes))
}
