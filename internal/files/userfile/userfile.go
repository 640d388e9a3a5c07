// Package userfile reads a file that a person looks after, so that it can be edited as text
// and saved again the way they saved it. It writes nothing itself.
package userfile

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"unicode/utf8"

	"mull/internal/files/safefile"
	"mull/internal/text"
)

// MaxSize bounds both what Read accepts and what may be saved.
const MaxSize safefile.Limit = 16 * safefile.MB

// File is what lies at a path, or what should. Two Files are equal if nothing differs on disk.
type File struct {
	Path   string
	Exists bool
	// Bytes is the content exactly as it is saved.
	Bytes string
}

// Read returns the file at path. It is no error if there is none.
func Read(path string) (File, error) {
	data, err := MaxSize.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return File{Path: path}, nil
	}
	if err != nil {
		return File{Path: path}, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return File{Path: path, Exists: true, Bytes: string(data)}, nil
}

// Text returns the content with its own line ends. It refuses UTF-16, since the programs
// that these files are for read only UTF-8, and would never see an edit.
func (f File) Text() (string, error) {
	decoded, err := text.DecodeKeepingLineEnds([]byte(f.Bytes))
	wasConverted := err == nil && !utf8.ValidString(f.Bytes)
	if wasConverted || strings.ContainsRune(f.Bytes, 0) {
		return "", errors.New("it is UTF-16; save it as UTF-8")
	}
	return string(decoded), err
}

// Lines is Text for a caller that only finds, adds or removes whole lines of ASCII.
// That harms no other line, whatever its encoding, so a file that Text refuses comes as it is saved.
func (f File) Lines() string {
	content, err := f.Text()
	if err != nil {
		return f.Bytes
	}
	return content
}

// WithText returns the file with an edited version of what Text or Lines gave.
func (f File) WithText(edited string) File {
	if _, err := f.Text(); err != nil {
		return f.WithBytes(edited)
	}
	return f.WithBytes(string(text.EncodeLike([]byte(f.Bytes), []byte(edited))))
}

// WithBytes returns the file with exactly that content.
func (f File) WithBytes(content string) File {
	return File{Path: f.Path, Exists: true, Bytes: content}
}

// Removed returns the same path with no file at it.
func (f File) Removed() File { return File{Path: f.Path} }

// CheckSize refuses a file that Read would refuse once it was saved.
func (f File) CheckSize() error { return MaxSize.Check(f.Path, len(f.Bytes)) }
