package lessons

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/text"
)

// Import is what another tool has kept in the project. Its files are only read.
type Import struct {
	// From is the file or folder, relative to the root.
	From  string
	Pages []Page
}

// Importable returns the text for a new format.yaml, and the memories of other tools, less those named in done.
// A page's id depends on its file alone, so an import that was cut short can go on.
func (s *Store) Importable(listing Listing, done []string) (formatText string, imports []Import, problems []error) {
	r := importer{root: s.Project.Root, format: listing.Format, today: DateOf(s.clock.Now())}
	if !listing.HasFormat {
		r.readReflectFormat()
	}
	tools := []struct {
		from string
		read func() []Page
	}{
		{reflectFolder, r.reflectPages},
		{memoryFile, r.memoryPages},
	}
	for _, tool := range tools {
		if slices.Contains(done, tool.from) {
			continue
		}
		if pages := r.savable(tool.from, tool.read()); len(pages) > 0 {
			imports = append(imports, Import{From: tool.from, Pages: pages})
		}
	}
	return r.format.Source, imports, r.problems
}

// Import shares a page from Importable under its own id, unless it is there already.
func (c *Change) Import(p Page) error {
	for {
		holder, listed := c.Linked(p.ID)
		if listed && holder.Origin == ByImport && holder.Title == p.Title {
			return nil
		}
		// A file that cannot be read is in no listing, but its name is still taken.
		if !listed && !safefile.Exists(filepath.Join(c.store.SharedDir(), p.ID+".md")) {
			break
		}
		p.ID += "-imported"
	}
	_, err := c.save(p)
	return err
}

// importer reads the files of other tools. Its format grows by the sections that they need.
type importer struct {
	root     string
	format   Format
	today    Date
	problems []error
}

// savable makes shared pages of those that can be saved, and reports the others, so that no import stops halfway.
func (r *importer) savable(from string, pages []Page) (kept []Page) {
	for _, page := range pages {
		page.Origin = ByImport
		page.Shared = true
		page.Section = filepath.Dir(page.ID)
		page.Created = cmp.Or(page.Created, r.today)
		if _, err := page.encode(); err != nil {
			r.report(from, fmt.Errorf("%q is left out: %w", page.Title, err))
			continue
		}
		kept = append(kept, page)
	}
	return kept
}

// read returns the text of a file, named from the root, and whether it could be read.
func (r *importer) read(name string) (string, bool) {
	data, err := readInside(r.root, filepath.Join(r.root, name))
	if err == nil {
		data, err = text.Decode(data)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		r.report(name, err)
	}
	return string(data), err == nil
}

func (r *importer) report(name string, err error) {
	r.problems = append(r.problems, &Problem{Path: filepath.Join(r.root, name), Err: err})
}

// folderFor returns a category's folder, and adds a section for it if the format has none.
func (r *importer) folderFor(category string) string {
	folder := cmp.Or(FolderOf(category), "imported")
	if _, ok := r.format.inFolder(folder); ok {
		return folder
	}
	name := text.Capitalised(strings.ReplaceAll(folder, "-", " "))
	format, err := ParseFormat([]byte(r.format.WithSection(name, "Imported")))
	if err == nil {
		r.format = format
	}
	return folder
}

// appendUnique adds a page under an id, which it numbers if another page has it.
func appendUnique(pages []Page, page Page, id string) []Page {
	page.ID = id
	if slices.ContainsFunc(pages, func(p Page) bool { return p.ID == id }) {
		page.ID = fmt.Sprint(id, "-", len(pages))
	}
	return append(pages, page)
}
