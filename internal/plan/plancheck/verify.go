package plancheck

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/project"
	"mull/internal/text"
)

func (r *Report) checkReferences(references []reference, files *tree) {
	var candidates []reference
	for _, ref := range references {
		if !files.exists(ref.path) && word().FindString(ref.path) != ref.path {
			candidates = append(candidates, ref.words()...)
		} else {
			candidates = append(candidates, ref)
		}
	}
	var planned []string
	for _, ref := range candidates {
		// Marking a folder that exists would excuse everything in it.
		if ref.marked && !files.exists(ref.path) {
			planned = append(planned, files.relative(ref.path))
		}
	}
	seen := map[string]bool{}
	for _, ref := range candidates {
		key := fmt.Sprint(files.relative(ref.path), ref.ranges)
		if seen[key] || !files.isPath(ref) {
			continue
		}
		seen[key] = true
		matches := files.find(ref.path)
		if len(matches) == 0 && isPlanned(files.relative(ref.path), planned) {
			continue
		}
		fault := Fault{Text: files.fault(ref, matches), InReference: true}
		if fault.Text == "" {
			r.Verified++
		} else if !slices.Contains(r.Faults, fault) {
			r.Faults = append(r.Faults, fault)
		}
	}
}

// isPlanned also accepts a marked path's folders and its bare name.
func isPlanned(name string, planned []string) bool {
	return slices.ContainsFunc(planned, func(marked string) bool {
		return marked == name || strings.HasPrefix(marked, name+"/") || strings.HasPrefix(name, marked+"/") || strings.HasSuffix(marked, "/"+name)
	})
}

func (t *tree) fault(ref reference, matches []string) string {
	if len(matches) == 0 {
		if similar := t.named(path.Base(ref.path)); len(similar) > 0 && len(similar) <= 3 {
			return fmt.Sprintf("%s does not exist (there is %s)", ref.path, strings.Join(similar, ", "))
		}
		return ref.path + " does not exist"
	}
	// A bare name may fit several files; it is wrong only if its lines fit none.
	fault := ""
	for _, match := range matches {
		if fault = t.rangeFault(ref, match); fault == "" {
			break
		}
	}
	return fault
}

func (t *tree) rangeFault(ref reference, file string) string {
	if len(ref.ranges) == 0 {
		return ""
	}
	data, err := safefile.Read(t.absolute(file), 64*safefile.MB)
	if err != nil {
		return fmt.Sprintf("the lines of %s cannot be checked: %v", ref.path, err)
	}
	count := bytes.Count(data, []byte("\n"))
	if len(data) > 0 && data[len(data)-1] != '\n' {
		count++
	}
	for _, lines := range ref.ranges {
		cited := fmt.Sprintf("%s:%d", ref.path, lines.first)
		if lines.last != lines.first {
			cited += fmt.Sprintf("-%d", lines.last)
		}
		if lines.first < 1 || lines.last < lines.first {
			return cited + " is not a valid line range"
		}
		if lines.last > count {
			return fmt.Sprintf("%s is past the end of the file, which has %s", cited, text.Count(count, "line"))
		}
	}
	return ""
}

// isPath tells a path from the URLs, imports, routes, globs and expressions that look like one.
// In doubt it says no: a false alarm costs the user a round with the model.
func (t *tree) isPath(ref reference) bool {
	name := ref.path
	first, _, nested := strings.Cut(strings.TrimPrefix(name, "/"), "/")
	isFile := isFileExtension(extension(name))
	switch {
	case strings.Trim(name, "./") == "", strings.ContainsAny(name[:1], "~@$-%"):
		return false
	case strings.Contains(name, "/") && t.exists(name) && (!filepath.IsAbs(name) || project.Within(t.root, project.RealPath(name))):
		return true
	case strings.ContainsAny(name, `*?<>{}$=\:…`), strings.Contains(name, "...") && !strings.Contains(name, "[..."):
		return false
	case slices.Contains(outputFolders, first) && nested && len(ref.ranges) == 0 && !project.Within(t.root, name):
		return false
	case extension(name) == "js" && len(ref.ranges) == 0 && t.isScriptImport(name):
		return false
	case filepath.IsAbs(name):
		return project.Within(t.root, project.RealPath(name)) || nested && isFile && !t.exists(name) && t.exists("/"+first)
	case !nested:
		return t.isFileName(ref)
	case first == "." || first == "..":
		// With no extension it is as likely an import, relative to some other file.
		return isFile
	case t.isFolder(first):
		// Not "seeds/plans" in a sentence, nor a qualified name such as internal/text.Line.
		isSymbol := t.exists(strings.TrimSuffix(name, path.Ext(name))) || t.hasStem(name)
		return isFile || (ref.quoted || strings.HasSuffix(name, "/")) && !isSymbol
	}
	isHostOrFile := strings.Contains(first[1:], ".")
	return !isHostOrFile && (isFile || ref.quoted && strings.HasSuffix(name, "/"))
}

var (
	// memberCalls and products are written like file names: res.json, Node.js.
	memberCalls = text.Pattern(`(?i)^(res|resp|response|req|request|r|c|ctx|this|self|express|\w+Response)\.`)
	products    = text.Pattern(`^[A-Z][a-z0-9]*\.js$|^(node|next|vue|nuxt|three|d3|chart)\.js$`)
)

func (t *tree) isFileName(ref reference) bool {
	name, kind := ref.path, extension(ref.path)
	switch {
	case len(ref.ranges) > 0 && len(t.find(name)) > 0:
		return true
	case len(ref.ranges) > 0 && (strings.HasSuffix(name, "file") || name[0] == '.'): // Dockerfile:3, .npmrc:1
		return true
	case !isFileExtension(kind) || name[0] == '.':
		return false
	case len(t.find(name)) > 0 || len(ref.ranges) > 0:
		return true
	}
	return len(kind) > 1 && !slices.Contains(alsoWords, kind) && !memberCalls().MatchString(name) && !products().MatchString(name)
}

func extension(name string) string { return strings.TrimPrefix(path.Ext(name), ".") }

var (
	fileExtensions = strings.Fields(`
		astro bash bat c cc cfg cjs clj cmake conf cpp cs csproj css csv cts cxx dart ejs elm erb erl ex exs fish fs gif go gradle
		graphql groovy h hbs hcl hpp hs htm html ini ipynb java jl jpg js json jsonc jsonl jsx kt kts less lock lua m md mdx mjs mk ml mm
		mod mts nim nix pdf php pl png prisma properties proto ps1 py pyi r rb rs rst sass scala scss sh sol sql sum svelte svg swift
		tf tmpl toml tpl ts tsv tsx txt vue xml yaml yml zig zsh`)
	// alsoWords are extensions that are common as member names too: cart.sum, mutex.lock.
	alsoWords = strings.Fields("cfg conf fs less lock mod properties sql sum")
	// outputFolders hold what a build or a command will make.
	outputFolders = strings.Fields("build coverage dist node_modules out target tmp")
)

func isFileExtension(kind string) bool { return slices.Contains(fileExtensions, kind) }

func (t *tree) exists(name string) bool {
	_, err := os.Lstat(t.absolute(name))
	return err == nil
}

func (t *tree) isFolder(name string) bool {
	info, err := os.Stat(t.absolute(name))
	return err == nil && info.IsDir()
}

// hasStem reports whether name is a file written without its extension, as imports are.
func (t *tree) hasStem(name string) bool {
	siblings, _ := os.ReadDir(filepath.Dir(t.absolute(name)))
	return slices.ContainsFunc(siblings, func(file os.DirEntry) bool { return strings.HasPrefix(file.Name(), path.Base(name)+".") })
}

// isScriptImport covers the names in .js that are no file of the project: a
// relative import, a dependency, or a library such as decimal.js.
func (t *tree) isScriptImport(name string) bool {
	first, _, nested := strings.Cut(name, "/")
	manifest, _ := safefile.Read(t.absolute("package.json"), safefile.MB)
	switch {
	case first == "." || first == "..":
		return true
	case t.isFolder(first) || len(t.find(name)) > 0:
		return false
	}
	return bytes.Contains(manifest, []byte(`"`+first+`"`)) || !nested && !t.hasFilesEndingIn(".js")
}
